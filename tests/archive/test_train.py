import csv

import pytest
from scripts import at, dump, interview, names

from newsface import NewsfaceError

EVERYONE = {"Maren Quillon", "Ilsa Drummel", "Tobin Ashgrove"}


def test_one_video_is_enough_and_does_no_harm(archive):
    training = archive.train()
    assert training.in_use
    assert set(training.counts) == {"banner"}
    archive.label()
    assert names(archive.query()) == EVERYONE


def test_the_template_filled_in_is_learned_from_and_kept(archive, tmp_path):
    path = tmp_path / "faces.csv"
    assert archive.template(path) >= 3
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header[:3] == ["video", "time", "label"]
    for row in rows:
        row[2] = {"Ilsa Drummel": "named", None: "anonymous"}.get(
            at(archive, float(row[1]))["name"], ""
        )
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    counts = archive.train(labels=path).counts
    assert (counts["labels"].named, counts["labels"].anonymous) == (1, 1)
    assert archive.train().counts == counts
    with pytest.raises(NewsfaceError, match="not an empty template"):
        archive.template(path)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("video,time,label\nnewscast.mp4,15,named\nnewscast.mp4,28.5,anonymous\n", "utf-8"),
        (
            "Faces\r\n;;\r\nVideo;Time (s);Label\r\nnewscast;15;Named\r\nnewscast;28,5;NO\r\n",
            "cp1252",
        ),
        (
            "label\ttime\tfile\nyes\t0:15\tD:\\newscast.mp4\nanon\t12:00:28 AM\tnewscast.mp4",
            "utf-16",
        ),
        ("newscast.mp4,15,named\nnewscast.mp4,28,anonymous\n", "utf-8-sig"),
    ],
)
def test_labels_read_as_spreadsheets_save_them(archive, tmp_path, text, encoding):
    (tmp_path / "faces.csv").write_bytes(text.encode(encoding))
    count = archive.train(labels=tmp_path / "faces.csv").counts["labels"]
    assert (count.named, count.anonymous) == (1, 1)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("newscast.mp4,28,perhaps", "line 3: 'perhaps' is not a label"),
        ("newscast.mp4,soon,named", "line 3: 'soon' is not a time"),
        ('newscast.mp4,"1,234",named', "line 3: 1,234 could be thousands or a decimal"),
        ("newscast.mp4,500,named", "line 3: 500 is after its end"),
        ("other.mp4,5,named", "line 3: other.mp4 is not in the archive"),
        ("newscast.mp4,28,5,named", "line 3, has more cells"),
    ],
)
def test_a_faulty_label_names_its_line_and_nothing_is_stored(archive, tmp_path, row, message):
    (tmp_path / "faces.csv").write_text(f"video,time,label\nnewscast.mp4,15,named\n{row}\n")
    before = dump(archive)
    with pytest.raises(NewsfaceError, match=message):
        archive.train(labels=tmp_path / "faces.csv")
    assert dump(archive) == before


def test_a_named_method_is_honoured_and_one_can_go_back(archive, tmp_path):
    shipped = archive.query(all=True)
    archive.train("logit")
    archive.train("ed", output=tmp_path / "ed.json")
    assert [row["method"] for row in archive.labelers() if row["in_use"]] == ["ed"]
    archive.label()
    trained = archive.query(all=True)
    assert trained != shipped
    archive.use_labeler(0)
    archive.label()
    assert archive.query(all=True) == shipped
    archive.label(tmp_path / "ed.json")
    assert archive.query(all=True) == trained
    assert [row["id"] for row in archive.labelers()] == [0, 1, 2]


def test_with_no_labels_it_says_how_to_get_some(empty, newsface, tmp_path):
    empty.ingest(interview(tmp_path / "talk.vtt"))
    outcome = newsface(empty, "train")
    assert outcome.status == 0
    assert "--template" in outcome.out
