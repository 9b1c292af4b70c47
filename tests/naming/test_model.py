import json
from dataclasses import replace

import pytest

from newsface import NewsfaceError
from newsface.conclusions import Bag, Candidate
from newsface.naming.model import Model, Term

MODEL = Model({"near": Term(2.0, sign=1), "rank": Term(precision=0.5, centre=1.0)}, -1.0, "ed")
ILSA = Candidate("Ilsa Drummel", {"near": 1.5, "rank": 3, "unheard-of": 9})
TOBIN = Candidate("Tobin Ashgrove", {}, on_banner=True)


def test_log_odds_are_the_sum_of_the_terms():
    odds = MODEL.log_odds([Bag((0,), ()), Bag((1,), (ILSA, TOBIN))])
    assert [each.tolist() for each in odds] == [[], [-1 + 3 - 2, -1 - 0.5]]
    assert MODEL.contributions(ILSA) == {"near": 3, "rank": -1.5}
    assert MODEL.log_odds([]) == []


def test_a_banners_candidate_is_scored_by_the_model_kept_for_it():
    model = replace(MODEL, for_banners=Model({"vocr-present": Term(1.0)}, 4.0))
    assert model.log_odds([Bag((0,), (ILSA, TOBIN))])[0].tolist() == [0, 4]
    assert model.log_odds([Bag((0,), (ILSA,))])[0].tolist() == [0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_model_reads_back(tmp_path, encoding):
    model = replace(MODEL, for_banners=MODEL, programmes=("ab12",), bags="face", threshold=0.6)
    (tmp_path / "m.json").write_text(model.to_json(), encoding)
    assert Model.load(tmp_path / "m.json") == model


def test_the_shipped_models_are_for_their_kinds_of_bag():
    assert [Model.shipped(name).bags for name in ("labeler", "paper")] == ["speaker", "face"]


def changed(**fields):
    return json.dumps(json.loads(MODEL.to_json()) | fields).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not JSON"),
        (b"\x80\x04\x95 a pickle", "not JSON"),
        (changed()[:60], "cut short"),
        (b"[1]", "not a newsface labeler"),
        (changed(version=2), "newer release"),
        (changed(version=None), "version is None"),
        (changed(method="svm"), "method is 'svm'"),
        (changed(terms={}), "no terms"),
        (changed(terms={"near": 2}), "the term near must be an object"),
        (changed(terms={"near": {"weight": float("nan")}}), "weight of near is nan"),
        (changed(terms={"near": {"scale": 0}}), "scale of near"),
        (changed(threshold=80), "from 0 to 1"),
        (changed(intercept="1"), "intercept is '1'"),
        (changed(for_banners=[]), "for_banners must be"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(tmp_path, content, message):
    (tmp_path / "m.json").write_bytes(content)
    with pytest.raises(NewsfaceError, match=rf"m\.json .*{message}"):
        Model.load(tmp_path / "m.json")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(NewsfaceError, match=r"Cannot read the model .*m\.json"):
        Model.load(tmp_path / "m.json")
