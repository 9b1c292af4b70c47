"""Decide a programme's names together, from its bags alone."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from newsface.conclusions import Bag, Guess, Verdict
from newsface.naming.model import Model
from newsface.records import Floats

BANNER = "banner-confidence"
TAGGED = "tagged"
GIVEN_ONLY = "given-name-only"
MISHEARD = "maybe-misheard"
SUREST = 0.995  # no evidence is beyond doubt
ROUNDS = 20


def decide(bags: Sequence[Bag], model: Model) -> tuple[Verdict, ...]:
    alone = [
        _with_banners(bag, _normalised(np.exp(np.clip(log_odds, -50, 50))))
        for bag, log_odds in zip(bags, model.log_odds(bags), strict=True)
    ]
    rivals = _rivals(bags)
    guesses = []
    for bag, probabilities in zip(bags, _jointly(bags, rivals, alone), strict=True):
        ranked = sorted(
            zip(probabilities.tolist(), bag.candidates, strict=True), key=lambda g: -g[0]
        )
        guesses.append(tuple(Guess(each.name, p, each.evidence) for p, each in ranked))
    accepted: dict[int, str] = {}
    sure = [i for i, own in enumerate(guesses) if own and own[0].probability >= model.threshold]
    for index in sorted(sure, key=lambda index: -guesses[index][0].probability):
        name = guesses[index][0].name
        features = next(each.features for each in bags[index].candidates if each.name == name)
        taken = any(accepted.get(rival) == name for rival in rivals[index])
        # A given name alone, or a guess at a spelling, is too little to print under a face.
        too_little = features.get(GIVEN_ONLY) or MISHEARD in features
        if BANNER in features or TAGGED in features or not (taken or too_little):
            accepted[index] = name
    return tuple(Verdict(own, index in accepted) for index, own in enumerate(guesses))


def _normalised(odds: Floats) -> Floats:
    """Probabilities from odds against "anonymous"."""
    return SUREST * odds / (1 + odds.sum())


def _with_banners(bag: Bag, from_words: Floats) -> Floats:
    """Either a banner is right, or the words decide. The words can raise it, but never lower it."""
    shown = np.array([min(each.features.get(BANNER, 0), SUREST) for each in bag.candidates])
    if not shown.any():
        return from_words
    odds = shown / (1 - shown)
    right = odds / (1 + odds.sum())
    return np.minimum(right + (1 - right.sum()) * from_words, SUREST)


def _rivals(bags: Sequence[Bag]) -> list[set[int]]:
    rivals = [set(bag.rivals) for bag in bags]
    for index, bag in enumerate(bags):
        for rival in bag.rivals:
            rivals[rival].add(index)
    return rivals


def _jointly(bags: Sequence[Bag], rivals: Sequence[set[int]], alone: list[Floats]) -> list[Floats]:
    """Belief propagation under the rule that rivals do not share a name.

    Each bag tells a rival how likely it would be to take a name if that rival were not there.
    A name on a bag's own banner is not contested: the two may be one person after all.
    """
    sizes = [len(bag.candidates) for bag in bags]
    bag_of = np.repeat(np.arange(len(bags)), sizes)
    slots = iter(range(sum(sizes)))
    slot = [{each.name: next(slots) for each in bag.candidates} for bag in bags]
    pairs = [
        (slot[index][name], slot[rival][name])
        for index in range(len(bags))
        for rival in rivals[index]
        if rival > index
        for name in slot[index].keys() & slot[rival].keys()
    ]
    if not pairs:
        return alone
    sender, receiver = np.array(pairs + [pair[::-1] for pair in pairs]).T
    contested = np.array([BANNER not in each.features for bag in bags for each in bag.candidates])
    start = np.concatenate(alone)
    odds = start / (1 - np.bincount(bag_of, start, len(bags)))[bag_of]
    free = np.ones(len(sender))  # the chance that the sender leaves the name free
    for _ in range(ROUNDS):
        held = odds * np.exp(np.bincount(receiver, np.log(free), len(odds)))
        total = 1 + np.bincount(bag_of, held, len(bags))[bag_of]
        rest = np.maximum(total - held, 1)[sender]
        unopposed = held[sender] / np.roll(free, len(pairs))
        free = np.sqrt(free * np.where(contested[receiver], rest / (rest + unopposed), 1))
    return np.split(held / total, np.cumsum(sizes)[:-1])
