"""PBCore 2.1: one record a programme, with stories as parts and people as contributors.

The schema fixes the order of elements, and it is the order in which they are added here.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from textwrap import shorten
from xml.etree.ElementTree import Element

from newsface.captions.spelling import PARTICLES, SUFFIXES, fold
from newsface.export.extract import Chapter, Extract, Part, joined, timestamp, voiced
from newsface.export.markup import DECLARATION, add, serialised
from newsface.records import Span
from newsface.reporting import counted

NAMESPACE = "http://www.pbcore.org/PBCore/PBCoreNamespace.html"
MAKER = "newsface"
LONGEST_ABSENCE = 3.0  # seconds within one credit in a story
OPENING = 300  # characters of a story that describe it
CREDITS = {"anchor": "Anchor", "reporter": "Reporter"}


def write(extracts: Iterable[Extract]) -> Iterator[str]:
    """Several records go in a collection."""
    records = map(_record, extracts)
    first = list(islice(records, 2))
    yield DECLARATION
    if len(first) == 1:
        first[0].set("xmlns", NAMESPACE)
        yield serialised(first[0])
        return
    yield f'<pbcoreCollection xmlns="{NAMESPACE}">\n'
    yield from (serialised(record, level=1) for record in chain(first, records))
    yield "</pbcoreCollection>\n"


def filed(name: str) -> str:
    """Surname first: "van der Meer, Ilsa", "Ashgrove, Tobin, Jr."."""
    words = name.replace(",", " ").split()
    suffix = [words.pop()] if len(words) > 2 and fold(words[-1]) in SUFFIXES else []
    already_filed = name.count(",") > len(suffix)
    if already_filed or len(words) < 2 or fold(words[-1]) in SUFFIXES:
        return name
    start = len(words) - 1
    while start and fold(words[start - 1]) in {*PARTICLES, "st"} and words[start - 1] != "Y.":
        if start == 1 and not words[0].islower():
            break  # Al Drummel
        start -= 2 if words[start - 1] == "y" and start > 2 else 1
    return ", ".join(filter(None, (" ".join(words[start:]), " ".join(words[:start]), *suffix)))


def _record(extract: Extract) -> Element:
    known = extract.description
    record = Element("pbcoreDescriptionDocument")
    add(record, "pbcoreAssetType", "Program")
    if "date" in known:
        add(record, "pbcoreAssetDate", known["date"], dateType="broadcast")
    if "identifier" in known:
        add(record, "pbcoreIdentifier", known["identifier"], source="local")
    add(record, "pbcoreIdentifier", extract.content_hash, source="SHA-256")
    add(record, "pbcoreTitle", extract.title, titleType="Program" if "title" in known else "File")
    if "show" in known:
        add(record, "pbcoreTitle", known["show"], titleType="Series")
    stories = counted(len(extract.stories), "story", "stories")
    summary = f"A news programme in which {MAKER} found {stories}."
    add(record, "pbcoreDescription", summary, descriptionType="Summary", source=MAKER)
    _contributors(record, extract, joined(extract.appearances, math.inf), "first to last")
    if "channel" in known:
        publisher = add(record, "pbcorePublisher")
        add(publisher, "publisher", known["channel"])
        add(publisher, "publisherRole", "Broadcaster")
    if extract.media:
        _instantiation(add(record, "pbcoreInstantiation"), extract)
    for story in extract.stories:
        _story(record, extract, story)
    return record


def _instantiation(file: Element, extract: Extract) -> None:
    add(file, "instantiationIdentifier", extract.video, source="file name")
    if not extract.media_type.endswith("*"):
        add(file, "instantiationDigital", extract.media_type)
    add(file, "instantiationLocation", extract.media.as_uri() if extract.media else None)
    add(file, "instantiationMediaType", "Moving Image" if extract.has_picture else "Sound")
    add(file, "instantiationTimeStart", _time(extract, 0))
    add(file, "instantiationDuration", timestamp(extract.duration))


def _story(record: Element, extract: Extract, story: Chapter) -> None:
    part = add(record, "pbcorePart", **_times(extract, story))
    whole = extract.description.get("identifier", extract.stem)
    add(part, "pbcoreIdentifier", f"{whole}-story-{story.number}", source=MAKER)
    add(part, "pbcoreTitle", f"Story {story.number}", titleType="Segment", source=MAKER)
    opening = shorten(story.text, OPENING, placeholder=" …") or "No words were captioned."
    add(part, "pbcoreDescription", opening, descriptionType="Opening words", source=MAKER)
    within = (each for each in extract.appearances if each.story == story.number)
    _contributors(part, extract, joined(within, LONGEST_ABSENCE))


def _contributors(
    parent: Element, extract: Extract, parts: list[Part], time_note: str | None = None
) -> None:
    for part, who in voiced(parts):
        if not who.name:
            continue
        guess = f"machine guess, probability {who.probability}"
        credit = add(parent, "pbcoreContributor")
        add(
            credit,
            "contributor",
            filed(who.name),
            source=MAKER,
            ref=next(iter(who.authorities), None),
            annotation="confirmed" if who.status == "confirmed" else guess,
            **_times(extract, part),
            timeAnnotation=time_note,
        )
        heard = "Speaker" if part.speaking else "Shown"
        add(credit, "contributorRole", CREDITS.get(who.role or "", heard), source=MAKER)
        if who.role_line:
            add(credit, "contributorRole", who.role_line, source="on-screen text")


def _times(extract: Extract, span: Span) -> dict[str, str]:
    return {"startTime": _time(extract, span.start), "endTime": _time(extract, span.end)}


def _time(extract: Extract, seconds: float) -> str:
    return extract.timecode.at(seconds) if extract.first_timecode else timestamp(seconds)
