"""Search by example: bring the index up to date, find the examples in it, and rank."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from newsface.errors import NewsfaceError
from newsface.filters import Filters, Moment
from newsface.mil.packed import Bools
from newsface.reporting import Reporter
from newsface.search.describing import Describer, Looks, Regions
from newsface.search.ranking import ON_REGIONS, Gallery, by_looks, by_regions
from newsface.sheets import seconds_of
from newsface.store.database import Database
from newsface.store.listings import Row
from newsface.verbs.similar_collections import Collection, Example, Folder, Shots, picture_of
from newsface.weights import Weights

METHODS = ("auto", *ON_REGIONS)
MODEL = "picture-likeness"


class Search:
    def __init__(
        self, database: Database, models: str | Path | None, reporter: Reporter, method: str
    ) -> None:
        if method not in METHODS:
            raise NewsfaceError(f"There is no method {method}. Give one of {', '.join(METHODS)}.")
        self._database, self._weights = database, Weights(models)
        self._reporter, self._method = reporter, method

    def run(
        self, like: Any, unlike: Any, folder: Path | None, filters: Filters, top: int
    ) -> list[Row]:
        liked, unliked = _examples(like), _examples(unlike)
        if not liked or top < 1:
            raise NewsfaceError("Give at least one example with --like, and a --top of 1 or more.")
        if folder and filters != Filters():
            raise NewsfaceError("Filters choose among programmes, so they do not go with --in.")
        collection: Collection = (
            Folder(folder, self._reporter)
            if folder
            else Shots(self._database, filters, self._reporter)
        )
        # Before any long indexing, so that a mistake in an example is told at once.
        keys = {each: collection.key_of(each) for each in (*liked, *unliked)}
        if both := {keys[e] or e for e in liked} & {keys[e] or e for e in unliked}:
            twice = next(each for each in liked if (keys[each] or each) in both)
            raise NewsfaceError(f"{twice} is both liked and unliked. Leave it out of one.")
        pictures = {e: picture_of(e, self._database) for e, key in keys.items() if key is None}

        describer = self._describer()
        gallery = Gallery(collection.indexed(describer))

        def row_of(example: Example) -> int:
            if example not in pictures:
                try:
                    return gallery.keys.index(keys[example] or "")
                except ValueError:  # it could not be read, and reading it again will say why
                    pictures[example] = picture_of(example, self._database)
            return gallery.add(describer.describe(pictures[example]))

        rows = [list(map(row_of, examples)) for examples in (liked, unliked)]
        marks = [np.isin(np.arange(len(gallery)), each) for each in rows]
        return self._best(collection, gallery, describer, marks[0], marks[1], top)

    def _describer(self) -> Describer:
        if self._method == "auto":
            self._weights.prepare([MODEL], self._reporter.tell)
            if model := self._weights.find(MODEL):
                return Looks(model)
        return Regions()

    def _best(
        self,
        collection: Collection,
        gallery: Gallery,
        describer: Describer,
        liked: Bools,
        unliked: Bools,
        top: int,
    ) -> list[Row]:
        if isinstance(describer, Looks):
            ranking = by_looks(gallery, liked, unliked)
        else:
            method = "contrast" if self._method == "auto" else self._method
            ranking = by_regions(method, gallery.bags(), liked, unliked)
        others = np.flatnonzero(~(liked | unliked))
        best = others[np.argsort(-ranking.scores[others], kind="stable")[:top]]
        return [
            collection.row(gallery.keys[row])
            | {
                "score": round(float(ranking.scores[row]), 5),
                "regions": ranking.matched(row, gallery[row].boxes),
            }
            for row in best.tolist()
        ]


def _examples(given: str | Path | Moment | Iterable[str | Path | Moment]) -> list[Example]:
    several = [given] if isinstance(given, str | Path | Moment) else given
    return list(dict.fromkeys(map(_example, several)))


def _example(given: str | Path | Moment) -> Example:
    if isinstance(given, Moment):
        return given
    moment = re.fullmatch(r"(.+)@(\d+(?::[0-5]?\d){0,2}(?:\.\d+)?)", str(given), re.S)
    if moment and not os.path.lexists(given):
        return Moment(moment[1], seconds_of(moment[2]))
    return Path(given)
