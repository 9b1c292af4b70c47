import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from newsface.mil import EMDD, DiverseDensity, ExclusiveDensity, ExclusiveLogit, IterativeED
from newsface.mil.packed import PackedBags
from newsface.mil.problem import Problem, rank_features
from newsface.mil.synthetic import make_face_bags

A, B = np.array([2.0, 2.0]), np.array([8.0, 7.0])


def figure_3(seed):
    """Every positive bag has one instance at A and two at B. The negative bag has none there."""
    chance = np.random.default_rng(seed)
    positive = [np.array([A, B, B]) + chance.normal(0, 0.3, (3, 2)) for _ in range(3)]
    negative = np.array([[5, 4.5], [2, 7], [8, 2], [0, 0], [10, 9.5]])
    return [*positive, negative], [1, 1, 1, 0]


def found(centre):
    return "A" if np.linalg.norm(centre - A) < np.linalg.norm(centre - B) else "B"


@pytest.mark.parametrize("seed", range(4))
def test_in_figure_3_the_exclusive_methods_find_a_and_dd_settles_for_b(seed):
    bags, y = figure_3(seed)
    for learner in (ExclusiveDensity, IterativeED):
        fitted = learner().fit(bags, y)
        assert found(fitted.centres_[0]) == "A"
        assert fitted.predict_instance(bags[:3]).tolist() == [0, 0, 0]
    assert found(DiverseDensity().fit(bags, y).centres_[0]) == "B"


@pytest.mark.parametrize("settings", [{}, {"regularise": False}, {"gamma": "balanced"}])
def test_iterative_eds_objective_never_falls(settings):
    bags, y, _ = make_face_bags(100)
    histories = IterativeED(n_starts=8, **settings).fit(bags, y).histories_
    assert max(map(len, histories)) > 2
    assert all((np.diff(history) >= -1e-9).all() for history in histories)


def planted(count):
    """The right instance is near (0.5, 0.5). The third feature is noise, the fourth its rank."""
    chance = np.random.default_rng(1)
    bags = [chance.normal(size=(chance.integers(2, 6), 4)) for _ in range(count)]
    for bag in bags:
        bag[:, 3] = bag[:, 2].argsort().argsort()
    for bag in bags[::2]:
        bag[-1, :2] = chance.normal(0.5, 0.05, 2)
    return bags, (np.arange(count) + 1) % 2


@pytest.mark.parametrize("learner", [ExclusiveDensity, IterativeED, DiverseDensity, EMDD])
@pytest.mark.parametrize("combine", ["max", "avg"])
def test_a_narrow_concept_amid_the_other_instances_is_found(learner, combine):
    bags, y = planted(80)
    fitted = learner(n_starts=12, combine=combine).fit(bags, y)
    assert fitted.centres_[0, :2] == pytest.approx([0.5, 0.5], abs=0.1)
    assert np.mean(fitted.predict_instance(bags[::2]) == [len(b) - 1 for b in bags[::2]]) > 0.9
    assert fitted.score(bags, y) > 0.85


def test_ed_as_published_latches_on_to_rank_and_ours_does_not():
    bags = planted(120)[0][::2]
    last = [len(bag) - 1 for bag in bags]
    published, ours = (
        ExclusiveDensity(n_starts=20, regularise=each).fit(bags, [1] * len(bags))
        for each in (False, True)
    )
    assert np.mean(published.predict_instance(bags) == last) < 0.5
    assert np.mean(ours.predict_instance(bags) == last) > 0.9


def test_avg_is_the_mean_probability_over_all_hypotheses():
    bags, y = figure_3(0)
    fitted = DiverseDensity(combine="avg").fit(bags, y)
    gaps = (bags[0][:, None] - fitted.centres_) / fitted.widths_
    expected = np.exp(-(gaps**2).sum(axis=2) / 2).mean(axis=1)
    assert np.exp(fitted.instance_scores(bags)[0]) == pytest.approx(expected)


def test_a_sign_makes_a_feature_count_one_way():
    bags, y = planted(60)
    fitted = ExclusiveDensity(n_starts=3, signs=[1, -1, 0, 0]).fit(bags, y)
    instances = np.vstack(bags)
    assert fitted.centres_[0, 0] >= instances[:, 0].max() - 1e-9
    assert fitted.centres_[0, 1] <= instances[:, 1].min() + 1e-9


def test_only_the_rank_is_taken_for_a_rank():
    ranks = rank_features(PackedBags.of(make_face_bags(100)[0]))
    assert np.flatnonzero(ranks).tolist() == [2]


def test_negative_bags_are_weighted_towards_the_positive_ones_size():
    bags, y, _ = make_face_bags()
    problem = Problem.of(PackedBags.of(bags), y == 1, match=True)
    sizes = problem.negative.sizes
    assert sizes.mean() + 0.2 < np.average(sizes, weights=problem.negative_weights) < 6


def test_bag_labels_alone_come_close_to_supervised_lda():
    test, _, truth = make_face_bags(2000, 99)
    packed = PackedBags.of(test)
    learners = {ExclusiveLogit(): 2, ExclusiveDensity(n_starts=3): 4, IterativeED(n_starts=3): 6}
    gaps = []
    for seed in range(4):
        bags, y, known = make_face_bags(random_state=seed)
        right = np.concatenate([np.arange(len(b)) == k for b, k in zip(bags, known, strict=True)])
        lda = LinearDiscriminantAnalysis().fit(np.vstack(bags), right)
        picks = [packed.argmax(lda.decision_function(packed.instances))]
        picks += [learner.fit(bags, y).predict_instance(packed) for learner in learners]
        supervised, *rest = (100 * np.mean((pick == truth)[truth >= 0]) for pick in picks)
        gaps.append(supervised - np.array(rest))
    assert (np.mean(gaps, axis=0) < list(learners.values())).all()
