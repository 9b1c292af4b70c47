"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _required(kind: type, *names: str) -> list[sa.Column]:
    return [sa.Column(name, kind(), nullable=False) for name in names]


def _optional(kind: type, *names: str) -> list[sa.Column]:
    return [sa.Column(name, kind()) for name in names]


def upgrade() -> None:
    op.create_table(
        "anonymity_labels",
        *_required(sa.Integer, "id"),
        *_required(sa.Text, "content_hash"),
        *_required(sa.JSON, "place"),
        *_required(sa.Boolean, "named"),
        *_required(sa.Text, "made"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_anonymity_labels_content_hash", "anonymity_labels", ["content_hash"])
    op.create_table(
        "forgotten", *_required(sa.Text, "digest", "salt"), sa.PrimaryKeyConstraint("digest")
    )
    op.create_table(
        "models",
        *_required(sa.Integer, "id"),
        *_required(sa.Text, "made", "bags", "method", "summary", "content"),
        *_required(sa.Boolean, "in_use"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "people",
        *_required(sa.Integer, "id"),
        *_required(sa.Text, "name"),
        sa.Column("airtime", sa.Float(), server_default="0", nullable=False),
        *_optional(sa.Integer, "merged_into"),
        sa.ForeignKeyConstraint(["merged_into"], ["people.id"], ondelete="SET NULL"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_people_airtime", "people", ["airtime"])
    op.create_index("ix_people_merged_into", "people", ["merged_into"])
    op.create_index("ix_people_name", "people", ["name"])
    op.create_table(
        "programmes",
        *_required(sa.Integer, "id"),
        *_required(sa.Text, "content_hash", "video"),
        *_optional(
            sa.Text,
            "media_path",
            "captions_hash",
            "media_stamp",
            "captions_path",
            "identifier",
            "title",
            "channel",
            "show",
            "date",
        ),
        *_required(sa.Text, "ingested", "pipeline"),
        *_required(sa.JSON, "settings"),
        *_optional(sa.JSON, "cues", "notes", "withheld"),
        *_optional(sa.Float, "duration", "news_seconds", "aspect"),
        *_optional(sa.Text, "frame_rate", "timecode", "captions_source"),
        *_optional(sa.Boolean, "english"),
        *_optional(sa.Integer, "analysis_version"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("content_hash"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_programmes_captions_hash", "programmes", ["captions_hash"])
    op.create_index("ix_programmes_media_path", "programmes", ["media_path"])
    op.create_index(
        "ix_programmes_date",
        "programmes",
        ["date", "id", "channel", "show", "duration", "news_seconds"],
    )
    op.create_index("ix_programmes_video", "programmes", ["video"])
    op.create_table(
        "spellings",
        *_required(sa.Integer, "id"),
        *_required(sa.Text, "name"),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("name"),
    )
    op.create_table(
        "adverts",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Float, "start", "end"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "appearances",
        *_required(sa.Integer, "id", "programme_id", "number", "speaker", "bag", "verdict"),
        *_optional(sa.Integer, "story_id", "soundbite_id", "track"),
        *_required(sa.Float, "start", "end"),
        *_required(sa.Boolean, "speaking"),
        *_optional(sa.Float, "x", "y", "width", "height"),
        *_optional(sa.Text, "role"),
        *_required(sa.Text, "text"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_appearances_soundbite_id", "appearances", ["soundbite_id"])
    op.create_index("ix_appearances_story_id", "appearances", ["story_id"])
    op.create_index("ix_appearances_verdict", "appearances", ["programme_id", "verdict"])
    op.create_table(
        "bags",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Boolean, "bannered"),
        *_required(sa.JSON, "appearances", "rivals", "candidates"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "banners",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Float, "start", "end"),
        *_required(sa.Integer, "track"),
        *_required(sa.Text, "name", "shown"),
        *_optional(sa.Text, "role_line"),
        *_required(sa.Float, "confidence"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "corrections",
        *_required(sa.Integer, "id"),
        *_required(sa.Text, "made", "kind"),
        *_optional(sa.Text, "undone", "content_hash"),
        *_required(sa.JSON, "places"),
        *_optional(sa.Text, "value"),
        *_optional(sa.Integer, "person_id", "other_id"),
        sa.ForeignKeyConstraint(["other_id"], ["people.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_corrections_content_hash", "corrections", ["content_hash"])
    op.create_index("ix_corrections_other_id", "corrections", ["other_id"])
    op.create_index("ix_corrections_person_id", "corrections", ["person_id"])
    op.create_table(
        "cues",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Float, "start", "end"),
        *_required(sa.Text, "text"),
        *_optional(sa.Text, "speaker"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "embeddings",
        *_required(sa.Integer, "programme_id"),
        *_required(sa.Text, "owner"),
        *_required(sa.Integer, "number"),
        *_required(sa.Text, "kind", "model"),
        *_required(sa.LargeBinary, "vector"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "owner", "number", "kind"),
    )
    op.create_table(
        "features",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.JSON, "candidates"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "guesses",
        *_required(sa.Integer, "programme_id", "verdict", "rank", "spelling_id"),
        *_required(sa.Float, "probability"),
        *_required(sa.JSON, "evidence"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(
            ["spelling_id"],
            ["spellings.id"],
        ),
        sa.PrimaryKeyConstraint("programme_id", "verdict", "rank"),
    )
    op.create_index(
        "ix_guesses_spelling", "guesses", ["spelling_id", "probability", "programme_id", "verdict"]
    )
    op.create_table(
        "known_as",
        *_required(sa.Integer, "spelling_id"),
        *_required(sa.Text, "scope"),
        *_required(sa.Integer, "person_id"),
        sa.ForeignKeyConstraint(["person_id"], ["people.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["spelling_id"], ["spellings.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("spelling_id", "scope"),
    )
    op.create_index("ix_known_as_person_id", "known_as", ["person_id"])
    op.create_table(
        "links",
        *_required(sa.Integer, "programme_id", "number", "source_programme", "source_bag"),
        *_required(sa.Float, "probability"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["source_programme"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_index("ix_links_source_programme", "links", ["source_programme"])
    op.create_table(
        "mentions",
        *_required(sa.Integer, "programme_id", "number", "first", "last"),
        *_required(sa.Float, "confidence"),
        *_required(sa.Boolean, "listed"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "overlays",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Float, "start", "end"),
        *_required(sa.Text, "text"),
        *_required(sa.Float, "x", "y", "width", "height", "confidence"),
        *_required(sa.Boolean, "moving"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "rankings",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Boolean, "accepted"),
        *_required(sa.JSON, "guesses"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "shots",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Float, "start", "end"),
        *_required(sa.Text, "kind", "transition"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "signals",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Text, "name"),
        *_required(sa.Float, "rate"),
        *_required(sa.LargeBinary, "values"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "soundbites",
        *_required(sa.Integer, "id", "programme_id"),
        *_required(sa.Text, "text"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_soundbites_programme_id", "soundbites", ["programme_id"])
    op.create_table(
        "spelling_words",
        *_required(sa.Text, "word"),
        *_required(sa.Integer, "spelling_id"),
        sa.ForeignKeyConstraint(["spelling_id"], ["spellings.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("word", "spelling_id"),
    )
    op.create_index("ix_spelling_words_spelling_id", "spelling_words", ["spelling_id"])
    op.create_table(
        "stories",
        *_required(sa.Integer, "id", "programme_id", "number"),
        *_required(sa.Float, "start", "end"),
        *_required(sa.Text, "text"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("ix_stories_programme_id", "stories", ["programme_id"])
    op.create_table(
        "tracks",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Float, "start", "end"),
        *_required(sa.LargeBinary, "thumbnail", "times", "boxes", "lips"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_table(
        "verdicts",
        *_required(sa.Integer, "programme_id", "number"),
        *_optional(sa.Integer, "person_id"),
        *_optional(sa.Text, "name", "role", "role_line", "shown"),
        *_required(sa.Boolean, "confirmed", "reviewed", "linked"),
        *_required(sa.Float, "on_screen", "speaking_on_camera", "speaking_off_camera"),
        *_optional(sa.Float, "priority"),
        sa.ForeignKeyConstraint(
            ["person_id"],
            ["people.id"],
        ),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    op.create_index(
        "ix_verdicts_person",
        "verdicts",
        ["person_id", "programme_id", "on_screen", "speaking_on_camera", "speaking_off_camera"],
    )
    op.create_index("ix_verdicts_priority", "verdicts", ["priority"])
    op.create_table(
        "voice_turns",
        *_required(sa.Integer, "programme_id", "number"),
        *_required(sa.Float, "start", "end"),
        *_required(sa.Integer, "voice"),
        *_optional(sa.Float, "pitch"),
        sa.ForeignKeyConstraint(["programme_id"], ["programmes.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("programme_id", "number"),
    )
    for table in ("appearances", "soundbites", "stories"):
        _index_text(table)
    for event, row, sign in (("insert", "new", "+"), ("delete", "old", "-")):
        seconds = f"round({row}.on_screen + {row}.speaking_off_camera, 2)"
        op.execute(
            f"CREATE TRIGGER airtime_{event} AFTER {event} ON verdicts BEGIN UPDATE people "
            f"SET airtime = round(airtime {sign} {seconds}, 2) WHERE id = {row}.person_id; END"
        )


def _index_text(table: str) -> None:
    """The text of a row never changes, so inserts and deletes are all that the index follows."""
    index = f"{table}_search"
    op.execute(
        f"CREATE VIRTUAL TABLE {index} USING fts5(text, content={table}, content_rowid=id, "
        "tokenize='porter unicode61 remove_diacritics 2')"
    )
    op.execute(
        f"CREATE TRIGGER {index}_insert AFTER INSERT ON {table} BEGIN "
        f"INSERT INTO {index}(rowid, text) VALUES (new.id, new.text); END"
    )
    op.execute(
        f"CREATE TRIGGER {index}_delete AFTER DELETE ON {table} BEGIN "
        f"INSERT INTO {index}({index}, rowid, text) VALUES ('delete', old.id, old.text); END"
    )
