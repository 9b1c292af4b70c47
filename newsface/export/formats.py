"""The formats, and what each is like. Their modules load only when they are used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from newsface.export.extract import Extract


class Format(NamedTuple):
    suffix: str
    writer: str | None  # module:function; none for video, which is not text
    several: bool = False  # one file can hold several programmes
    everyone: bool = False  # with no name given, it covers the unnamed too
    captioned: bool = False  # it needs `Extract.captions`

    @property
    def write(self) -> Callable[[Iterable[Extract]], Iterator[str]]:
        return resolve_name(f"newsface.export.{self.writer}")


FORMATS = {
    "vtt": Format(".vtt", "vtt:write", everyone=True, captioned=True),
    "srt": Format(".srt", "srt:write", everyone=True, captioned=True),
    "csv": Format(".csv", "rows:write_csv", several=True),
    "jsonl": Format(".jsonl", "rows:write_jsonl", several=True),
    "pbcore": Format(".xml", "pbcore:write", several=True),
    "mmif": Format(".mmif", "mmif:write", everyone=True),
    "elan": Format(".eaf", "elan:write", everyone=True, captioned=True),
    "rttm": Format(".rttm", "rttm:write", several=True, everyone=True),
    "otio": Format(".otio", "otio:write", several=True),
    "edl": Format(".edl", "edl:write", several=True),
    "video": Format(".mp4", None),
}
