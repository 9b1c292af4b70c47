"""A CMX 3600 edit decision list: the soundbites end to end."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from textwrap import shorten

from newsface.errors import NewsfaceError
from newsface.export.extract import Extract, voiced
from newsface.media.timecode import Timecode

REEL = "AX"  # a source that is found by its clip name
LONGEST_TITLE, LONGEST_QUOTE = 70, 160
RECORD_START = "01:00:00;00"


def write(extracts: Iterable[Extract]) -> Iterator[str]:
    return (f"{line}\r\n" for line in _lines([each for each in extracts if each.soundbites]))


def _lines(extracts: list[Extract]) -> Iterator[str]:
    record = _record_timecode(extracts)
    yield f"TITLE: {(extracts[0].title if len(extracts) == 1 else 'Soundbites')[:LONGEST_TITLE]}"
    yield _mode(counting := record)
    position, event = record.first, 0
    for extract in extracts:
        source = extract.timecode if extract.frame_rate else replace(record, first=0)
        channels = {(True, False): "V", (False, True): "AA"}.get(
            (extract.has_picture, extract.has_sound), "AA/V"
        )
        for soundbite, who in voiced(extract.soundbites):
            yield ""
            if source.drop != counting.drop:
                yield _mode(counting := source)
            frames, event = source.frames(soundbite), event + 1
            taken = f"{source.label(frames.start)} {source.label(frames.stop)}"
            placed = f"{record.label(position)} {record.label(position + len(frames))}"
            position += len(frames)
            yield f"{event:03}  {REEL:<8} {channels:<5} C        {taken} {placed}"
            yield f"* FROM CLIP NAME: {extract.video}"
            yield f"* COMMENT: {who.label}"
            if soundbite.text:
                yield f"* COMMENT: {shorten(soundbite.text, LONGEST_QUOTE, placeholder=' ...')}"


def _record_timecode(extracts: list[Extract]) -> Timecode:
    filmed = [extract for extract in extracts if extract.frame_rate]
    lead = filmed[0].timecode if filmed else Timecode()
    for other in filmed:
        if other.timecode.rate != lead.rate:
            raise NewsfaceError(
                f"An EDL has one frame rate, but {filmed[0].video} has {float(lead.rate):.5g} and "
                f"{other.video} has {float(other.timecode.rate):.5g}. "
                "Give --output a folder for one list each, or use --format otio."
            )
    return Timecode.of(
        RECORD_START if lead.drop else RECORD_START.replace(";", ":"), str(lead.rate)
    )


def _mode(timecode: Timecode) -> str:
    return "FCM: DROP FRAME" if timecode.drop else "FCM: NON-DROP FRAME"
