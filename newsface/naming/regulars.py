"""Name a speaker from another programme, where voice and face both agree."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from newsface.captions.spelling import same_person
from newsface.conclusions import Link, Verdict
from newsface.mil.packed import Ints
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
        self._programmes = np.array([key[0] for key in exemplars])
        self._vectors: dict[tuple[str, str], Floats] = {}  # a row an exemplar; NaN if it has none
        for row, embeddings in enumerate(exemplars.values()):
            for kind, embedding in embeddings.items():
                if (space := (kind, embedding.model)) not in self._vectors:
                    shape = len(exemplars), len(embedding.vector)
                    self._vectors[space] = np.full(shape, np.nan, np.float32)
                self._vectors[space][row] = _unit(embedding)

    def links(
        self,
        programme: int,
        speakers: Mapping[int, Mapping[str, Embedding]],
        unnamed: Mapping[int, Verdict],
    ) -> dict[int, Link]:
        """For each bag with no name of its own that matches one person, and only one."""
        found = {}
        bags = sorted(unnamed.keys() & speakers.keys())
        voices = self._margins("voice", [speakers[bag] for bag in bags], np.arange(len(self._keys)))
        for bag, voice in zip(bags, voices, strict=True):
            rows = np.flatnonzero((voice >= 0) & (self._programmes != programme))
            if not len(rows):
                continue
            margins = np.minimum(voice[rows], self._face_margins(speakers[bag], rows))
            if len({self._keys[row][2] for row in rows[margins >= 0].tolist()}) != 1:
                continue
            source, source_bag, _, name = self._keys[rows[np.nanargmax(margins)]]
            if not _contradicts(unnamed[bag], name):
                probability = LEAST_PROBABILITY + (0.99 - LEAST_PROBABILITY) * np.nanmax(margins)
                found[bag] = Link(source, source_bag, float(probability))
        return found

    def _face_margins(self, speaker: Mapping[str, Embedding], among: Ints) -> Floats:
        [identity], [look] = (self._margins(k, [speaker], among) for k in ("identity", "look"))
        # A face model that is unsure leaves it to the look; one that sees a stranger overrules it.
        return np.where(identity < STRANGER, identity, np.fmax(identity, look))

    def _margins(
        self, kind: str, speakers: Sequence[Mapping[str, Embedding]], among: Ints
    ) -> Floats:
        """Each speaker against these exemplars: 0 at the threshold, up to 1; NaN if missing."""
        margins = np.full((len(speakers), len(among)), np.nan, np.float32)
        theirs = {n: speaker[kind] for n, speaker in enumerate(speakers) if kind in speaker}
        for model in {each.model for each in theirs.values()}:
            if (vectors := self._vectors.get((kind, model))) is not None:
                own = {n: _unit(each) for n, each in theirs.items() if each.model == model}
                chosen = vectors if len(among) == len(vectors) else vectors[among]
                least = SFACE_AGREEMENT.get(model, AGREEMENT[kind])
                margins[list(own)] = (np.stack([*own.values()]) @ chosen.T - least) / (1 - least)
        return margins


def _unit(embedding: Embedding) -> Floats:
    return embedding.vector / (np.linalg.norm(embedding.vector) or 1)


def _contradicts(verdict: Verdict, name: str) -> bool:
    return any(
        guess.probability >= CONTRADICTION and not same_person(guess.name, name)
        for guess in verdict.guesses[:1]
    )
