"""The captions inside a recording: CEA-608 in the picture or beside it, and text tracks.

They are taken from the packets, so none is lost with the frames that the picture's pass skips.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

import av

from newsface.captions.cards import Card, UnreadableCaptions
from newsface.captions.cleaning import clean
from newsface.captions.embedded_608 import (
    caption_data,
    in_ancillary_data,
    pairs_of,
    without_padding,
)
from newsface.captions.embedded_choice import best_track
from newsface.captions.line21 import decode_field
from newsface.captions.markup import plain_lines
from newsface.captions.reading import LARGEST_FILE
from newsface.errors import NewsfaceError
from newsface.media.clock import SKEW
from newsface.media.opening import Recording, packets
from newsface.records import Cue

PAIR_SECONDS = 1001 / 30000
CARRIERS = {"h264", "hevc", "av1", "mpeg2video", "mpeg1video"}
UNORDERED = {"avi", "mpeg", "h264", "hevc"}  # these do not time every frame of H.264 or HEVC
PLAIN_TRACKS = {"subrip", "srt", "webvtt", "text"}  # a packet is a cue's payload


class _Piece(NamedTuple):
    packet: int
    stamp: float
    lasts: float
    content: bytes


def survey_captions(recording: Recording) -> tuple[Recording, tuple[Cue, ...]]:
    """The recording, surveyed, and the cues of its best track, from one read through."""
    collector = _Collector(recording)
    recording = recording.surveyed(collector.see)
    return recording, clean(best_track(collector.tracks(recording)))


class _Collector:
    def __init__(self, recording: Recording) -> None:
        self._path = recording.path
        self._kinds: dict[int, str | None] = {}
        self._pieces: dict[int, list[_Piece]] = defaultdict(list)
        self._stamps: dict[int, float] = defaultdict(float)
        self._size = 0

    def see(self, number: int, packet: av.Packet) -> None:
        index = packet.stream_index
        if index not in self._kinds:
            self._kinds[index] = _kind_of(packet.stream)
        if (kind := self._kinds[index]) is None:
            return
        tick = float(packet.time_base or 0)
        # A frame's second field has no timestamp, and the last before a splice may be wrong.
        if packet.pts is not None and abs(packet.pts - (packet.dts or packet.pts)) * tick <= SKEW:
            self._stamps[index] = packet.pts * tick
        if content := _content(kind, packet):
            lasts = (packet.duration or 0) * tick
            self._pieces[index].append(_Piece(number, self._stamps[index], lasts, content))
            self._size += len(content)
            if self._size > LARGEST_FILE:
                raise NewsfaceError(
                    f"{self._path} holds more captions than the limit of {LARGEST_FILE >> 20} MB. "
                    "Give a caption file with it, or take its caption tracks out."
                )

    def tracks(self, recording: Recording) -> Iterator[list[Card]]:
        assert recording.timeline is not None
        for index, pieces in self._pieces.items():
            if self._kinds[index] == "unordered":
                pieces = list(_by_decoding(recording, index))
            times = (recording.timeline.time_of(piece.stamp, piece.packet) for piece in pieces)
            timed = [
                (max(0.0, time), piece)
                for time, piece in zip(times, pieces, strict=True)
                if time is not None
            ]
            timed.sort(key=lambda each: each[0])  # pictures are not stored in the order shown
            if self._kinds[index] == "ttml":
                yield list(_ttml_cards(piece for _, piece in timed))
            elif self._kinds[index] in ("plain", "styled"):
                yield [_card(time, piece) for time, piece in timed]
            else:
                for field in (0, 1):
                    yield from decode_field(
                        pair
                        for time, piece in timed
                        for pair in pairs_of(piece.content, field, time, PAIR_SECONDS)
                    )


def _kind_of(stream: Any) -> str | None:
    codec = stream.codec_context.codec.canonical_name if stream.codec_context else None
    if stream.type == "video":
        if codec not in CARRIERS or codec.startswith("mpeg"):
            return "mpeg2" if codec in CARRIERS else None
        unordered = stream.codec_context.has_b_frames and stream.container.format.name in UNORDERED
        return "unordered" if unordered else "a53"
    if stream.type == "subtitle":
        if codec is None or codec == "eia_608":
            return codec or "ttml"  # FFmpeg has no decoder for that
        return (
            "plain" if codec in PLAIN_TRACKS else "styled" if codec in ("ass", "mov_text") else None
        )
    return "ancillary" if stream.type == "data" and stream.name == "smpte_436m_anc" else None


def _content(kind: str, packet: av.Packet) -> bytes:
    if kind in ("a53", "mpeg2", "unordered"):
        return caption_data(bytes(packet), kind == "mpeg2")
    if kind == "eia_608":
        return without_padding(bytes(packet))
    if kind == "ancillary":
        return in_ancillary_data(bytes(packet))
    if kind == "styled":
        with suppress(av.FFmpegError):
            return b"\n".join(each.dialogue for each in packet.decode())
        return b""
    return bytes(packet) if kind == "plain" or b"ttml" in bytes(packet)[:500] else b""


def _by_decoding(recording: Recording, index: int) -> Iterator[_Piece]:
    """Where only the decoder knows the order of the frames."""
    with recording.open() as container:
        stream: Any = container.streams[index]
        stream.codec_context.options |= {"skip_loop_filter": "all"}
        step = 1 / float(stream.guessed_rate or 25)
        stamp, counted = recording.origin - step, container.format.name == "avi"
        every = chain(packets(container, list(container.streams)), [None])
        for number, packet in enumerate(every):
            if packet is None or packet.stream_index == index:
                with suppress(av.FFmpegError):
                    for frame in stream.decode(packet):
                        tick = (packet and packet.dts) if counted else frame.pts
                        stamp = stamp + step if tick is None else float(tick * stream.time_base)
                        data = bytes(frame.side_data.get("A53_CC") or b"")
                        yield _Piece(number, stamp, 0, without_padding(data))


def _text(piece: _Piece) -> str:
    try:
        return piece.content.decode()
    except UnicodeDecodeError:
        return piece.content.decode("cp1252", "replace")


def _card(time: float, piece: _Piece) -> Card:
    return Card(round(time, 3), round(time + piece.lasts, 3), plain_lines(_text(piece)))


def _ttml_cards(pieces: Iterable[_Piece]) -> Iterator[Card]:
    """Each sample is a document that counts from the start of the track."""
    from newsface.captions.ttml import read_cards

    for piece in pieces:
        with suppress(UnreadableCaptions):
            yield from read_cards(_text(piece))
