"""Lifting speaker labels, such as `Reporter:` and `ILSA DRUMMEL:`, out of the words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from newsface.captions.cards import Card, Line
from newsface.captions.folding import fold
from newsface.captions.lexicon import look_up
from newsface.captions.titles import strip_titles

REGULAR = 3  # times that any short phrase must open a sentence before it counts as a label
COMMON_WORD = 5.3  # no label of a person holds an ordinary word as frequent as this

_WORDS = r"[^\W\d_][\w'’.-]*(?: [\w#][\w'’.-]*){0,4}"
_LABEL = re.compile(
    rf"(?P<mark>>{{2,}} ?|^- ?|^|(?<=[\w]{{2}}[.?!]) ?)(?:"
    rf"(?P<label>{_WORDS})(?P<aside> ?\([^()]{{1,30}}\)|, [^:.?!]{{2,60}})? ?:(?![\d/]) ?|"
    rf"[\[(] ?(?P<bracketed>{_WORDS}) ?[\])]:? ?)"
)
_ROLE = re.compile(
    r"((the|an?|another|unidentified|unknown|male|female|second) )*"
    r"(reporter|correspondent|anchor|host|announcer|narrator|translator|interpreter|interviewer|"
    r"moderator|caller|dispatcher|operator|man|woman|boy|girl|child|speaker|voice ?over|a?vo|"
    r"question|q|a|male|female)( \d+)?"
)
_GROUP = re.compile("all|both|crowd|audience")
_HEADING = re.compile(r"(\w+ )?(note|news|update|breaking|live|quote|warning|sfx|this|one|\d+)")
_SENTENCE_END = re.compile(r"""[.?!♪\])-]["'”’]?$""")


def lift_labels(cards: Sequence[Card]) -> list[Card]:
    """A label goes to the rest of its card; one with no words after it, to the next card."""
    lines = [line.text for card in cards for line in card.lines]
    ends = [True, *(bool(_SENTENCE_END.search(line)) for line in lines)]
    uses = Counter(
        fold(match["label"])
        for line, after_stop in zip(lines, ends, strict=False)
        for match in _candidates(line)
        if match["label"] and (after_stop or match.end("mark"))
    )
    after_stops = iter(ends)
    lifted, waiting, mark = [], None, ""
    for card in cards:
        speaker, kept = waiting, []
        for line, after_stop in zip(card.lines, after_stops, strict=False):
            for label, text in (
                [(None, line.text)] if line.speaker else _parts(line, after_stop, uses)
            ):
                speaker = label or (None if text.startswith(">>") else speaker)
                if label and not text.strip(">- "):
                    waiting, mark = label, text.strip()
                elif text:
                    kept.append(Line(f"{mark} {text}".strip(), line.speaker or speaker))
                    waiting, mark = None, ""
        if kept:
            lifted.append(replace(card, lines=tuple(kept)))
    return lifted


def _candidates(text: str) -> list[re.Match[str]]:
    return list(_LABEL.finditer(text)) if re.search(r"[:\[(]", text) else []


def _parts(line: Line, after_stop: bool, uses: Counter[str]) -> Iterator[tuple[str | None, str]]:
    label, mark, position = None, "", 0
    for match in _candidates(line.text):
        if _is_label(match, after_stop or match.end("mark") > 0, uses):
            yield label, (mark + line.text[position : match.start()]).strip()
            label = match["bracketed"] or match["label"] + (match["aside"] or "")
            mark, position = f"{match['mark'].strip()} ", match.end()
    yield label, (mark + line.text[position:]).strip()


def _is_label(match: re.Match[str], opens_sentence: bool, uses: Counter[str]) -> bool:
    if match["bracketed"]:
        label = match["bracketed"]
        return bool(_ROLE.fullmatch(fold(label))) or (label.istitle() and _is_name(label, False))
    label, aside = match["label"], match["aside"] or ""
    if aside.startswith(",") and not (label.isupper() and " " in label and not aside.isupper()):
        return False  # only `ILSA DRUMMEL, Mayor of Dunmore:` is safe to read so
    if _ROLE.fullmatch(fold(label)):
        return opens_sentence or uses[fold(label)] > 0 or label[0].isupper() != label.isupper()
    if _HEADING.fullmatch(fold(label)) or label[0].islower() != match.string.islower():
        return False
    if uses[fold(label)] >= REGULAR and label.count(" ") < 3:
        return True
    if _GROUP.fullmatch(fold(label)):
        return opens_sentence
    rest = match.string[match.end() :]
    stands_out = ">" in match["mark"] or (label.isupper() and rest != rest.upper())
    return (opens_sentence or stands_out) and _is_name(label, stands_out)


def _is_name(label: str, stands_out: bool) -> bool:
    words = [word for word in fold(strip_titles(label)).split() if len(word) > 1]
    entries = [look_up(word) for word in words]
    named = [max(entry.first_name, entry.surname) > entry.word for entry in entries]
    if not entries or any(
        e.word > COMMON_WORD and not n for e, n in zip(entries, named, strict=True)
    ):
        return False
    if stands_out or strip_titles(label) != label:
        return all(n or not e.word for e, n in zip(entries, named, strict=True)) or named[0]
    first = entries[0]
    return first.first_name > first.word and (len(entries) > 1 or first.place < 0.5)
