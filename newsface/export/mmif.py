"""MMIF, as CLAMS pipelines exchange it: time frames for stories, speech and faces."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from typing import Any
from urllib.parse import unquote

from newsface.export.extract import Extract, Who, milliseconds, voiced
from newsface.records import Span

SPECIFICATION = "http://mmif.clams.ai/1.2.0"
VIDEO, AUDIO, TEXT, TIME_FRAME, ALIGNMENT = (
    f"http://clams.ai/vocabulary/type/{name}"
    for name in (
        "VideoDocument/v2",
        "AudioDocument/v2",
        "TextDocument/v2",
        "TimeFrame/v6",
        "Alignment/v1",
    )
)
PREFIXES = {TEXT: "td", TIME_FRAME: "tf", ALIGNMENT: "al"}
LABELS = ["story", "speech", "face"]
DOCUMENT, VIEW = "d1", "v_0"


class _Annotations(list[dict[str, Any]]):
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()

    def add(self, kind: str, **properties: Any) -> str:
        self.counts[kind] += 1
        key = f"{VIEW}:{PREFIXES[kind]}_{self.counts[kind]}"
        self.append({"@type": kind, "properties": {"id": key, **properties}})
        return key

    def frame(self, span: Span, label: str, who: Who | None = None, **properties: Any) -> str:
        start, end = milliseconds(span.start), milliseconds(span.end)
        facts = {"speaker": who.called, **who.facts} if who else {}
        return self.add(TIME_FRAME, start=start, end=end, label=label, **facts, **properties)


def write(extracts: Iterable[Extract]) -> Iterator[str]:
    (extract,) = extracts
    found = _Annotations()
    for story in extract.stories:
        found.frame(story, "story", number=story.number)
    for soundbite, who in voiced(extract.soundbites):
        frame = found.frame(soundbite, "speech", who)
        if soundbite.text:
            words = found.add(TEXT, text={"@value": soundbite.text})
            found.add(ALIGNMENT, source=frame, target=words)
    for part, who in voiced(extract.appearances):
        if part.box:
            found.frame(part, "face", who, speaking=part.speaking, box=part.box, appearance=part.id)
    shared = {TIME_FRAME: {"document": DOCUMENT, "timeUnit": "milliseconds", "labelset": LABELS}}
    metadata = {
        "timestamp": extract.ingested,
        "app": f"urn:newsface:{version('newsface')}",
        "contains": {kind: shared.get(kind, {}) for kind in found.counts},
    }
    whole = {
        "metadata": {"mmif": SPECIFICATION},
        "documents": [_document(extract)],
        "views": [{"id": VIEW, "metadata": metadata, "annotations": found}],
    }
    yield json.dumps(whole, ensure_ascii=False, indent=2) + "\n"


def _document(extract: Extract) -> dict[str, Any]:
    if not extract.media:
        text = {"@value": " ".join(story.text for story in extract.stories)}
        return {"@type": TEXT, "properties": {"id": DOCUMENT, "text": text}}
    location = unquote(extract.media.as_uri())  # mmif-python opens the path as it is written
    where = {"id": DOCUMENT, "mime": extract.media_type, "location": location}
    return {"@type": VIDEO if extract.has_picture else AUDIO, "properties": where}
