"""The listings that need no archive: a file's captions, and the models."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from typing import Any

from newsface.errors import NewsfaceError
from newsface.files import writing
from newsface.reporting import Reporter
from newsface.shipped import shipped
from newsface.weights import Weights
from newsface.weights.manifest import MANIFEST


def list_cues(path: Path) -> list[dict[str, Any]]:
    """A name that runs over two cues is listed with the first."""
    from newsface.captions.names import find_names
    from newsface.captions.reading import read_cues
    from newsface.captions.spelling import proper_case

    captions = find_names(read_cues(path))
    rows: list[dict[str, Any]] = [
        {**vars(cue), "start": round(cue.start, 3), "end": round(cue.end, 3), "names": []}
        for cue in captions.cues
    ]
    ends, text = list(accumulate(len(cue.text) + 1 for cue in captions.cues)), captions.text
    for mention in captions.mentions:
        name = proper_case(text[mention.first : mention.last])
        rows[bisect_right(ends, mention.first)]["names"].append(name)
    return rows


def list_models(weights: Weights, fetch: Path | None, reporter: Reporter) -> list[dict[str, Any]]:
    if fetch:
        with writing(fetch):
            fetch.mkdir(parents=True, exist_ok=True)
    weights.retry()
    for name in MANIFEST:
        try:
            weights.prepare([name], reporter.tell)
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
