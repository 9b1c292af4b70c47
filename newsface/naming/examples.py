"""Labelled bags: where they come from, and what each says about its candidates."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import sha256
from typing import Literal, TypeAlias

import numpy as np

from newsface.captions.spelling import fold
from newsface.conclusions import Bag, Candidate
from newsface.mil.packed import Bools, Floats, Outcomes, PackedBags
from newsface.naming.model import pack

Source: TypeAlias = Literal["labels", "banner", "user"]

TRUST: tuple[Source, ...] = ("user", "labels", "banner")
BANNER_PREFIXES = ("vocr-", "banner-")  # of every feature that derives from overlaid text


@dataclass(frozen=True)
class Example:
    """A bag and what is known of its name. A known name overrules `named`."""

    programme: str  # any id that stays with the programme, such as its content hash
    bag: Bag
    named: bool | None = None  # the anonymity label: the name is among the caption names
    name: str | None = None  # the right name, which need not be a candidate
    source: Source = "labels"
    weight: float = 1.0
    ruled_out: tuple[str, ...] = ()  # names known to be wrong

    def candidates(self) -> Sequence[Candidate]:
        """Those to learn from. A banner that is the label cannot also supply a candidate."""
        if self.source == "banner":
            return [candidate for candidate in self.bag.candidates if candidate.in_captions]
        return self.bag.candidates

    @cached_property
    def outcomes(self) -> tuple[list[bool], bool]:
        """Which candidates may be right, and whether it may be that none is."""
        candidates = self.candidates()
        if self.name is not None:
            right = [each.name == self.name for each in candidates]
            if not any(right):
                name = fold(self.name)
                right = [fold(each.name) == name for each in candidates]
            return right, not any(right)
        wrong = {fold(name) for name in self.ruled_out}
        possible = [
            self.named in (None, each.in_captions) and not (wrong and fold(each.name) in wrong)
            for each in candidates
        ]
        return possible, not self.named

    def is_named(self) -> bool:
        """The anonymity label, whether given or implied by a known name."""
        possible, _ = self.outcomes
        return any(
            c.in_captions and may for c, may in zip(self.candidates(), possible, strict=True)
        )

    def teaches(self) -> bool:
        """The label rules some outcome out, and leaves some open."""
        candidates, none = self.outcomes
        return len({*candidates, none}) == 2


def banner_examples(programme: str, bags: Iterable[Bag]) -> list[Example]:
    """The free labels: where a banner gives one name, it is in the captions or it is not."""
    examples = []
    for bag in bags:
        shown = [candidate for candidate in bag.candidates if candidate.on_banner]
        if len(shown) == 1 and any(candidate.in_captions for candidate in bag.candidates):
            examples.append(Example(programme, bag, shown[0].in_captions, shown[0].name, "banner"))
    return examples


def usable(examples: Iterable[Example]) -> list[Example]:
    """One example for each bag that has something to teach about its caption names.

    Those of the most trusted source come first, in an arbitrary but repeatable order, so that
    the first so many are a fair sample.
    """
    by_bag: dict[tuple[str, tuple[int, ...]], Example] = {}
    for example in sorted(examples, key=lambda example: TRUST.index(example.source)):
        if example.teaches() and any(each.in_captions for each in example.bag.candidates):
            key = (example.programme, example.bag.appearances)
            first = by_bag.setdefault(key, example)
            if first.name is None and example.name and first.named == example.is_named():
                by_bag[key] = replace(first, name=example.name)
    order = sorted(by_bag, key=lambda key: (TRUST.index(by_bag[key].source), _shuffled(key)))
    return [by_bag[key] for key in order]


def _shuffled(key: object) -> bytes:
    return sha256(repr(key).encode()).digest()


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Examples as arrays, with banner features hidden wherever the banner is the label."""

    bags: PackedBags
    outcomes: Outcomes
    weights: Floats
    programmes: np.ndarray

    @classmethod
    def of(cls, examples: Sequence[Example], features: Sequence[str]) -> TrainingSet:
        candidates = [example.candidates() for example in examples]
        outcomes = [example.outcomes for example in examples]
        bags = pack(candidates, features)
        from_banner = np.array([example.source == "banner" for example in examples], dtype=bool)
        bags.instances[np.ix_(from_banner[bags.owners], banner_features(features))] = 0
        return cls(
            bags=bags,
            outcomes=Outcomes(
                np.array([each for possible, _ in outcomes for each in possible], dtype=bool),
                np.array([none for _, none in outcomes], dtype=bool),
            ),
            weights=np.array([example.weight for example in examples], dtype=float),
            programmes=np.array([str(example.programme) for example in examples]),
        )

    def __len__(self) -> int:
        return len(self.bags)

    def select(self, chosen: Bools) -> TrainingSet:
        return TrainingSet(
            self.bags.select(chosen),
            self.outcomes.select(self.bags, chosen),
            self.weights[chosen],
            self.programmes[chosen],
        )


def banner_features(features: Sequence[str]) -> Bools:
    return np.array([name.startswith(BANNER_PREFIXES) for name in features], dtype=bool)


def feature_names(examples: Iterable[Example]) -> list[str]:
    names: set[str] = set()
    for example in examples:
        for candidate in example.bag.candidates:
            names.update(candidate.features)
    return sorted(names)
