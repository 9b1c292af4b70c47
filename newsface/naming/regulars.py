"""Name a speaker from another programme, where voice and face both agree."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from newsface.captions.spelling import same_person
from newsface.conclusions import Link, Verdict
from newsface.records import Embedding, Floats

Key = tuple[int, int, int, str]  # programme, bag, person, name

# The cosine that strangers were not seen to reach, by kind of embedding or, better, by its model.
AGREEMENT = {"voice": 0.9, "identity": 0.9, "look": 0.92}
SFACE_AGREEMENT = {"identity-0ba9fbfa01b5": 0.55}  # well above its makers' 0.363
STRANGER = -0.5  # a margin
CONTRADICTION = 0.5  # the programme's own words point to someone else with this probability
LEAST_PROBABILITY = 0.9  # of a link that only just agrees


class Regulars:
    """The voices and faces of the people that an archive has named."""

    def __init__(self, exemplars: Mapping[Key, Mapping[str, Embedding]]) -> None:
        self._keys = list(exemplars)
        grouped: dict[tuple[str, str], dict[int, Floats]] = {}
        for row, embeddings in enumerate(exemplars.values()):
            for kind, embedding in embeddings.items():
                grouped.setdefault((kind, embedding.model), {})[row] = _unit(embedding)
        self._vectors = {
            space: (np.array(list(rows)), np.stack(list(rows.values())))
            for space, rows in grouped.items()
        }

    def links(
        self,
        programme: int,
        speakers: Mapping[int, Mapping[str, Embedding]],
        unnamed: Mapping[int, Verdict],
    ) -> dict[int, Link]:
        """For each bag with no name of its own that matches one person, and only one."""
        found = {}
        for bag in sorted(unnamed.keys() & speakers.keys()):
            margins = self._margins(speakers[bag])
            rows = [row for row in np.flatnonzero(margins >= 0) if self._keys[row][0] != programme]
            if len({self._keys[row][2] for row in rows}) != 1:
                continue
            best = max(rows, key=lambda row: margins[row])
            source, source_bag, _, name = self._keys[best]
            if not _contradicts(unnamed[bag], name):
                probability = LEAST_PROBABILITY + (0.99 - LEAST_PROBABILITY) * margins[best]
                found[bag] = Link(source, source_bag, float(probability))
        return found

    def _margins(self, embeddings: Mapping[str, Embedding]) -> Floats:
        """For the weaker of voice and face: 0 at the threshold, up to 1; NaN if it is missing."""
        voice = self._margin("voice", embeddings, None)
        identity, look = (self._margin(k, embeddings, voice >= 0) for k in ("identity", "look"))
        # A face model that is unsure leaves it to the look; one that sees a stranger overrules it.
        face = np.where(identity < STRANGER, identity, np.fmax(identity, look))
        return np.minimum(voice, face)

    def _margin(self, kind: str, embeddings: Mapping[str, Embedding], among: Any) -> Floats:
        margins, embedding = np.full(len(self._keys), np.nan), embeddings.get(kind)
        if embedding and (kind, embedding.model) in self._vectors:
            rows, vectors = self._vectors[kind, embedding.model]
            if among is not None:
                rows, vectors = rows[among[rows]], vectors[among[rows]]
            least = SFACE_AGREEMENT.get(embedding.model, AGREEMENT[kind])
            margins[rows] = (vectors @ _unit(embedding) - least) / (1 - least)
        return margins


def _unit(embedding: Embedding) -> Floats:
    return embedding.vector / (np.linalg.norm(embedding.vector) or 1)


def _contradicts(verdict: Verdict, name: str) -> bool:
    return any(
        guess.probability >= CONTRADICTION and not same_person(guess.name, name)
        for guess in verdict.guesses[:1]
    )
