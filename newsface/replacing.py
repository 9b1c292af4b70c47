"""Writing a file whole or not at all."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from newsface.files import writing


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to fill, which takes the place of `path` once that has gone well."""
    with writing(path):
        if path.exists() and not path.is_file():
            yield path  # a pipe or a device cannot be replaced
            return
        target = Path(os.path.realpath(path))
        draft = target.with_name(f".newsface-{uuid4().hex}.part")
        try:
            draft.touch()
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
