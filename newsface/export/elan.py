"""ELAN's annotation format, EAF 3.0: for each speaker a tier of words and one of time on screen."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import NamedTuple
from xml.etree.ElementTree import Element

from newsface.export.extract import Extract, Who, joined, milliseconds, voiced
from newsface.export.markup import DECLARATION, INSTANCE, add, serialised
from newsface.records import Span

SCHEMA = "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"
KINDS = ("story", "speech", "face")


class _Tier(NamedTuple):
    name: str
    kind: str
    participant: str | None = None
    annotator: str = "machine"


def write(extracts: Iterable[Extract]) -> Iterator[str]:
    (extract,) = extracts
    version = {"FORMAT": "3.0", "VERSION": "3.0"}
    schema = {"xmlns:xsi": INSTANCE, "xsi:noNamespaceSchemaLocation": SCHEMA}
    root = Element(
        "ANNOTATION_DOCUMENT", version | schema, AUTHOR="newsface", DATE=extract.ingested
    )
    header = add(root, "HEADER", TIME_UNITS="milliseconds")
    if extract.media:
        address = extract.media.as_uri()
        add(header, "MEDIA_DESCRIPTOR", MEDIA_URL=address, MIME_TYPE=extract.media_type)
    tiers = {tier: list(_apart(notes)) for tier, notes in _tiers(extract).items()}
    times = sorted(
        (time, tier.name, index, side)
        for tier, notes in tiers.items()
        for index, note in enumerate(notes)
        for side, time in enumerate(note[:2])
    )
    slots, order = {}, add(root, "TIME_ORDER")
    for number, (time, *place) in enumerate(times, 1):
        slots[tuple(place)] = f"ts{number}"
        add(order, "TIME_SLOT", TIME_SLOT_ID=f"ts{number}", TIME_VALUE=str(time))
    add(header, "PROPERTY", str(len(times) // 2), NAME="lastUsedAnnotationId")
    ids = count(1)
    for tier, notes in tiers.items():
        people = {"PARTICIPANT": tier.participant, "ANNOTATOR": tier.annotator}
        element = add(root, "TIER", TIER_ID=tier.name, LINGUISTIC_TYPE_REF=tier.kind, **people)
        for index, (*_, text) in enumerate(notes):
            aligned = add(
                add(element, "ANNOTATION"),
                "ALIGNABLE_ANNOTATION",
                ANNOTATION_ID=f"a{next(ids)}",
                TIME_SLOT_REF1=slots[tier.name, index, 0],
                TIME_SLOT_REF2=slots[tier.name, index, 1],
            )
            add(aligned, "ANNOTATION_VALUE", text)
    for kind in KINDS:
        add(root, "LINGUISTIC_TYPE", LINGUISTIC_TYPE_ID=kind, TIME_ALIGNABLE="true")
    yield DECLARATION + serialised(root)


def _tiers(extract: Extract) -> dict[_Tier, list[tuple[Span, str]]]:
    def tier_of(who: Who, kind: str, ending: str = "") -> _Tier:
        annotator = "confirmed" if who.status == "confirmed" else "machine"
        return _Tier(who.label + ending, kind, who.called, annotator)

    tiers: dict[_Tier, list[tuple[Span, str]]] = defaultdict(list)
    for story in extract.stories:
        tiers[_Tier("[stories]", "story")].append((story, f"Story {story.number}"))
    for caption in extract.captions:
        tier = tier_of(caption.who, "speech") if caption.who else _Tier("[other words]", "speech")
        tiers[tier].append((caption, caption.text))
    for seen, who in voiced(joined(part for part in extract.appearances if part.box)):
        tiers[tier_of(who, "face", " [on screen]")].append((seen, who.role_line or who.called))
    return tiers


def _apart(notes: list[tuple[Span, str]]) -> Iterator[tuple[int, int, str]]:
    """Annotations on one tier may neither overlap nor last no time."""
    end = 0
    for span, text in sorted(notes, key=lambda note: note[0].start):
        start = max(end, milliseconds(span.start))
        end = max(start + 1, milliseconds(span.end))
        yield start, end, text
