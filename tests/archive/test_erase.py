import pytest
from scripts import at, interview, names, sql, write_vtt

from newsface import NewsfaceError

MAYOR, PASSER_BY, WARDEN = 15, 28, 48


def bytes_kept(archive):
    paths = archive.database.path.parent.glob(f"{archive.database.path.name}*")
    return b"".join(path.read_bytes() for path in paths if path.is_file())


def traces(archive, time):
    """Pieces of the thumbnail and the voiceprint at this time."""
    during = f'start < {time} AND "end" > {time}'
    [(thumbnail,)] = sql(archive, f"SELECT thumbnail FROM tracks WHERE {during}")
    turn = f"SELECT number FROM voice_turns WHERE {during}"
    [(voice,)] = sql(
        archive, f"SELECT vector FROM embeddings WHERE owner = 'voice_turns' AND number IN ({turn})"
    )
    pieces = [
        blob[start : start + 64] for blob in (thumbnail[700:], voice) for start in (0, 200, 400)
    ]
    return [piece for piece in pieces if piece.count(0) < 32 and piece in bytes_kept(archive)]


def test_forgetting_leaves_no_name_face_or_voice_even_after_a_new_ingest(archive, sample):
    pieces = traces(archive, MAYOR) + traces(archive, WARDEN)
    assert len(pieces) > 4
    archive.correct("rename", at(archive, PASSER_BY)["id"], "Ilsa Drummel")
    archive.undo()
    backup = archive.database.path.with_name("sample.db.schema-0001.backup")
    backup.write_bytes(archive.database.path.read_bytes())
    (archive.database.cache / "x").mkdir(parents=True)
    for name in ("drummel", "Tobin Ashgrove"):
        assert archive.forget(name)["programmes"] == 1
    assert not archive.database.cache.exists()
    for _ in range(2):
        kept = bytes_kept(archive)
        assert not [
            word
            for word in (b"drummel", b"ilsa", b"ashgrov", b"island warden")
            if word in kept.lower()
        ]
        assert not [piece for piece in pieces if piece in kept]
        assert names(archive.query()) == {"Maren Quillon"}
        assert all(
            row["box"] is None
            for row in archive.query(all=True)
            if row["start"] < MAYOR < row["end"]
        )
        archive.ingest(*sample, force=True)


def test_a_face_that_only_a_user_named_stays_forgotten(archive, sample):
    archive.correct("rename", at(archive, PASSER_BY)["id"], "Odo Farthing")
    archive.forget("Odo Farthing")
    archive.ingest(*sample, force=True)
    assert (
        sql(archive, f'SELECT * FROM tracks WHERE start < {PASSER_BY} AND "end" > {PASSER_BY}')
        == []
    )
    assert b"farthing" not in bytes_kept(archive).lower()
    assert len(archive.people()) == 3


def test_someone_else_with_the_surname_is_left_and_later_programmes_are_covered(empty, tmp_path):
    turns = (
        ("Mara Vellick", "Mayor Ilsa Drummel was not there, but her brother Thomas Drummel was."),
        ("Thomas Drummel", "I came to hear what the council had to say about the bridge."),
    )
    empty.ingest(write_vtt(tmp_path / "a.vtt", *turns))
    empty.forget("Ilsa Drummel")
    empty.ingest(interview(tmp_path / "b.vtt", "Ilsa Drummel"))
    assert names(empty.query()) == {"Mara Vellick", "Thomas Drummel"}
    assert at(empty, 5, video="a")["text"] == (
        "Mayor [removed] [removed] was not there, but her brother Thomas Drummel was."
    )
    assert b"ilsa" not in bytes_kept(empty).lower()


def test_an_unclear_name_is_not_forgotten(empty, tmp_path):
    for guest in ("Ilsa Drummel", "Thomas Drummel"):
        empty.ingest(interview(tmp_path / f"{guest}.vtt", guest))
    for name in ("drummel", "ils", "nobody"):
        with pytest.raises(NewsfaceError):
            empty.forget(name)
    assert len(empty.people("drummel")) == 2


def test_removing_a_programme_leaves_the_others(archive, tmp_path):
    before = archive.query(all=True)
    archive.ingest(interview(tmp_path / "talk.vtt"))
    archive.correct("rename", at(archive, 5, video="talk")["id"], "Odo Farthing")
    assert archive.remove("talk.vtt") == "talk.vtt"
    assert archive.query(all=True) == before
    assert archive.corrections() == archive.query(said="ferry", all=True) == []
    assert sql(archive, "SELECT name FROM people WHERE name LIKE 'Odo%' OR name LIKE 'Mara%'") == []
    assert sql(archive, "PRAGMA foreign_key_check") == []
