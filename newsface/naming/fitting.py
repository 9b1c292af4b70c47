"""Fit a labeler to examples, afresh or from an earlier one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from newsface.mil import EMDD, DiverseDensity, ExclusiveDensity, ExclusiveLogit, IterativeED
from newsface.mil.concept import distances
from newsface.mil.density import DensityLearner
from newsface.mil.logit import log_likelihood
from newsface.mil.packed import Bools, Floats, PackedBags, standardisation
from newsface.naming.examples import Example, TrainingSet, banner_features, feature_names
from newsface.naming.model import BagKind, Method, Model, Term

DENSITY_LEARNERS: Mapping[str, type[DensityLearner]] = {
    "ed": ExclusiveDensity,
    "itered": IterativeED,
    "dd": DiverseDensity,
    "emdd": EMDD,
}
LEAST_SCALE = 0.25  # of a feature's range, so that a rare cue does not pass for a large one

# How far an archive is expected to differ from the prior, in log odds.
WEIGHT_DRIFT = 0.8  # for one `Term.scale` of every feature, all together
LEVEL_DRIFT = 0.3
LABEL_NOISE = 0.05  # misread banners and slips of the hand
NOISE_LEVELS = np.arange(0, 0.95, 0.1).tolist()
PRIOR_WORTH = 200  # labels

RARE = 0.1  # of the bags

STARTS = 5
MOST_DENSITY_BAGS = 1500


class CannotFit(ValueError):
    """These labels are not enough for this method."""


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
        raise CannotFit("no example has both a label and a candidate")
    instances = data.bags.instances
    scales = np.maximum(standardisation(instances)[1], LEAST_SCALE * np.ptp(instances, axis=0))
    terms = {
        name: Term(sign=signs.get(name, 0), scale=float(scale) or 1.0)
        for name, scale in zip(names, scales, strict=True)
    }
    blank = Model(terms, method=method, bags=bags, threshold=threshold)
    if method != "logit":
        return _fit_density(data, blank, DENSITY_LEARNERS[method](), np.ones(len(names)))
    spreads = [spread.get(name, 1.0) if isinstance(spread, Mapping) else spread for name in names]
    start = _with(blank, weight=np.array([guess.get(name, 0.0) for name in names]))
    return _fit_logit(data, start, np.array(spreads), ExclusiveLogit(label_noise=label_noise))


def adapt(prior: Model, data: TrainingSet, method: Method) -> Model:
    """Move a model as far as the labels warrant. What it knows of banners stays as it is."""
    start = replace(prior, method=method, for_banners=prior.for_banners or prior)
    free = ~banner_features(list(prior.terms))
    if method == "logit":
        learner = ExclusiveLogit(intercept_spread=LEVEL_DRIFT, label_noise=LABEL_NOISE)
        spread = free * WEIGHT_DRIFT / np.sqrt(len(free)) / prior.column("scale")
        trusted = replace(data, weights=data.weights * _credibility(prior, data))
        return _fit_logit(trusted, start, spread, learner)
    say = (free & _often_seen(data.bags)) * share_of_labels(len(data))
    # Few bags can make a width tiny, and then a value that they never showed would rule.
    least_width = prior.column("scale")
    return _fit_density(data, start, DENSITY_LEARNERS[method](n_starts=STARTS), say, least_width)


def share_of_labels(labels: int) -> float:
    """How much so many labels count against the prior. A density method gets this much say."""
    return labels / (labels + PRIOR_WORTH)


def _credibility(prior: Model, data: TrainingSet) -> float:
    """Labels that the prior finds no better than chance count for little, until they are many."""
    log_odds = prior.score(data.bags.instances)

    def fit(noise: float) -> float:
        return float(data.weights @ log_likelihood(data.bags, log_odds, data.outcomes, noise)[0])

    return max(1 - max(NOISE_LEVELS, key=fit), share_of_labels(len(data))) ** 2


def _often_seen(bags: PackedBags) -> Bools:
    """Features that these bags can speak for. A rare cue keeps the weight that it had."""
    showing = np.array([np.mean(bags.sum(values != 0) > 0) for values in bags.instances.T])
    return (showing >= RARE) & (np.ptp(bags.instances, axis=0) > 0)


def _fit_logit(data: TrainingSet, start: Model, spread: Floats, learner: ExclusiveLogit) -> Model:
    weight = start.column("weight")
    fixed = start.score(data.bags.instances) - data.bags.instances @ weight
    learner.set_params(
        signs=start.column("sign"),
        prior_coef=weight,
        spread=spread,
        context=False,
        standardise=False,
    ).fit_outcomes(data.bags, data.outcomes, data.weights, offset=fixed)
    return _with(start, start.intercept + learner.intercept_, weight=learner.coef_)


def _fit_density(
    data: TrainingSet,
    start: Model,
    learner: DensityLearner,
    say: Floats,
    least_width: Floats | float = 0.0,
) -> Model:
    """Find a concept point, calibrate its distances as log odds, and give it `say` in each term."""
    used, share, instances = say > 0, say.max(), data.bags.instances
    bags, positive = _as_plain_bags(data.select(np.arange(len(data)) < MOST_DENSITY_BAGS))
    if not positive.any():
        raise CannotFit("it needs at least one face whose name is in the captions")
    if not standardisation(bags.instances[:, used])[1].any():
        raise CannotFit("it needs at least two candidates that differ")
    learner.set_params(signs=start.column("sign")[used])
    learner.fit(PackedBags(bags.instances[:, used], bags.sizes), positive)
    centre, width = np.zeros(len(say)), np.full(len(say), np.inf)
    centre[used], width[used] = learner.centres_[0], learner.widths_[0]
    width = np.maximum(width, least_width)

    nearness = -distances(instances, centre, width)
    kept = _fade(start, ~used).score(instances)
    level = float(np.mean(start.score(instances) - kept - nearness))
    calibration = ExclusiveLogit(
        signs=1, prior_coef=1, prior_intercept=level, spread=3, intercept_spread=3, context=False
    ).fit_outcomes(
        PackedBags(nearness[:, None], data.bags.sizes), data.outcomes, data.weights, kept
    )

    # On each feature the sum of two parabolas is a parabola, and a constant.
    old, new = _fade(start, 1 - say), share * calibration.coef_[0] * 0.5 / width**2
    precision = old.column("precision") + new
    apart = centre - old.column("centre")
    part = np.divide(new, precision, out=np.zeros(len(say)), where=precision > 0)
    constant = share * calibration.intercept_ - (part * old.column("precision")) @ apart**2
    centre = old.column("centre") + part * apart
    return _with(old, old.intercept + constant, precision=precision, centre=centre)


def _as_plain_bags(data: TrainingSet) -> tuple[PackedBags, Bools]:
    """Candidates of which one is right make a positive bag; those ruled out, a negative one."""
    named = ~data.outcomes.none
    positive = data.bags.keep(data.outcomes.instances & named[data.bags.owners]).select(named)
    negative = data.bags.keep(~data.outcomes.instances)
    both = PackedBags(
        np.concatenate([positive.instances, negative.instances]),
        np.concatenate([positive.sizes, negative.sizes]),
    )
    return both, np.arange(len(both)) < len(positive)


def _fade(model: Model, kept: np.ndarray) -> Model:
    weight, precision = model.column("weight"), model.column("precision")
    return _with(model, weight=kept * weight, precision=kept * precision)


def _with(model: Model, intercept: float | None = None, **columns: Floats) -> Model:
    terms = {
        name: replace(term, **{part: column[index].item() for part, column in columns.items()})
        for index, (name, term) in enumerate(model.terms.items())
    }
    return replace(
        model, terms=terms, intercept=model.intercept if intercept is None else float(intercept)
    )
