"""The listings that need no archive: a file's captions, and the models."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from typing import Any

from newsface.errors import NewsfaceError
from newsface.files import writing
from newsface.records import Cue
from newsface.reporting import Reporter
from newsface.shipped import shipped
from newsface.verbs.sources import MEDIA_SUFFIX
from newsface.weights import Weights
from newsface.weights.manifest import MANIFEST, usable


def list_cues(path: Path) -> list[dict[str, Any]]:
    """A name that runs over two cues is listed with the first."""
    from newsface.captions.names import find_names
    from newsface.captions.reading import read_cues
    from newsface.captions.spelling import proper_case

    in_video = MEDIA_SUFFIX.fullmatch(path.suffix)
    captions = find_names(_embedded_cues(path) if in_video else read_cues(path))
    rows: list[dict[str, Any]] = [
        {**vars(cue), "start": round(cue.start, 3), "end": round(cue.end, 3), "names": []}
        for cue in captions.cues
    ]
    ends, text = list(accumulate(len(cue.text) + 1 for cue in captions.cues)), captions.text
    for mention in captions.mentions:
        name = proper_case(text[mention.first : mention.last])
        rows[bisect_right(ends, mention.first)]["names"].append(name)
    return rows


def _embedded_cues(path: Path) -> tuple[Cue, ...]:
    from newsface.captions.embedded import survey_captions
    from newsface.media.opening import Recording

    _, cues = survey_captions(Recording.probe(path))
    if not cues:
        raise NewsfaceError(
            f"{path} holds no captions that newsface can read: neither CEA-608 nor a text track. "
            "Give its caption file, or ingest it with the `asr` extra to have it transcribed."
        )
    return cues


def list_models(weights: Weights, fetch: Path | None, reporter: Reporter) -> list[dict[str, Any]]:
    if fetch:
        with writing(fetch):
            fetch.mkdir(parents=True, exist_ok=True)
    weights.retry()
    for wanted in usable():
        try:
            weights.prepare([wanted.name], reporter.tell)
        except NewsfaceError as error:
            if fetch:
                raise
            reporter.tell(str(error))
    if fetch:
        with writing(fetch):
            weights.copy_to(fetch)
    outside = [
        _model(model.name, weights.find(model.name), model.makers, model.licence, str(model.source))
        | {"required": model.required, "sha256": model.sha256}
        for model in MANIFEST.values()
    ]
    own = [
        _model(path.name, path, "newsface", "Apache-2.0", "shipped")
        | {"required": True, "sha256": None}
        for path in sorted(shipped("models").iterdir())
        if path.suffix not in (".py", ".md") and not path.name.startswith(("_", "."))
    ]
    return outside + own


def _model(name: str, path: Path | None, makers: str, licence: str, source: str) -> dict[str, Any]:
    place = {"present": path is not None, "path": path and str(path)}
    return {"name": name, "makers": makers, "licence": licence, "source": source, **place}
