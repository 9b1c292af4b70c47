import pytest

from newsface.captions.transcript import Transcript
from newsface.conclusions import Bag, Candidate
from newsface.naming.by_ear import heard_only
from newsface.naming.labeler import BANNER, decide
from newsface.naming.model import Model, Term
from newsface.records import Captions, Cue, Mention

SURE = Model({"introduced": Term(weight=6.0)})


def verdict(name, listed=False, **features):
    captions = Captions((Cue(0, 2, name),), (Mention(0, len(name), listed=listed),))
    bag = Bag((0,), (Candidate(name, {"introduced": 1.0, **features}),))
    [only] = decide(heard_only([bag], Transcript.of(captions)), SURE)
    return only


@pytest.mark.parametrize("name", ["Helen Miller", "John Brown", "Ana Lopez-Garcia", "Johnson"])
def test_a_known_name_is_accepted(name):
    assert verdict(name).accepted


@pytest.mark.parametrize("name", ["Helen Mullorf", "Zhelun Miller", "Helen Milder", "Drummul"])
def test_a_guess_at_a_spelling_stays_a_candidate(name):
    doubted = verdict(name)
    assert (doubted.accepted, doubted.guesses[0].name) == (False, name)


def test_a_list_or_a_banner_vouches_for_a_rare_name():
    assert verdict("Ilsa Drummel", listed=True).accepted
    assert verdict("Ilsa Drummel", **{BANNER: 0.9}).accepted
