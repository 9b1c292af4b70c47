"""OpenTimelineIO: the soundbites end to end, on a picture track and a sound track."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

from newsface.export.extract import Extract, Part, Who, voiced
from newsface.media.timecode import Timecode
from newsface.records import Span

COLOURS = {"confirmed": "GREEN", "machine": "ORANGE", "unnamed": "WHITE"}


def write(extracts: Iterable[Extract]) -> Iterator[str]:
    picture, sound, titles = [], [], []
    for extract in extracts:
        titles.append(extract.title)
        for soundbite, who in voiced(extract.soundbites):
            clip = _clip(extract, soundbite, who)
            gap = _node("Gap.1", name="", source_range=clip["source_range"])
            # Captions alone give clips that wait to be linked to their video.
            picture.append(clip if extract.has_picture or not extract.media else gap)
            sound.append(clip if extract.has_sound or not extract.media else gap)
    tracks = [
        _node("Track.1", name=name, kind=kind, children=items)
        for name, kind, items in (("V1", "Video", picture), ("A1", "Audio", sound))
    ]
    timeline = _node(
        "Timeline.1",
        name=f"{titles[0]} soundbites" if len(titles) == 1 else "Soundbites",
        tracks=_node("Stack.1", name="tracks", children=tracks),
    )
    yield json.dumps(timeline, ensure_ascii=False, indent=2) + "\n"


def _node(schema: str, **fields: Any) -> dict[str, Any]:
    return {"OTIO_SCHEMA": schema, **fields}


def _range(timecode: Timecode, frames: range) -> dict[str, Any]:
    start, duration = (
        _node("RationalTime.1", rate=float(timecode.rate), value=float(value))
        for value in (frames.start, len(frames))
    )
    return _node("TimeRange.1", start_time=start, duration=duration)


def _clip(extract: Extract, soundbite: Part, who: Who) -> dict[str, Any]:
    timecode = extract.timecode
    frames = timecode.frames(soundbite)
    source = _node("MissingReference.1", name=extract.video)
    if extract.media:
        source = _node(
            "ExternalReference.1",
            name=extract.video,
            target_url=extract.media.as_uri(),
            available_range=_range(timecode, timecode.frames(Span(0, extract.duration))),
        )
    marker = _node(
        "Marker.2",
        name=who.label,
        color=COLOURS[who.status],
        comment=soundbite.text,
        marked_range=_range(timecode, frames[:1]),
    )
    return _node(
        "Clip.2",
        name=who.label,
        source_range=_range(timecode, frames),
        markers=[marker],
        metadata={"newsface": {**who.facts, "text": soundbite.text, "appearance": soundbite.id}},
        media_references={"DEFAULT_MEDIA": source},
        active_media_reference_key="DEFAULT_MEDIA",
    )
