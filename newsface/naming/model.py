"""A trained labeler as data: how much each feature of a candidate counts for or against it."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from newsface.conclusions import Bag, Candidate
from newsface.errors import NewsfaceError
from newsface.mil.packed import Floats, PackedBags
from newsface.shipped import shipped

Method: TypeAlias = Literal["logit", "ed", "itered", "dd", "emdd"]
BagKind: TypeAlias = Literal["speaker", "face"]

FORMAT = "newsface-labeler"
VERSION = 1
SHIPPED_FOR: Mapping[str, str] = {"speaker": "labeler", "face": "paper"}
LARGEST_NUMBER = 1e30  # beyond this a term could overflow
REMEDY = "Use a file written by `newsface train --output`."


@dataclass(frozen=True)
class Term:
    """What a feature of value x adds to the log odds: weight x - precision (x - centre)²."""

    weight: float = 0.0
    precision: float = 0.0  # with `centre`, one axis of a density method's concept point
    centre: float = 0.0
    sign: int = 0  # training holds the weight to this sign; 0 leaves it free
    scale: float = 1.0  # a typical difference in x: the unit in which training moves the weight

    def at(self, value: float) -> float:
        return self.weight * value - self.precision * (value - self.centre) ** 2


@dataclass(frozen=True)
class Model:
    """Scores each candidate by a sum of named terms, whichever method learned them."""

    terms: Mapping[str, Term]
    intercept: float = 0.0
    method: Method = "logit"
    bags: BagKind = "speaker"
    threshold: float = 0.8  # the probability from which a name is accepted
    for_banners: Model | None = None  # scores the candidates that a banner gave, in its stead
    programmes: tuple[str, ...] = ()  # those of an archive that it was trained on
    about: Mapping[str, Any] = field(default_factory=dict, compare=False)  # credits and the like

    def log_odds(self, bags: Sequence[Bag]) -> list[Floats]:
        """For each bag, each candidate's log odds against "anonymous"."""
        packed = pack([bag.candidates for bag in bags], list(self.terms))
        scores = self.score(packed.instances)
        if self.for_banners:
            candidates = [candidate for bag in bags for candidate in bag.candidates]
            shown = [row for row, candidate in enumerate(candidates) if candidate.on_banner]
            rows = pack([[candidates[row] for row in shown]], list(self.for_banners.terms))
            scores[shown] = self.for_banners.score(rows.instances)
        return packed.split(scores)

    def score(self, instances: Floats) -> Floats:
        """The log odds for rows of features in the order of `terms`."""
        precision, centre = self.column("precision"), self.column("centre")
        curved = precision != 0
        distance = (instances[:, curved] - centre[curved]) ** 2 @ precision[curved]
        return self.intercept + instances @ self.column("weight") - distance

    def contributions(self, candidate: Candidate) -> dict[str, float]:
        """What each of a candidate's features adds to its log odds, against leaving it out."""
        if self.for_banners and candidate.on_banner:
            return self.for_banners.contributions(candidate)
        return {
            name: term.at(value) - term.at(0.0)
            for name, value in candidate.features.items()
            if (term := self.terms.get(name))
        }

    def column(self, part: str) -> Floats:
        """One field of every term."""
        return np.array([getattr(term, part) for term in self.terms.values()], dtype=float)

    @staticmethod
    @cache
    def shipped(name: str) -> Model:
        """The model called "labeler", for one bag a speaker, or "paper", for one bag a face."""
        return Model.load(shipped("models", f"{name}.json"))

    @classmethod
    def load(cls, path: str | Path) -> Model:
        try:
            content = Path(path).read_bytes()
        except OSError as error:
            raise NewsfaceError(
                f"Cannot read the model {path}: {error.strerror}. {REMEDY}"
            ) from error
        return cls.from_json(content, str(path))

    @classmethod
    def from_json(cls, text: str | bytes, origin: str = "in the archive") -> Model:
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise NewsfaceError(
                f"The model {origin} is not JSON, or is cut short. {REMEDY}"
            ) from error
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise NewsfaceError(f"The model {origin} is not a newsface labeler. {REMEDY}")
        if isinstance(version := data.get("version"), int) and version > VERSION:
            raise NewsfaceError(
                f"The model {origin} is from a newer release (format {version}; this one reads "
                f"{VERSION}). Upgrade newsface, or train the model again."
            )
        try:
            return _read_model(data)
        except ValueError as error:
            raise NewsfaceError(f"The model {origin} is damaged: {error}. {REMEDY}") from error

    def to_json(self) -> str:
        return json.dumps(self._to_dict(), indent=1, allow_nan=False) + "\n"

    def _to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "version": VERSION,
            "method": self.method,
            "bags": self.bags,
            "threshold": self.threshold,
            "about": dict(self.about),
            "intercept": self.intercept,
            "terms": {name: asdict(term) for name, term in self.terms.items()},
            "for_banners": self.for_banners and self.for_banners._to_dict(),
            "programmes": self.programmes,
        }


def pack(bags: Sequence[Sequence[Candidate]], names: Sequence[str]) -> PackedBags:
    """Candidates as rows of the named features. Others are ignored; one left out is zero."""
    rows = [candidate.features for bag in bags for candidate in bag]
    column = {name: index for index, name in enumerate(names)}
    counts = np.fromiter(map(len, rows), np.intp, len(rows))
    ignored = repeat(len(names))
    columns = np.fromiter(map(column.get, chain.from_iterable(rows), ignored), np.intp)
    values = np.fromiter(chain.from_iterable(row.values() for row in rows), float)
    table = np.zeros((len(rows), len(names) + 1))
    table[np.repeat(np.arange(len(rows)), counts), columns] = values
    return PackedBags(table[:, :-1], np.fromiter(map(len, bags), np.intp, len(bags)))


def _read_model(data: Mapping[str, Any]) -> Model:
    _choice(data, "version", (VERSION,))
    terms, programmes, about = data.get("terms"), data.get("programmes", []), data.get("about", {})
    if not isinstance(terms, dict) or not terms:
        raise ValueError("it has no terms")
    if not isinstance(programmes, list) or not isinstance(about, dict):
        raise ValueError("programmes must be a list, and about an object")
    if not isinstance(for_banners := data.get("for_banners"), dict | None):
        raise ValueError("for_banners must be a model, or null")
    return Model(
        terms={name: _read_term(name, term) for name, term in terms.items()},
        intercept=_number(data.get("intercept"), "intercept"),
        method=_choice(data, "method", get_args(Method)),
        bags=_choice(data, "bags", get_args(BagKind)),
        threshold=_number(data.get("threshold"), "threshold", 0, 1),
        for_banners=_read_model(for_banners) if for_banners else None,
        programmes=tuple(map(str, programmes)),
        about=about,
    )


def _read_term(name: str, given: Any) -> Term:
    parts = [part.name for part in fields(Term)]
    if not isinstance(given, dict) or given.keys() - parts:
        raise ValueError(f"the term {name} must be an object with only {', '.join(parts)}")
    term = asdict(Term()) | given
    return Term(
        weight=_number(term["weight"], f"the weight of {name}"),
        precision=_number(term["precision"], f"the precision of {name}", 0),
        centre=_number(term["centre"], f"the centre of {name}"),
        sign=_choice(term, "sign", (-1, 0, 1)),
        scale=_number(term["scale"], f"the scale of {name}", 1 / LARGEST_NUMBER),
    )


def _number(value: Any, name: str, least: float = -math.inf, most: float = math.inf) -> float:
    if type(value) not in (int, float) or not abs(value) < LARGEST_NUMBER:
        raise ValueError(f"{name} is {value!r}, but must be a finite number")
    if not least <= value <= most:
        raise ValueError(f"{name} is {value!r}, but must be from {least:g} to {most:g}")
    return float(value)


def _choice(data: Mapping[str, Any], key: str, choices: tuple[Any, ...]) -> Any:
    if data.get(key) not in choices:
        raise ValueError(f"{key} is {data.get(key)!r}, not one of {', '.join(map(str, choices))}")
    return data[key]
