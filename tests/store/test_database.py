import dataclasses
import shutil
import sqlite3
from collections.abc import Mapping

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from scripts import at, dump, sql

from newsface import Archive, NewsfaceError
from newsface.media.opening import Recording
from newsface.perceive import perceive
from newsface.pipeline import Pipeline
from newsface.store import database, observations, schema, upgrading
from newsface.weights import Weights

NEXT_MIGRATION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "{head}"


def upgrade():
    with op.batch_alter_table("programmes", recreate="always") as table:
        table.add_column(sa.Column("shelf", sa.Text))
    {then}
"""


def test_the_migrations_make_the_schema(archive):
    with archive.database.reading() as connection:
        differences = compare_metadata(MigrationContext.configure(connection), schema.metadata)
    assert [each for each in differences if "_search" not in each[1].name] == []
    scripts = ScriptDirectory(str(upgrading.MIGRATIONS)).walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == database.REVISIONS


def plain(value):
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, tuple):
        return list(map(plain, value))
    return value.astype("f8").tobytes() if isinstance(value, np.ndarray) else value


def test_observations_come_back_as_they_were_perceived(archive, sample):
    perceived = perceive(Recording.probe(sample[0]), sample[1], Pipeline(), Weights())
    with archive.database.reading() as connection:
        assert plain(observations.load(connection, 1)) == plain(perceived)


def test_a_newer_archive_is_refused_untouched(archive, sample):
    sql(archive, "UPDATE alembic_version SET version_num = '9999'")
    before = archive.database.path.read_bytes()
    for verb in (Archive.query, Archive.label, Archive.train, lambda each: each.ingest(*sample)):
        with pytest.raises(NewsfaceError, match="newer release"):
            verb(Archive(archive.database.path))
    assert archive.database.path.read_bytes() == before


def test_other_files_are_refused_untouched(tmp_path, sample):
    (tmp_path / "notes.db").write_text("Remember to buy tapes.\n" * 9)
    sqlite3.connect(tmp_path / "other.db").execute("CREATE TABLE tapes (id)").connection.close()
    for path in (tmp_path / "notes.db", tmp_path / "other.db"):
        before = path.read_bytes()
        with pytest.raises(NewsfaceError, match="not a newsface archive"):
            Archive(path).ingest(*sample)
        assert path.read_bytes() == before


def test_reading_makes_no_archive(empty):
    with pytest.raises(NewsfaceError, match="no archive at"):
        empty.query()
    assert not empty.database.path.exists()


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    def install(then="pass"):
        folder = shutil.copytree(upgrading.MIGRATIONS, tmp_path / "migrations")
        script = NEXT_MIGRATION.format(head=database.REVISIONS[-1], then=then)
        (folder / "versions/next.py").write_text(script)
        monkeypatch.setattr(upgrading, "MIGRATIONS", folder)
        monkeypatch.setattr(database, "REVISIONS", (*database.REVISIONS, "next"))

    return install


def test_an_upgrade_keeps_every_row_and_a_backup(archive, next_release):
    archive.correct("rename", at(archive, 28)["id"], "Odo Farthing")
    rows, before = archive.query(all=True), dump(archive)
    next_release()
    upgraded = Archive(archive.database.path)
    assert upgraded.query(all=True) == rows
    assert sql(upgraded, "SELECT shelf FROM programmes") == [(None,)]
    assert sql(upgraded, "SELECT count(*) > 0 FROM face_names") == [(1,)]
    [backup] = upgrading.backups(upgraded.database)
    assert dump(Archive(backup)) == before


def test_a_failed_upgrade_changes_nothing(archive, next_release):
    before = dump(archive)
    next_release(then="raise RuntimeError")
    with pytest.raises(RuntimeError):
        Archive(archive.database.path).query()
    assert dump(archive) == before
