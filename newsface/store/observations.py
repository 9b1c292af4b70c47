"""A `Programme` into its tables, and out again exactly as it went in."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from sqlalchemy import Connection

from newsface.records import (
    Box,
    Captions,
    Cue,
    Embedding,
    Mention,
    Overlay,
    Picture,
    Programme,
    Shot,
    Signal,
    Sound,
    Track,
    VoiceTurn,
)
from newsface.store import schema
from newsface.store.database import clear, insert_all, insert_numbered, rows_of, rows_with

TABLES = (
    schema.shots,
    schema.tracks,
    schema.overlays,
    schema.voice_turns,
    schema.signals,
    schema.cues,
    schema.mentions,
    schema.embeddings,
)


def save(connection: Connection, programme_id: int, programme: Programme) -> None:
    clear(connection, programme_id, *TABLES)
    picture, sound, captions = programme.picture, programme.sound, programme.captions
    if picture:
        _save_picture(connection, programme_id, picture)
    if sound:
        _save_sound(connection, programme_id, sound)
    if captions:
        insert_numbered(connection, schema.cues, programme_id, map(vars, captions.cues))
        insert_numbered(connection, schema.mentions, programme_id, map(vars, captions.mentions))
    connection.execute(
        schema.programmes.update().where(schema.programmes.c.id == programme_id),
        {
            "duration": programme.duration,
            "frame_rate": programme.frame_rate,
            "timecode": programme.timecode,
            "notes": programme.notes,
            "cues": programme.cues_present,
            "aspect": picture and picture.aspect,
            "english": captions and captions.english,
            "captions_source": captions and captions.source,
        },
    )


def _save_picture(connection: Connection, programme_id: int, picture: Picture) -> None:
    insert_numbered(connection, schema.shots, programme_id, map(vars, picture.shots))
    tracks = (vars(track) | {"lips": _named_columns(track)} for track in picture.tracks)
    insert_numbered(connection, schema.tracks, programme_id, tracks)
    overlays = (vars(overlay) | overlay.box._asdict() for overlay in picture.overlays)
    insert_numbered(connection, schema.overlays, programme_id, overlays)
    save_embeddings(connection, programme_id, "tracks", [t.embeddings for t in picture.tracks])


def _save_sound(connection: Connection, programme_id: int, sound: Sound) -> None:
    insert_numbered(connection, schema.voice_turns, programme_id, map(vars, sound.turns))
    signals = (vars(signal) | {"name": name} for name, signal in sound.signals.items())
    insert_numbered(connection, schema.signals, programme_id, signals)
    voices = [{"voice": turn.embedding} if turn.embedding else {} for turn in sound.turns]
    save_embeddings(connection, programme_id, "voice_turns", voices)


def _named_columns(track: Track) -> np.ndarray:
    columns = np.empty(len(track.times), [(name, lip.dtype) for name, lip in track.lips.items()])
    for name, lip in track.lips.items():
        columns[name] = lip
    return columns


def save_embeddings(
    connection: Connection, programme_id: int, owner: str, owned: Sequence[Mapping[str, Embedding]]
) -> None:
    key = {"programme_id": programme_id, "owner": owner}
    connection.execute(schema.embeddings.delete().filter_by(**key))
    rows = (
        {**key, "number": number, "kind": kind, "model": embedding.model, "vector": _raw(embedding)}
        for number, embeddings in enumerate(owned)
        for kind, embedding in embeddings.items()
    )
    insert_all(connection, schema.embeddings, rows)


def _raw(embedding: Embedding) -> bytes:
    return embedding.vector.astype("<f4").tobytes()


def embedding_of(row: Any) -> Embedding:
    return Embedding(row.model, np.frombuffer(row.vector, "<f4"))


def load_embeddings(
    connection: Connection, programme_id: int, owner: str
) -> defaultdict[int, dict[str, Embedding]]:
    found: defaultdict[int, dict[str, Embedding]] = defaultdict(dict)
    for row in rows_with(connection, schema.embeddings, programme_id=programme_id, owner=owner):
        found[row.number][row.kind] = embedding_of(row)
    return found


def load(connection: Connection, programme_id: int) -> Programme:
    [row] = rows_with(connection, schema.programmes, id=programme_id)
    return Programme(
        row.duration,
        picture=_load_picture(connection, row) if "picture" in row.cues else None,
        sound=_load_sound(connection, programme_id) if "sound" in row.cues else None,
        captions=None if row.captions_source is None else _load_captions(connection, row),
        notes=tuple(row.notes),
        frame_rate=row.frame_rate,
        timecode=row.timecode,
    )


def _load_picture(connection: Connection, programme: Any) -> Picture:
    embeddings = load_embeddings(connection, programme.id, "tracks")
    shots, tracks, overlays = (
        rows_of(connection, table, programme.id)
        for table in (schema.shots, schema.tracks, schema.overlays)
    )
    return Picture(
        programme.aspect,
        shots=tuple(Shot(row.start, row.end, row.kind, row.transition) for row in shots),
        tracks=tuple(
            Track(
                row.start,
                row.end,
                row.times,
                row.boxes,
                {name: row.lips[name].copy() for name in row.lips.dtype.names or ()},
                row.thumbnail,
                embeddings[row.number],
            )
            for row in tracks
        ),
        overlays=tuple(
            Overlay(
                row.start,
                row.end,
                row.text,
                Box(row.x, row.y, row.width, row.height),
                row.confidence,
                row.moving,
            )
            for row in overlays
        ),
    )


def _load_sound(connection: Connection, programme_id: int) -> Sound:
    voices = load_embeddings(connection, programme_id, "voice_turns")
    return Sound(
        turns=tuple(
            VoiceTurn(row.start, row.end, row.voice, row.pitch, voices[row.number].get("voice"))
            for row in rows_of(connection, schema.voice_turns, programme_id)
        ),
        signals={
            row.name: Signal(row.rate, row._mapping["values"])
            for row in rows_of(connection, schema.signals, programme_id)
        },
    )


def _load_captions(connection: Connection, programme: Any) -> Captions:
    cues = rows_of(connection, schema.cues, programme.id)
    mentions = rows_of(connection, schema.mentions, programme.id)
    return Captions(
        cues=tuple(Cue(row.start, row.end, row.text, row.speaker) for row in cues),
        mentions=tuple(
            Mention(row.first, row.last, row.confidence, row.listed) for row in mentions
        ),
        english=programme.english,
        source=programme.captions_source,
    )
