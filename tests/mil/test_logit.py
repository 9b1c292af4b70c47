import numpy as np
import pytest

from newsface.mil import ExclusiveLogit


def drawn(count, seed=0):
    """Bags whose outcome really is a softmax, with weights 2 and -1."""
    chance = np.random.default_rng(seed)
    bags = [chance.normal(size=(chance.integers(1, 6), 2)) for _ in range(count)]
    picks = [
        np.argmax(np.append(-2, b @ [2, -1] - 4) + chance.gumbel(size=len(b) + 1)) for b in bags
    ]
    return bags, (np.array(picks) > 0).astype(int), np.array(picks) - 1


def test_bag_labels_alone_recover_the_weights():
    bags, y, _ = drawn(4000)
    fitted = ExclusiveLogit().fit(bags, y)
    assert fitted.coef_ == pytest.approx([2, -1], abs=0.25)
    assert fitted.intercept_ == pytest.approx(-2, abs=0.3)


def test_probabilities_are_calibrated_on_new_bags():
    fitted = ExclusiveLogit().fit(*drawn(1000)[:2])
    bags, _, truth = drawn(4000, seed=1)
    probability = np.concatenate(fitted.instance_probabilities(bags))
    right = np.concatenate([np.arange(len(b)) == k for b, k in zip(bags, truth, strict=True)])
    for low in (0, 0.25, 0.5, 0.75):
        band = (probability >= low) & (probability < low + 0.25)
        assert right[band].mean() == pytest.approx(probability[band].mean(), abs=0.06)
    totals = [each.sum() for each in fitted.instance_probabilities(bags[:5])]
    assert fitted.predict_proba(bags[:5])[:, 1] == pytest.approx(totals)


def test_known_instances_teach_even_without_negative_bags():
    bags, y, truth = drawn(1500)
    bags, truth = [bags[i] for i in np.flatnonzero(y)], truth[y == 1]
    known = [index if n % 2 else None for n, index in enumerate(truth)]
    fitted = ExclusiveLogit().fit(bags, [1] * len(bags), known=known)
    assert fitted.coef_ == pytest.approx([2, -1], abs=0.4)


def test_a_weight_of_two_is_the_bag_twice():
    bags, y, _ = drawn(60)
    learner = ExclusiveLogit(spread=1, standardise=False, intercept_spread=1e4, context=False)
    twice = learner.fit(bags + bags[:20], [*y, *y[:20]]).coef_
    weighted = learner.fit(bags, y, sample_weight=[2] * 20 + [1] * 40).coef_
    assert weighted == pytest.approx(twice, abs=1e-3)


def test_signs_hold():
    coef = ExclusiveLogit(signs=[1, 1]).fit(*drawn(300)[:2]).coef_
    assert coef[0] > 1
    assert coef[1] == 0


def test_the_prior_gives_way_as_labels_come():
    bags, y, _ = drawn(2000)
    learner = ExclusiveLogit(prior_coef=[0.5, -1], spread=[0.2, 0], context=False)
    few, many = (learner.fit(bags[:n], y[:n]).coef_ for n in (1, 2000))
    assert few == pytest.approx([0.5, -1], abs=0.1)
    assert many[0] > 1.6
    assert many[1] == -1


def test_label_noise_bounds_the_pull_of_a_blunder():
    bags, y, _ = drawn(300)
    bags, y = [*bags, *[np.array([[12.0, 0.0]])] * 5], [*y, *[0] * 5]
    learner = ExclusiveLogit(prior_coef=[2, -1], spread=3, context=False)
    plain, wary = (learner.set_params(label_noise=n).fit(bags, y).coef_ for n in (0, 0.05))
    assert plain[0] < 1 < 1.5 < wary[0]


@pytest.mark.parametrize(
    ("y", "known", "message"),
    [
        ([1, 1], None, "positive bags only"),
        ([1, 0], [2, None], "bag 0 cannot have instance 2"),
        ([1, 0], [None, 0], "bag 1 cannot have instance 0"),
        ([1, 0], [0], "2 bags but 1 known"),
    ],
)
def test_labels_that_cannot_work_are_explained(y, known, message):
    with pytest.raises(ValueError, match=message):
        ExclusiveLogit().fit([[[0], [1]], [[2], [3]]], y, known)
