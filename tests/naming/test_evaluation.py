import gzip
from dataclasses import replace

import pytest
from labelled import examples

from newsface import NewsfaceError
from newsface.naming.evaluation import draw, evaluate_examples, evaluate_file, read_bags


@pytest.fixture(scope="module")
def evaluation():
    return evaluate_examples(examples(4, 30), folds=3, starts=2)


def test_the_tables_have_every_method_with_intervals(evaluation):
    assert len(evaluation.table_2) == 11
    for row in evaluation.table_2:
        assert 0.5 < row["all_data_low"] < row["all_data"] < row["all_data_high"] <= 1
        assert (row["pos_only"] is None) == (row["method"] == "ExclusiveLogit")
    assert len(evaluation.table_3) == 7
    assert "3 folds of whole programmes" in evaluation.notes[0]


def test_without_known_names_it_scores_bag_labels_and_says_so():
    labels = [replace(each, name=None, named=each.is_named()) for each in examples(1, 80)]
    result = evaluate_examples(labels, folds=2, starts=1)
    scored = {row["method"] for row in result.table_2 if row["all_data"]}
    assert scored == {"ED", "IterED", "DD", "EM-DD", "ExclusiveLogit"}
    assert any("scores bag labels" in note for note in result.notes)


def test_too_few_labels_are_explained():
    with pytest.raises(NewsfaceError, match="no labels"):
        evaluate_examples([])
    with pytest.raises(NewsfaceError, match="at least 2 positive bags"):
        evaluate_examples(examples(1, 1))


def test_drawing(evaluation, tmp_path):
    draw(evaluation, tmp_path / "tables.svg")
    assert "IterED max" in (tmp_path / "tables.svg").read_text()
    with pytest.raises(NewsfaceError, match=r"\.png"):
        draw(evaluation, tmp_path / "tables.txt")
    with pytest.raises(NewsfaceError, match="Cannot write"):
        draw(evaluation, tmp_path / "missing/tables.png")


TABLE = "bag,label,correct,x\na,1,0,0.5\nb,0,0,2\na,1,1,1.5\n"


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode(),
        gzip.compress(TABLE.encode()),
        TABLE.upper().replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        TABLE.replace(",", ";").replace(".", ",").encode("utf-16"),
        b"bag,label,x\na,0,0.5\nb,0,2\na,1,1.5\n",
    ],
    ids=["plain", "gzip", "windows", "continental", "instance labels"],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "bags.csv").write_bytes(content)
    data, _ = read_bags(tmp_path / "bags.csv")
    assert data.bags.instances.ravel().tolist() == [0.5, 1.5, 2]
    assert (data.positive.tolist(), data.truth.tolist()) == ([True, False], [1, -1])


def test_of_many_classes_the_first_is_set_against_the_rest(tmp_path):
    (tmp_path / "bags.csv").write_text("bag,label,x\n1,2,0\n2,0,1\n3,1,2\n")
    data, [note] = read_bags(tmp_path / "bags.csv")
    assert data.positive.tolist() == [False, True, False]
    assert "class 0 is set against the rest" in note


def test_candidates_are_described_by_the_nearest_items(tmp_path):
    rows = ["item,true_label,candidates,x,y", "0,a,b|a,1,0", "1,a,a,1,0.1", "2,c,b,0,1"]
    (tmp_path / "items.csv").write_text("\n".join(rows))
    data, _ = read_bags(tmp_path / "items.csv")
    assert data.truth.tolist() == [1, 0, -1]
    assert data.bags.instances[:2, 0].tolist() == [0, 1]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"video,time\na,1\n", "not a table of bags"),
        (b"bag,label,x\n", "no rows"),
        (b"bag,label,x\n1,1\n", "line 2 has 2 cells"),
        (b"bag,label,x\n1,1,tall\n", "line 2 has a feature that is no number"),
        (b"bag,label,x\n1,1,nan\n", "line 2 has NaN"),
        (b"bag,label,correct,x\n7,0,1,1\n", "bag 7 is negative"),
        (gzip.compress(TABLE.encode())[:-9], "damaged"),
    ],
)
def test_a_broken_file_is_named_with_its_fault(tmp_path, content, message):
    (tmp_path / "bags.csv").write_bytes(content)
    with pytest.raises(NewsfaceError, match=rf"bags\.csv.*{message}"):
        evaluate_file(tmp_path / "bags.csv")


@pytest.mark.parametrize(("name", "least"), [("musk1", 0.7), ("pll_lost", 0.5)])
def test_published_data_sets(shared_data, name, least):
    result = evaluate_file(shared_data / f"mil/{name}.csv.gz", folds=2, starts=2)
    best = max(row["all_data"] or row["pos_only"] or 0 for row in result.table_2[:8])
    assert best > least
