"""Names from a machine's transcript, which spells those it does not know as they sound."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

from newsface.captions.folding import fold
from newsface.captions.lexicon import look_up
from newsface.captions.transcript import Transcript
from newsface.conclusions import Bag, Candidate, Evidence
from newsface.naming.labeler import MISHEARD

BY_EAR = "transcribed by machine, so spelt by ear"
KNOWN = 3.0  # as a frequency of the lexicon
ORDINARY = 0.5  # how much commoner than the word a name must be


def heard_only(bags: Sequence[Bag], transcript: Transcript) -> tuple[Bag, ...]:
    """Say so in the evidence, and mark the spellings that nothing vouches for."""
    listed = {fold(transcript.text[m.first : m.last]) for m in transcript.mentions if m.listed}
    return tuple(
        replace(bag, candidates=tuple(_heard(each, listed) for each in bag.candidates))
        for bag in bags
    )


def _heard(candidate: Candidate, listed: Collection[str]) -> Candidate:
    vouched = fold(candidate.name) in listed or _is_known(candidate.name)
    return replace(
        candidate,
        features=candidate.features if vouched else {**candidate.features, MISHEARD: 1.0},
        evidence=tuple(map(_marked, candidate.evidence)),
    )


def _is_known(name: str) -> bool:
    """A misheard name comes out as no known name, or as an ordinary word."""
    *given, surname = name.split()
    first = look_up(given[0]).first_name if given else KNOWN
    return first >= KNOWN and all(map(_is_surname, surname.split("-")))


def _is_surname(word: str) -> bool:
    entry = look_up(word)
    often = max(entry.surname, entry.capitalised if entry.person > 0.5 else 0)
    return often >= max(KNOWN, entry.word + ORDINARY)


def _marked(piece: Evidence) -> Evidence:
    reason = f"{piece.reason}; {BY_EAR}".removeprefix("; ")
    return replace(piece, reason=reason) if piece.source == "caption" else piece
