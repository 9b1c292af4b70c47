import math
import subprocess
import sys

import pytest

from newsface.conclusions import Bag, Candidate
from newsface.naming.labeler import BANNER, GIVEN_ONLY, TAGGED, decide
from newsface.naming.model import Model, Term

MODEL = Model({"x": Term(1.0)}, threshold=0.75)


def name(text, odds, banner=None):
    features = {"x": math.log(odds)} | ({BANNER: banner} if banner else {})
    return Candidate(text, features, on_banner=bool(banner))


def bag(*candidates, rivals=()):
    return Bag((), candidates, rivals)


def chances(verdict):
    return {guess.name: pytest.approx(guess.probability, abs=0.01) for guess in verdict.guesses}


def test_names_share_the_probability_with_anonymous():
    (verdict,) = decide([bag(name("Tobin", 1), name("Ilsa", 8))], MODEL)
    assert [guess.name for guess in verdict.guesses] == ["Ilsa", "Tobin"]
    assert chances(verdict) == {"Ilsa": 0.8, "Tobin": 0.1}
    assert verdict.accepted


def test_a_doubtful_name_is_listed_but_not_accepted():
    (verdict,) = decide([bag(name("Ilsa", 2))], MODEL)
    assert chances(verdict) == {"Ilsa": 2 / 3}
    assert not verdict.accepted


def test_a_given_name_alone_is_accepted_only_from_a_tag_or_banner():
    overheard = Candidate("Ilsa", {"x": 5, GIVEN_ONLY: 1})
    tagged = Candidate("Ilsa", {"x": 5, GIVEN_ONLY: 1, TAGGED: 1})
    assert [each.accepted for each in decide([bag(overheard), bag(tagged)], MODEL)] == [False, True]


def test_empty_bags_and_no_bags():
    assert decide([], MODEL) == ()
    assert [(v.guesses, v.accepted) for v in decide([bag(), bag(rivals=(0,))], MODEL)] == [
        ((), False)
    ] * 2


def test_rivals_get_the_exact_marginals_of_one_name_each():
    # Allowed: neither 1, -/Ilsa 4, -/Tobin 3, Ilsa/- 9, Ilsa/Tobin 27. In all 44.
    first, second = decide(
        [bag(name("Ilsa", 9), rivals=(1,)), bag(name("Ilsa", 4), name("Tobin", 3))], MODEL
    )
    assert chances(first) == {"Ilsa": 36 / 44}
    assert chances(second) == {"Tobin": 30 / 44, "Ilsa": 4 / 44}


def test_two_voices_that_may_be_one_person_can_share_a_name():
    verdicts = decide([bag(name("Ilsa", 20)), bag(name("Ilsa", 20))], MODEL)
    assert [verdict.accepted for verdict in verdicts] == [True, True]


def test_rivals_with_equal_claims_are_both_left_unnamed():
    verdicts = decide([bag(name("Ilsa", 20), rivals=(1,)), bag(name("Ilsa", 20))], MODEL)
    assert [verdict.accepted for verdict in verdicts] == [False, False]


def test_a_confident_banner_overrules_the_surest_words():
    (verdict,) = decide([bag(name("Tobin", 1e9), name("Ilsa", 1e-9, banner=0.95))], MODEL)
    assert chances(verdict) == {"Ilsa": 0.95, "Tobin": 0.05}
    assert verdict.accepted


def test_a_doubtful_banner_needs_the_words():
    alone, backed = decide([bag(name("Ilsa", 1e-9, 0.6)), bag(name("Ilsa", 1, 0.6))], MODEL)
    assert (chances(alone), alone.accepted) == ({"Ilsa": 0.6}, False)
    assert (chances(backed), backed.accepted) == ({"Ilsa": 0.8}, True)


def test_two_banners_that_disagree_name_nobody():
    (verdict,) = decide([bag(name("Ilsa", 1e-9, 0.95), name("Tobin", 1e-9, 0.95))], MODEL)
    assert not verdict.accepted


def test_a_banner_takes_its_name_from_a_rival():
    shown, rival = decide([bag(name("Ilsa", 1e-9, 0.98), rivals=(1,)), bag(name("Ilsa", 9))], MODEL)
    assert shown.accepted
    assert rival.guesses[0].probability < 0.2


def test_labelling_loads_no_heavy_library():
    code = "import sys, newsface.naming.labeler; print({'sklearn', 'spacy'} & set(sys.modules))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.strip() == "set()"
