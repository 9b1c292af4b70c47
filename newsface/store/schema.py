"""The tables as they are today. Each change to them needs a migration."""

from __future__ import annotations

from io import BytesIO
from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    column,
    table,
)

metadata = MetaData()


class Array(TypeDecorator):
    """A NumPy array in the .npy format."""

    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Any) -> bytes:
        import numpy as np

        np.save(buffer := BytesIO(), value, allow_pickle=False)
        return buffer.getvalue()

    def process_result_value(self, value: Any, dialect: Any) -> Any:
        import numpy as np

        return np.load(BytesIO(value), allow_pickle=False)


def _required(kind: Any, *names: str) -> list[Column]:
    return [Column(name, kind, nullable=False) for name in names]


def _optional(kind: Any, *names: str) -> list[Column]:
    return [Column(name, kind) for name in names]


def _id() -> Column:
    return Column("id", Integer, primary_key=True)


def _programme(name: str = "programme_id", **options: Any) -> Column:
    return Column(name, ForeignKey("programmes.id", ondelete="CASCADE"), nullable=False, **options)


def _numbered(name: str, *columns: Column | Index) -> Table:
    """Rows that belong to one programme, counted from zero within it."""
    key = _programme(primary_key=True), Column("number", Integer, primary_key=True)
    return Table(name, metadata, *key, *columns)


def _span() -> list[Column]:
    return _required(Float, "start", "end")


BOX = ("x", "y", "width", "height")
SECONDS = ("on_screen", "speaking_on_camera", "speaking_off_camera")
DESCRIPTION = ("identifier", "title", "channel", "show", "date")

programmes = Table(
    "programmes",
    metadata,
    _id(),
    Column("content_hash", Text, nullable=False, unique=True),
    Column("video", Text, nullable=False, index=True),  # the file's name
    Column("media_path", Text, index=True),
    Column("captions_hash", Text, index=True),
    *_optional(Text, "media_stamp", "captions_path"),  # the stamp is size and time of change
    *_optional(Text, *DESCRIPTION),
    *_required(Text, "ingested", "pipeline"),
    *_required(JSON, "settings"),
    *_optional(JSON, "cues", "notes", "withheld"),  # the last: where forgotten people spoke
    Column("duration", Float),
    *_optional(Float, "news_seconds", "aspect"),  # the first leaves adverts out
    *_optional(Text, "frame_rate", "timecode", "captions_source"),
    Column("english", Boolean),
    Column("analysis_version", Integer),
    Index("ix_programmes_date", "date", "id", "channel", "show", "duration", "news_seconds"),
    sqlite_autoincrement=True,
)

# Observations: what was perceived.
shots = _numbered("shots", *_span(), *_required(Text, "kind", "transition"))
tracks = _numbered(
    "tracks",
    *_span(),
    *_required(LargeBinary, "thumbnail"),
    *_required(Array, "times", "boxes", "lips"),
)
overlays = _numbered(
    "overlays",
    *_span(),
    *_required(Text, "text"),
    *_required(Float, *BOX, "confidence"),
    *_required(Boolean, "moving"),
)
voice_turns = _numbered(
    "voice_turns", *_span(), *_required(Integer, "voice"), Column("pitch", Float)
)
signals = _numbered(
    "signals", *_required(Text, "name"), *_required(Float, "rate"), *_required(Array, "values")
)
cues = _numbered("cues", *_span(), *_required(Text, "text"), Column("speaker", Text))
mentions = _numbered(
    "mentions",
    *_required(Integer, "first", "last"),
    *_required(Float, "confidence"),
    *_required(Boolean, "listed"),
)
embeddings = Table(
    "embeddings",
    metadata,
    _programme(primary_key=True),
    Column("owner", Text, primary_key=True),  # the table whose row it describes
    Column("number", Integer, primary_key=True),
    Column("kind", Text, primary_key=True),
    *_required(Text, "model"),
    *_required(LargeBinary, "vector"),  # little-endian 32-bit floats
)

# Conclusions: rebuilt from the observations.
stories = Table(
    "stories",
    metadata,
    _id(),
    _programme(index=True),
    *_required(Integer, "number"),  # from one
    *_span(),
    *_required(Text, "text"),
)
adverts = _numbered("adverts", *_span())
soundbites = Table("soundbites", metadata, _id(), _programme(index=True), *_required(Text, "text"))
appearances = Table(
    "appearances",
    metadata,
    _id(),
    _programme(),
    *_required(Integer, "number", "speaker", "bag", "verdict"),
    Column("story_id", Integer, index=True),  # none in an advert
    Column("soundbite_id", Integer, index=True),
    Column("track", Integer),
    *_span(),
    *_required(Boolean, "speaking"),
    *_optional(Float, *BOX),
    *_optional(Text, "role"),
    *_required(Text, "text"),
    Index("ix_appearances_verdict", "programme_id", "verdict"),
    sqlite_autoincrement=True,  # an id that a user noted never comes to mean another face
)
features = _numbered("features", *_required(JSON, "candidates"))  # numbered as appearances are
banners = _numbered(
    "banners",
    *_span(),
    *_required(Integer, "track"),
    *_required(Text, "name", "shown"),
    Column("role_line", Text),
    *_required(Float, "confidence"),
)
bags = _numbered(
    "bags",
    *_required(Boolean, "bannered"),
    *_required(JSON, "appearances", "rivals", "candidates"),
)
rankings = _numbered(  # the model's answer for each bag, before links and corrections
    "rankings", *_required(Boolean, "accepted"), *_required(JSON, "guesses")
)
links = _numbered(  # numbered as bags are
    "links",
    _programme("source_programme", index=True),
    *_required(Integer, "source_bag"),
    *_required(Float, "probability"),
)

# Names: what users see.
spellings = Table("spellings", metadata, _id(), Column("name", Text, nullable=False, unique=True))
spelling_words = Table(
    "spelling_words",
    metadata,
    Column("word", Text, primary_key=True),  # without case or accents
    Column(
        "spelling_id", ForeignKey("spellings.id", ondelete="CASCADE"), primary_key=True, index=True
    ),
)
people = Table(
    "people",
    metadata,
    _id(),
    Column("name", Text, nullable=False, index=True),
    # Seconds seen or heard, which triggers on `verdicts` keep up.
    Column("airtime", Float, nullable=False, server_default="0", index=True),
    Column("merged_into", ForeignKey("people.id", ondelete="SET NULL"), index=True),
    sqlite_autoincrement=True,
)
known_as = Table(
    "known_as",
    metadata,
    Column("spelling_id", ForeignKey("spellings.id", ondelete="CASCADE"), primary_key=True),
    Column("scope", Text, primary_key=True),  # for a lone name, its programme's hash; else empty
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), nullable=False, index=True),
)
verdicts = _numbered(
    "verdicts",
    Column("person_id", ForeignKey("people.id")),
    *_optional(Text, "name", "role", "role_line", "shown"),
    *_required(Boolean, "confirmed", "reviewed", "linked"),
    *_required(Float, *SECONDS),
    Column("priority", Float, index=True),  # in the review queue; none where there is no question
    Index("ix_verdicts_person", "person_id", "programme_id", *SECONDS),
)
guesses = Table(
    "guesses",
    metadata,
    _programme(primary_key=True),
    Column("verdict", Integer, primary_key=True),
    Column("rank", Integer, primary_key=True),
    Column("spelling_id", ForeignKey("spellings.id"), nullable=False),
    *_required(Float, "probability"),
    *_required(JSON, "evidence"),
    Index("ix_guesses_spelling", "spelling_id", "probability", "programme_id", "verdict"),
)

# What people entered. It points at content and time, so that it outlives all of the above.
corrections = Table(
    "corrections",
    metadata,
    _id(),
    *_required(Text, "made", "kind"),
    Column("undone", Text),
    Column("content_hash", Text, index=True),
    *_required(JSON, "places"),
    Column("value", Text),
    Column("person_id", ForeignKey("people.id", ondelete="CASCADE"), index=True),
    Column("other_id", ForeignKey("people.id", ondelete="CASCADE"), index=True),
    sqlite_autoincrement=True,
)
anonymity_labels = Table(
    "anonymity_labels",
    metadata,
    _id(),
    Column("content_hash", Text, nullable=False, index=True),
    *_required(JSON, "place"),
    *_required(Boolean, "named"),
    *_required(Text, "made"),
)
models = Table(
    "models",
    metadata,
    _id(),
    *_required(Text, "made", "bags", "method", "summary", "content"),
    *_required(Boolean, "in_use"),
    sqlite_autoincrement=True,
)
forgotten = Table(
    "forgotten", metadata, Column("digest", Text, primary_key=True), *_required(Text, "salt")
)

# Full-text indexes, which the migrations make and triggers keep up.
SEARCHED = ("appearances", "soundbites", "stories")
searches = {name: table(f"{name}_search", column("rowid"), column("text")) for name in SEARCHED}

VIEWS = {
    "face_names": """
        SELECT appearances.id AS face, programmes.video, spellings.name, guesses.rank,
               guesses.probability, appearances.start, appearances."end",
               guesses.rank = 1 AND verdicts.name IS NOT NULL AS accepted,
               guesses.rank = 1 AND verdicts.confirmed AS confirmed,
               appearances.speaking, appearances.x IS NOT NULL AS on_screen
        FROM appearances
        JOIN programmes ON programmes.id = appearances.programme_id
        JOIN verdicts ON verdicts.programme_id = appearances.programme_id
                     AND verdicts.number = appearances.verdict
        JOIN guesses ON guesses.programme_id = appearances.programme_id
                    AND guesses.verdict = appearances.verdict
        JOIN spellings ON spellings.id = guesses.spelling_id
    """
}
