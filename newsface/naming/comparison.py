"""Judge the learners, and the model in use, on programmes that they have not seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsface.mil.logit import log_likelihood, softmax
from newsface.mil.packed import Floats
from newsface.naming.examples import Example, TrainingSet
from newsface.naming.fitting import LABEL_NOISE, CannotFit, adapt
from newsface.naming.model import Method, Model

EXCLUSIVE_METHODS: tuple[Method, ...] = ("logit", "ed", "itered")
PRESENT = "present"
FOLDS = 5


@dataclass(frozen=True)
class Score:
    """One row of the comparison."""

    model: str  # a method, or PRESENT
    log_loss: float  # of the labels, for each; lower is better
    anonymity_right: float  # of all labels, those told right as named or anonymous
    names_right: float | None  # of the known names that have rivals, those ranked first

    def no_worse_than(self, other: Score) -> bool:
        as_accurate = (self.names_right or 0) >= (other.names_right or 0)
        return as_accurate and self.log_loss <= other.log_loss + 1e-9


def compare(examples: Sequence[Example], present: Model, prior: Model) -> list[Score]:
    """Cross-validate over programmes. The first row is the present model's."""
    data = TrainingSet.of(examples, list(prior.terms))
    programmes, programme = np.unique(data.programmes, return_inverse=True)
    folds = programme % min(FOLDS, len(programmes))
    held_out = {method: _held_out(data, folds, prior, method) for method in EXCLUSIVE_METHODS}

    standing = present.score(TrainingSet.of(examples, list(present.terms)).bags.instances)
    # On programmes it was trained on the present model would flatter itself: its method stands in.
    seen = np.isin(data.programmes, present.programmes)[data.bags.owners]
    if seen.any():
        stand_in = held_out.get(present.method)
        if stand_in is None:
            stand_in = _held_out(data, folds, prior, present.method)
        standing = np.where(seen, stand_in, standing)
    return [_score(name, data, odds) for name, odds in [(PRESENT, standing), *held_out.items()]]


def _held_out(data: TrainingSet, folds: np.ndarray, prior: Model, method: Method) -> Floats:
    log_odds = np.empty(len(data.bags.instances))
    for fold in np.unique(folds):
        try:
            model = adapt(prior, data.select(folds != fold), method)
        except CannotFit:
            model = prior
        rows = (folds == fold)[data.bags.owners]
        log_odds[rows] = model.score(data.bags.instances[rows])
    return log_odds


def _score(name: str, data: TrainingSet, log_odds: Floats) -> Score:
    bags, outcomes = data.bags, data.outcomes
    fit, _ = log_likelihood(bags, log_odds, outcomes, LABEL_NOISE)
    seems_named = bags.sum(softmax(bags, log_odds)[0]) > 0.5
    known = ~outcomes.none & (bags.sum(outcomes.instances) == 1) & (bags.sizes > 1)
    first_is_right = outcomes.instances[(bags.starts + bags.argmax(log_odds))[known]]
    return Score(
        model=name,
        log_loss=-float(np.average(fit, weights=data.weights)),
        anonymity_right=float(np.mean(seems_named != outcomes.none)),
        names_right=float(first_is_right.mean()) if known.any() else None,
    )
