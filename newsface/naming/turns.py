"""Speaker turns, as far as the captions themselves show them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from newsface.captions.transcript import Transcript
from newsface.conclusions import Turn
from newsface.records import Captions

_CHEVRONS = re.compile(r">{2,}")
_DASH = re.compile(r"(?:^|(?<=[.?!] ))[-–](?![-\d]) ?(?=\S)")  # a subtitler's >>
_CAPITALS, _SMALL = re.compile(r"[A-Z]{2,}\W+[A-Z]{2,}"), re.compile(r"[a-z]{2,}\W+[a-z]{2,}")
_WORD = re.compile(r"\w")
_SENTENCE_END = re.compile(r"""[.?!♪\])]["'”’]?$""")
_REPORTER_TAG = re.compile(r"(the )?(reporter|correspondent)$", re.I)
_ANYONE_TAG = re.compile(
    r"(unidentified|unknown|unnamed)\b\D*$|(an? )?(another )?"
    r"(man|woman|boy|girl|child|male|female|all|both|crowd|audience|caller|voice|speaker|"
    r"translator|interpreter|question|answer|q|a|(male|female|man's|woman's) \w+)$",
    re.I,
)

BREAK = 12.0  # seconds without captions that end any turn
PAUSE = 1.5  # where no turn is marked, such a pause after a sentence is taken for a new one
LONGEST_UNMARKED = 30.0  # seconds, after which the next full stop is
SPARSEST_MARKS = 300.0  # seconds a mark; captions with fewer do not mark their turns
REPORT_GAP = 90.0  # "Reporter:" after so long an absence is the next reporter


@dataclass(frozen=True)
class _Opening:
    offset: int
    label: str | None = None
    marks_story: bool = False


def caption_turns(captions: Captions | None, transcript: Transcript) -> tuple[Turn, ...]:
    """Turns with one tag share a speaker number; each untagged turn has its own."""
    if captions is None or not captions.cues:
        return ()
    openings = [*_openings(captions), _Opening(len(transcript.text))]
    turns: list[Turn] = []
    latest: dict[str, Turn] = {}
    speakers, story_start, marks_story = 0, 0, False
    for opening, following in pairwise(openings):
        words = transcript.text[opening.offset : following.offset].rstrip()
        marks_story = marks_story or opening.marks_story
        if not _WORD.search(words):
            continue
        first, last = opening.offset, opening.offset + len(words)
        start, end = transcript.time_at(first), transcript.time_at(last)
        story_start = first if marks_story else story_start
        tag = (opening.label or "").casefold()
        before = latest.get(tag)
        if before and _same_speaker(tag, before, start, story_start):
            speaker = before.speaker
        else:
            speaker, speakers = speakers, speakers + 1
        latest[tag] = Turn(start, end, first, last, speaker, opening.label, marks_story)
        turns.append(latest[tag])
        marks_story = False
    return tuple(turns)


def tags_reporter(label: str | None) -> bool:
    return bool(label and _REPORTER_TAG.match(label))


def tags_anyone(label: str | None) -> bool:
    """Whether a tag is missing, or such as MAN: or CALLER:, which many people share."""
    return not label or bool(_ANYONE_TAG.match(label))


def _same_speaker(tag: str, before: Turn, start: float, story_start: int) -> bool:
    if tags_reporter(tag):
        return before.first >= story_start and start - before.end < REPORT_GAP
    return not tags_anyone(tag)


def _changes_case(one: str, other: str) -> bool:
    """Adverts come with their own captions, often in another case and with no mark."""
    capitals, small = sorted((one, other), key=lambda text: not text.isupper())
    return bool(_CAPITALS.search(capitals) and capitals.isupper() and _SMALL.search(small))


def _openings(captions: Captions) -> Iterator[_Opening]:
    cues = captions.cues
    tagged = sum(bool(cue.speaker) for cue in cues)
    chevrons, dashes = (sum(bool(m.search(cue.text)) for cue in cues) for m in (_CHEVRONS, _DASH))
    pattern = _DASH if dashes > chevrons + tagged else _CHEVRONS
    marked = (max(chevrons, dashes) + tagged) * SPARSEST_MARKS > cues[-1].end - cues[0].start
    shouted = sum(cue.text.isupper() for cue in cues) > len(cues) / 2
    offset, opened = 0, cues[0].start
    label: str | None = None
    for before, cue in zip((None, *cues), cues, strict=False):
        marks = list(pattern.finditer(cue.text))
        if marks and marks[0].start() == 0:
            opens, marks_story = True, marks.pop(0).group().startswith(">>>")
        elif before is None:
            opens, marks_story = True, False
        else:
            pause = cue.start - before.end
            due = pause >= PAUSE or cue.start - opened >= LONGEST_UNMARKED
            overdue = cue.start - opened >= 2 * LONGEST_UNMARKED  # there may be no full stops
            guessed = overdue or (due and bool(_SENTENCE_END.search(before.text)))
            opens = cue.speaker not in (None, label) or pause >= BREAK or (guessed and not marked)
            opens = opens or (shouted and _changes_case(before.text, cue.text))
            marks_story = False
        if opens:
            label, opened = cue.speaker, cue.start
            yield _Opening(offset, label, marks_story)
        for mark in marks:
            label, opened = None, cue.start
            yield _Opening(offset + mark.start(), None, mark.group().startswith(">>>"))
        offset += len(cue.text) + 1
