"""What all five learners have in common."""

import subprocess
import sys

import numpy as np
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

from newsface.mil import EMDD, DiverseDensity, ExclusiveDensity, ExclusiveLogit, IterativeED
from newsface.mil.synthetic import make_face_bags

DENSITY = [ExclusiveDensity, IterativeED, DiverseDensity, EMDD]


@pytest.fixture(
    params=[*(each(n_starts=4) for each in DENSITY), ExclusiveLogit()],
    ids=lambda e: type(e).__name__,
)
def learner(request):
    return clone(request.param)


def easy():
    """In every other bag, the second instance stands far out."""
    bags = list(np.random.default_rng(0).normal(size=(30, 3, 2)))
    for bag in bags[::2]:
        bag[1] = 6 + bag[1] / 4
    return bags, np.array([1, 0] * 15)


def test_cross_validation_and_grid_search(learner):
    bags, y = easy()
    assert is_classifier(learner)
    assert cross_val_score(learner, bags, y, cv=3, error_score="raise").mean() > 0.9
    grid = (
        {"spread": [0.5, 2]} if isinstance(learner, ExclusiveLogit) else {"combine": ["max", "avg"]}
    )
    search = GridSearchCV(learner, grid, cv=2, scoring="roc_auc", error_score="raise").fit(bags, y)
    assert search.best_score_ > 0.95


def test_the_order_of_bags_and_instances_does_not_matter(learner):
    bags, y, _ = make_face_bags(120)
    chance = np.random.default_rng(0)
    order = chance.permutation(len(bags))
    shuffled = clone(learner).fit([chance.permutation(bags[i]) for i in order], y[order])
    scores = [
        np.concatenate(each.instance_scores(bags)) for each in (learner.fit(bags, y), shuffled)
    ]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_units_and_constant_features_do_not_matter(learner):
    bags, y = easy()
    other = [np.column_stack([bag * [1e6, 1e-6] + [1e7, 0], np.full(3, 0.1)]) for bag in bags]
    expected = clone(learner).fit(bags, y).predict_proba(bags)
    learner.fit(other, y)
    assert learner.predict_proba([b + np.array([0, 0, 5]) for b in other]) == pytest.approx(
        expected, abs=1e-3
    )


def test_empty_bags_are_negative_and_disturb_no_other(learner):
    bags, y = easy()
    holed = [np.empty((0, 2)), *bags[:2], [], *bags[2:], np.empty((0, 2))]
    learner.fit(holed, [0, *y[:2], 0, *y[2:], 0])
    assert learner.predict(holed[:5]).tolist() == [0, 1, 0, 0, 1]
    assert learner.predict_instance([[], bags[0], [], bags[2], []]).tolist() == [-1, 1, -1, 1, -1]
    assert learner.predict([[]]).tolist() == [0]
    assert learner.predict([]).tolist() == []


@pytest.mark.parametrize("names", [(-1, 1), (False, True)])
def test_labels_come_back_as_they_were_given(learner, names):
    bags, y = easy()
    labels = np.array(names)[y]
    predicted = learner.fit(bags, labels).predict(bags)
    assert predicted.dtype == labels.dtype
    assert predicted.tolist() == labels.tolist()


@pytest.mark.parametrize("learner", DENSITY)
def test_positive_bags_only_and_a_single_bag(learner):
    bags = easy()[0][::2]
    assert learner(n_starts=15).fit(bags, [1] * 15).predict(bags).mean() > 0.5
    assert learner().fit(bags[:1], [1]).predict(bags[:1]).tolist() == [1]


@pytest.mark.parametrize(
    ("bags", "y", "message"),
    [
        ([[[1, 2]], [[3, np.nan]]], [1, 0], "bag 1 has NaN or infinity in feature 1"),
        ([[[1, 2]], [[3]]], [1, 0], "bag 1 has 1 features, not 2"),
        ([[1, 2], [3, 4]], [1, 0], "a bag is a 2-D array"),
        ([[[1]], []], [0, 1], "bag 1 is empty"),
        ([[[1]], [[2]]], [0, 0], "all bags are negative"),
        ([[[1]], [[2]]], [1, 2], "labels must be 0 and 1"),
        ([[[1]], [[2]]], [1, np.nan], "labels must be 0 and 1"),
        ([[[1]], [[2]]], [1], "2 bags but"),
        ([], [], "nothing to learn from"),
    ],
)
def test_bad_input_is_explained(learner, bags, y, message):
    with pytest.raises(ValueError, match=message):
        learner.fit(bags, y)


def test_misuse_is_explained(learner):
    with pytest.raises(NotFittedError):
        learner.predict([[[1.0]]])
    with pytest.raises(ValueError, match="no parameter depth"):
        learner.set_params(depth=3)
    with pytest.raises(ValueError, match="has 1 features, not 2"):
        learner.fit(*easy()).predict([[[1.0]]])


@pytest.mark.parametrize(
    "setting", [{"n_starts": 0}, {"combine": "min"}, {"gamma": -1}, {"signs": [1] * 3}]
)
def test_bad_parameters_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        ExclusiveDensity(**setting).fit(*easy())


def test_importing_the_learners_and_the_model_loads_no_heavy_library():
    code = "import sys, newsface.naming.model; print({'sklearn', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
