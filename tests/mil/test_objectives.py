"""Each objective against the paper's equations, written out term by term."""

from math import exp, log, prod

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from newsface.mil import EMDD, DiverseDensity, ExclusiveDensity, IterativeED, objectives
from newsface.mil.concept import ConceptSpace, powers
from newsface.mil.logit import log_likelihood
from newsface.mil.packed import Outcomes, PackedBags

CHANCE = np.random.default_rng(3)
POSITIVE = [CHANCE.normal(size=(n, 3)) for n in (1, 2, 5, 3, 4, 3)]
NEGATIVE = [CHANCE.normal(size=(n, 3)) for n in (2, 1, 4, 3, 2)]
LABELS = [1] * len(POSITIVE) + [0] * len(NEGATIVE)


def p(x, mu, sigma):  # equation 13
    return exp(-sum((x[d] - mu[d]) ** 2 / (2 * sigma[d] ** 2) for d in range(len(x))))


def all_negative(bag):  # equations 7 and 11
    return prod(1 - each for each in bag)


def only(bag, j, gamma):
    return bag[j] * prod((1 - bag[k]) ** gamma for k in range(len(bag)) if k != j)


def ed(bag, gamma):  # equation 10
    return 1 - prod(1 - only(bag, j, gamma) for j in range(len(bag)))


def literal(mu, sigma, of_positive, of_negative=all_negative):
    return sum(
        log(rule([p(x, mu, sigma) for x in bag]))
        for bags, rule in ((POSITIVE, of_positive), (NEGATIVE, of_negative))
        for bag in bags
    )


@pytest.mark.parametrize(
    ("learner", "rules"),
    [
        (ExclusiveDensity(), [lambda bag: ed(bag, 1 / max(len(bag) - 1, 1))]),
        (ExclusiveDensity(gamma=1), [lambda bag: ed(bag, 1)]),
        (IterativeED(), [lambda bag: only(bag, np.argmax(bag), 1)]),
        (DiverseDensity(), [lambda bag: 1 - all_negative(bag)]),
        (EMDD(), [max, lambda bag: 1 - max(bag)]),
    ],
)
def test_the_objective_reached_is_the_papers(learner, rules):
    learner.set_params(n_starts=4, regularise=False).fit(POSITIVE + NEGATIVE, LABELS)
    expected = literal(learner.centres_[0], learner.widths_[0], *rules)
    assert learner.objectives_[0] == pytest.approx(expected, abs=1e-5)
    assert learner.objectives_[0] == learner.objectives_.max()


def likelihoods():
    positive, count = PackedBags.of(POSITIVE), sum(map(len, POSITIVE + NEGATIVE))
    weights = np.linspace(0.5, 2, sum(map(len, NEGATIVE)))
    gamma = objectives.balancing_gamma(positive)
    yield objectives.with_negative_bags(objectives.exactly_one(positive, gamma), weights)
    yield objectives.with_negative_bags(objectives.at_least_one(positive), weights)
    yield objectives.complete_data(np.arange(count) % 4 == 0, np.linspace(0.5, 2, count))


@pytest.mark.parametrize("likelihood", list(likelihoods()))
@pytest.mark.parametrize("offset", [0, 60], ids=["near", "where exp underflows"])
def test_gradients_match_finite_differences(likelihood, offset):
    data = powers(np.vstack(POSITIVE + NEGATIVE))
    space = ConceptSpace(data, np.array([0.1, -0.2, 0.4]), np.array([1, 0.3, 0]), stiffness=2.0)
    hypothesis = np.array([0.3 + offset, -0.5, 0.2, 0.1, -0.4, 0.6])
    value, gradient = space.objective(hypothesis, likelihood)
    numerical = approx_fprime(hypothesis, lambda h: space.objective(h, likelihood)[0], 1e-7)
    assert np.isfinite(value)
    assert gradient == pytest.approx(numerical, rel=1e-3, abs=1e-3)


def test_an_instance_at_the_concept_point_leaves_the_objective_finite():
    instances = np.vstack(POSITIVE + NEGATIVE)
    space = ConceptSpace(powers(instances), np.zeros(3), np.ones(3), stiffness=0.0)
    for likelihood in likelihoods():
        for point in instances:
            value, gradient = space.objective(space.start_at(point), likelihood)
            assert np.isfinite([value, *gradient]).all()


BAGS = PackedBags(np.zeros((6, 1)), np.array([2, 0, 2, 2]))
OUTCOMES = Outcomes.of(BAGS, np.array([True, False, False, True]), known=[None, None, None, 1])


def test_the_logit_likelihood_is_a_softmax_with_none():
    fit, _ = log_likelihood(BAGS, np.log([1, 2, 3, 4, 5, 6]), OUTCOMES)
    assert np.exp(fit) == pytest.approx([3 / 4, 1, 1 / 8, 6 / 12])


@pytest.mark.parametrize("noise", [0, 0.1])
def test_the_logit_gradient_matches_finite_differences(noise):
    log_odds = np.array([0.3, -1, 2, 0.5, 800, 799])
    numerical = approx_fprime(
        log_odds, lambda s: log_likelihood(BAGS, s, OUTCOMES, noise)[0].sum(), 1e-6
    )
    assert log_likelihood(BAGS, log_odds, OUTCOMES, noise)[1] == pytest.approx(numerical, abs=1e-5)
