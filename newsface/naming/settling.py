"""Let links and users' corrections overrule the model's verdicts on one programme."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from newsface.captions.spelling import fold, same_person
from newsface.conclusions import Appearance, Bag, Banner, Evidence, Guess, Naming, Verdict
from newsface.corrections import GIVING_A_NAME, Correction

Placed = tuple[Correction, list[int]]  # with the appearances that it now points at
UNANSWERABLE_DOUBT = 0.1  # a face with no candidate: a name typed in helps it, but teaches little


def settle(
    appearances: Sequence[Appearance],
    banners: Sequence[Banner],
    bags: Sequence[Bag],
    verdicts: Sequence[Verdict],
    linked: Mapping[int, tuple[Guess, int]],
    corrections: Sequence[Correction],
) -> list[Naming]:
    """One naming for each bag, in order, then one for each part split from a bag.

    `linked` gives some bags the name, and the person, that they have in another programme.
    """
    namings = [
        Naming(bag.appearances, verdict.guesses, verdict.accepted)
        for bag, verdict in zip(bags, verdicts, strict=True)
    ]
    for index, (guess, person) in linked.items():
        if not any(_is_called(namings[rival], guess.name) for rival in bags[index].rivals):
            namings[index] = replace(_led_by(namings[index], guess), linked=True, person=person)
    placed = [
        (
            correction,
            [i for place in correction.places if (i := place.find(appearances)) is not None],
        )
        for correction in corrections
    ]
    for part in _parts_to_split(namings, placed):
        namings = _split(namings, part, appearances, banners)
    for correction, indices in placed:
        for number, naming in enumerate(namings):
            if here := [index for index in indices if index in naming.appearances]:
                namings[number] = _corrected(naming, correction, appearances[here[0]].start)
    for bag, naming in zip(bags, list(namings), strict=False):
        for rival in bag.rivals if naming.confirmed and naming.name else ():
            if _is_called(namings[rival], naming.guesses[0].name) and not namings[rival].confirmed:
                namings[rival] = replace(namings[rival], accepted=False)
    return namings


def review_priority(naming: Naming, seconds_speaking: float) -> float | None:
    """Highest where the model is least sure, which also teaches it most, and much is said."""
    if naming.reviewed or not (seconds_speaking or naming.accepted):
        return None
    chances = [guess.probability for guess in naming.guesses[:2]]
    doubt = -sum(p * math.log2(p) for p in (*chances, 1 - sum(chances)) if p > 0)
    return (doubt if chances else UNANSWERABLE_DOUBT) * math.log(2 + seconds_speaking)


def _is_called(naming: Naming, name: str) -> bool:
    return naming.name is not None and same_person(naming.name, name)


def _led_by(naming: Naming, guess: Guess) -> Naming:
    """Put this name first, with its earlier evidence, and scale the others to what is left."""
    same = [old for old in naming.guesses if same_person(old.name, guess.name)]
    others = [old for old in naming.guesses if old not in same]
    first = replace(guess, evidence=guess.evidence + (same[0].evidence if same else ()))
    rest = (replace(old, probability=old.probability * (1 - guess.probability)) for old in others)
    return replace(naming, guesses=(first, *rest), accepted=True)


def _without(naming: Naming, name: str) -> Naming:
    """The runner-up is not promoted to a name: nobody has vouched for it."""
    kept = tuple(guess for guess in naming.guesses if fold(guess.name) != fold(name))
    if naming.name and not same_person(naming.name, name):
        return replace(naming, guesses=kept)
    return Naming(naming.appearances, kept)


def _corrected(naming: Naming, correction: Correction, time: float) -> Naming:
    name = correction.value or ""
    if correction.kind in GIVING_A_NAME:
        person = correction.person or (naming.person if naming.name == name else None)
        evidence = Evidence("user", time, name, f"entered {correction.made[:10]}")
        named = _led_by(naming, Guess(name, 1.0, (evidence,)))
        return replace(named, confirmed=True, reviewed=True, linked=False, person=person)
    if correction.kind == "reject":
        return _without(naming, name)
    if correction.kind == "anonymous":
        return Naming(naming.appearances, (), reviewed=True)
    return replace(naming, reviewed=naming.reviewed or correction.kind == "named")


def _parts_to_split(namings: Sequence[Naming], placed: Sequence[Placed]) -> Iterable[set[int]]:
    """Those that a user split, and those given different answers that a new ingest has joined."""
    yield from (set(indices) for correction, indices in placed if correction.kind == "split")
    answers: dict[int, tuple[str | None, int | None]] = {}
    for correction, indices in placed:
        if correction.kind in (*GIVING_A_NAME, "anonymous"):
            answers |= dict.fromkeys(indices, (correction.value, correction.person))
    for naming in namings if answers else ():
        given = list(dict.fromkeys(answers[i] for i in naming.appearances if i in answers))
        for answer in given[1:]:
            yield {index for index in naming.appearances if answers.get(index) == answer}


def _split(
    namings: Sequence[Naming],
    part: set[int],
    appearances: Sequence[Appearance],
    banners: Sequence[Banner],
) -> list[Naming]:
    """The name stays with the rest, unless its banner stood under the part alone."""
    kept, new = list(namings), []
    for number, naming in enumerate(namings):
        leaving = tuple(index for index in naming.appearances if index in part)
        staying = tuple(index for index in naming.appearances if index not in part)
        if not (leaving and staying):
            continue
        halves = [replace(naming, appearances=staying), replace(naming, appearances=leaving)]
        if naming.name:
            tracks = {b.track for b in banners if same_person(b.name, naming.name)}
            bannered = [i for i in naming.appearances if appearances[i].track in tracks]
            loser = 0 if bannered and part.issuperset(bannered) else 1
            halves[loser] = _without(halves[loser], naming.name)
        kept[number] = halves[0]
        new.append(halves[1])
    return kept + new
