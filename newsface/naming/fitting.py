"""Fit a labeler to examples, afresh or from an earlier one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from newsface.mil import ExclusiveLogit
from newsface.mil.packed import standardisation
from newsface.naming.examples import Example, TrainingSet, feature_names
from newsface.naming.model import BagKind, Method, Model, Term

LEAST_SCALE = 0.25  # of a feature's range, so that a rare cue does not pass for a large one


def fit_model(
    examples: Sequence[Example],
    method: Method = "logit",
    *,
    bags: BagKind = "speaker",
    signs: Mapping[str, int] | None = None,
    guess: Mapping[str, float] | None = None,
    spread: float | Mapping[str, float] = 1.0,
    label_noise: float = 0.0,
    threshold: float = 0.8,
) -> Model:
    """Fit a model with no earlier one to go by.

    For the logit, each weight has a Gaussian prior around its `guess` (else 0), with a standard
    deviation of `spread` (else 1) for one unit of the feature. A spread of 0 fixes the weight.
    """
    signs, guess = signs or {}, guess or {}
    names = sorted({*feature_names(examples), *signs, *guess})
    data = TrainingSet.of([example for example in examples if example.teaches()], names)
    if not len(data):
        raise ValueError("no example has both a label and a candidate")
    instances = data.bags.instances
    scales = np.maximum(standardisation(instances)[1], LEAST_SCALE * np.ptp(instances, axis=0))
    terms = {
        name: Term(guess.get(name, 0.0), sign=signs.get(name, 0), scale=float(scale) or 1.0)
        for name, scale in zip(names, scales, strict=True)
    }
    blank = Model(terms, method=method, bags=bags, threshold=threshold)
    spreads = [spread.get(name, 1.0) if isinstance(spread, Mapping) else spread for name in names]
    logit = ExclusiveLogit(
        signs=blank.column("sign"),
        prior_coef=blank.column("weight"),
        spread=spreads,
        standardise=False,
        label_noise=label_noise,
    ).fit_outcomes(data.bags, data.outcomes, data.weights)
    terms = {
        name: replace(term, weight=float(weight))
        for (name, term), weight in zip(terms.items(), logit.coef_, strict=True)
    }
    return replace(blank, terms=terms, intercept=logit.intercept_)
