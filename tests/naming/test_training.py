from dataclasses import replace

import numpy as np
import pytest
from labelled import examples, labeler

from newsface import NewsfaceError
from newsface.conclusions import Bag, Candidate
from newsface.naming.examples import TrainingSet, usable
from newsface.naming.fitting import fit_model
from newsface.naming.model import Model, Term
from newsface.naming.training import Count, Example, banner_examples, train

METHODS = ["logit", "ed", "itered", "dd", "emdd"]
SPOKEN = Candidate("Ilsa Drummel", {"near": 1.0})
BOTH = Candidate("Wenna Pascoe", {"near": 2.0, "vocr-similarity": 1.0}, on_banner=True)
SHOWN = Candidate(
    "Zoë Marsh", {"near": -3, "vocr-similarity": 2}, in_captions=False, on_banner=True
)
TEST = examples(1, 600, seed=9)


def anonymity(labelled, reverse=False):
    return [replace(each, name=None, named=each.is_named() != reverse) for each in labelled]


def accepted(model):
    """Of the test bags' names that reach the threshold: how many, and the share that are right."""
    right = []
    for example, odds in zip(TEST, model.log_odds([each.bag for each in TEST]), strict=True):
        if np.exp(odds.max()) / (1 + np.exp(odds).sum()) >= model.threshold:
            right.append(example.bag.candidates[odds.argmax()].name == example.name)
    return len(right), np.mean(right)


def test_banners_give_labels_and_are_then_hidden():
    bags = [(SPOKEN, BOTH), (SPOKEN, SHOWN), (SPOKEN,), (SHOWN,), (BOTH, SHOWN)]
    free = banner_examples("p", [Bag((n,), each) for n, each in enumerate(bags)])
    assert [(each.named, each.name) for each in free] == [(True, BOTH.name), (False, SHOWN.name)]
    data = TrainingSet.of(free, ["near", "vocr-similarity"])
    assert data.bags.instances.tolist() == [[1, 0], [2, 0], [1, 0]]
    assert data.outcomes.instances.tolist() == [False, True, False]
    assert data.outcomes.none.tolist() == [False, True]


@pytest.mark.parametrize(
    ("facts", "possible", "none"),
    [
        ({"named": True}, [True, True, False], False),
        ({"named": False}, [False, False, True], True),
        ({"name": "ZOE MARSH"}, [False, False, True], False),
        ({"name": "Odile Farrant"}, [False, False, False], True),
        ({"ruled_out": ("Ilsa Drummel",)}, [False, True, True], True),
        ({"named": True, "ruled_out": ("Ilsa Drummel",)}, [False, True, False], False),
    ],
)
def test_what_each_kind_of_label_leaves_open(facts, possible, none):
    assert Example("p", Bag((0,), (SPOKEN, BOTH, SHOWN)), **facts).outcomes == (possible, none)


def test_a_bag_counts_once_and_a_person_overrules_a_banner():
    bag = Bag((0,), (SPOKEN, BOTH))
    free = banner_examples("p", [bag])
    [agreed] = usable([*free, Example("p", bag, named=True)])
    [overruled] = usable([*free, Example("p", bag, named=False)])
    assert (agreed.source, agreed.name) == ("labels", BOTH.name)
    assert (overruled.named, overruled.name) == (False, None)


def test_with_no_labels_it_says_how_to_get_some():
    outcome = train([Example("p", Bag((0,), ()), named=True)], labeler())
    assert (outcome.in_use, outcome.skipped, outcome.model) == (False, 1, labeler())
    assert "--template" in outcome.reason


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("reverse", [False, True], ids=["right labels", "reversed labels"])
def test_one_video_never_wrecks_the_model(method, reverse):
    prior = labeler()
    outcome = train(anonymity(examples(1, 12), reverse), prior, method, prior)
    model = Model.from_json(outcome.model.to_json())
    assert (outcome.in_use, model.method) == (True, method)
    assert model.terms["near"] != prior.terms["near"]
    count, precision = accepted(model)
    assert count > 0.7 * accepted(prior)[0]
    assert precision > 0.85


@pytest.mark.parametrize("method", METHODS)
def test_many_labels_mend_a_poor_prior_and_leave_banners_and_unseen_cues_alone(method):
    prior = labeler(near=1.0, said=0.5, intercept=0.0)
    model = train(examples(10, 80), prior, method, prior).model
    count, precision = accepted(model)
    assert precision > 0.85 > accepted(prior)[1]
    assert count > 1.5 * accepted(prior)[0]
    for name in ("rare", "vocr-similarity"):
        assert model.terms[name] == prior.terms[name]
    bannered = [Bag((0,), (SHOWN,))]
    assert model.log_odds(bannered)[0] == prior.log_odds(bannered)[0]


@pytest.mark.parametrize("method", ["logit", "ed"])
def test_a_density_model_can_be_the_prior(method):
    prior = fit_model(anonymity(examples(1, 300, seed=4)), "ed")
    assert accepted(prior)[1] > 0.85
    model = train(examples(1, 10), prior, method, prior).model
    before, after = (np.concatenate(m.log_odds([e.bag for e in TEST])) for m in (prior, model))
    assert 0 < np.abs(after - before).mean() < 0.4


def test_too_few_programmes_are_not_compared():
    labels = [*examples(2, 20), *banner_examples("q", [Bag((0,), (SPOKEN, SHOWN))])]
    outcome = train(labels, labeler(), prior=labeler())
    assert (outcome.in_use, outcome.comparison, outcome.programmes) == (True, (), 3)
    assert outcome.counts["banner"] == Count(named=0, anonymous=1)
    assert outcome.describe()[0].startswith("41 labelled bags in 3 programmes: 1 from banners")
    assert "Too few" in outcome.reason


def test_auto_puts_a_better_model_in_use_and_again_changes_nothing():
    poor, labels = labeler(near=1.0, said=0.5), examples(5, 40)
    first = train(labels, poor, prior=poor)
    assert [row.model for row in first.comparison] == ["present", "logit", "ed", "itered"]
    assert first.in_use
    assert first.model.method == min(first.comparison, key=lambda row: row.log_loss).model
    assert first.changes[0].feature == "said"
    again = train(labels[::-1], first.model, prior=poor)
    assert (again.in_use, again.model) == (True, first.model)


def test_auto_keeps_a_present_model_that_does_better():
    blind = Model({"said": Term()})
    outcome = train(examples(5, 20), labeler(), prior=blind)
    assert not outcome.in_use
    assert "present model stays" in outcome.reason


def test_a_density_method_needs_a_named_face():
    labels = [replace(each, name=None, named=False) for each in examples(1, 5)]
    outcome = train(labels, labeler(), "ed", labeler())
    assert not outcome.in_use
    assert "at least one face whose name is in the captions" in outcome.reason


def test_an_unknown_method_is_refused():
    with pytest.raises(NewsfaceError, match="Choose one of auto, logit, ed"):
        train([], labeler(), "svm")


def test_a_fresh_fit_finds_the_weights_and_keeps_those_it_cannot_see():
    model = fit_model(examples(1, 1500), guess={"rare": 5.0}, spread=3.0)
    weights = {name: term.weight for name, term in model.terms.items()}
    assert weights == pytest.approx({"near": 2.5, "said": -1, "rare": 5}, abs=0.2)
