"""Find each outside model, or get it, verify it and cache it."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
import uuid
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from newsface.errors import NewsfaceError
from newsface.files import stamp, writing
from newsface.weights.manifest import MANIFEST, OutsideModel


def cache_folder() -> Path:
    return Path(os.environ.get("NEWSFACE_CACHE") or user_cache_path("newsface"))


def _cache() -> Path:
    return cache_folder() / "models"


def _cached(model: OutsideModel) -> Path:
    return _cache() / f"{model.sha256[:12]}-{model.file_name}"


def _given_up(model: OutsideModel) -> Path:
    """One mark for a whole release, so that each of its files is not asked for in turn."""
    first = next(each for each in MANIFEST.values() if each.source == model.source)
    return _cached(first).with_suffix(".unavailable")


def derived(name: str, sources: Collection[Path], make: Callable[[Path], None]) -> Path:
    """A cached folder that `make` fills from these files: once, and whole or not at all."""
    stamps = " ".join(f"{path.resolve()} {stamp(path)}" for path in sources)
    folder = _cache() / f"{hashlib.sha256(os.fsencode(stamps)).hexdigest()[:12]}-{name}"
    if not any(folder.glob("*")):
        with writing(folder):
            folder.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(".part", dir=folder.parent) as scratch:
                (made := Path(scratch, name)).mkdir()
                make(made)
                with suppress(OSError):  # another process was quicker
                    made.rename(folder)
    return folder


@dataclass(frozen=True)
class Weights:
    """The user's own folder comes first, and is taken on trust: it may hold other models."""

    folder: str | Path | None = None

    def find(self, name: str) -> Path | None:
        """Where the model is now. Fetches nothing."""
        model = MANIFEST[name]
        places = [_cached(model)]
        if folder := self.folder or os.environ.get("NEWSFACE_MODELS"):
            if not Path(folder).is_dir():
                raise NewsfaceError(
                    f"The models folder {folder} does not exist. "
                    f"Mend the path, or fill it with `newsface models --fetch {folder}`."
                )
            names = (model.file_name, Path(model.member).name)
            places = [Path(folder) / file_name for file_name in names] + places
        return next((path for path in places if path.is_file()), None)

    def path(self, name: str) -> Path:
        return self.find(name) or _download(MANIFEST[name])

    def optional(self, name: str) -> Path | None:
        """Like `path`, but a model that could not be had is not asked for again."""
        if self.find(name) is None and _given_up(MANIFEST[name]).exists():
            return None
        try:
            return self.path(name)
        except NewsfaceError:
            _write(_given_up(MANIFEST[name]), b"")
            return None

    def prepare(self, names: Collection[str], tell: Callable[[str], None]) -> None:
        """Get these models ahead of the work that needs them."""
        for model in (MANIFEST[name] for name in names):
            if self.find(model.name) or (not model.required and _given_up(model).exists()):
                continue
            tell(f"Getting the {model.name} model from {model.source}.")
            if model.required:
                self.path(model.name)
            elif self.optional(model.name) is None:
                tell(
                    f"The {model.name} model cannot be had, so {model.without}. "
                    "newsface will not ask for it again until you run `newsface models`."
                )

    def retry(self) -> None:
        for model in MANIFEST.values():
            _given_up(model).unlink(missing_ok=True)

    def copy_to(self, folder: Path) -> None:
        """Fill a folder for a machine that is offline."""
        folder.mkdir(parents=True, exist_ok=True)
        for model in MANIFEST.values():
            source, target = self.find(model.name), folder / model.file_name
            if source and not (target.exists() and target.samefile(source)):
                shutil.copyfile(source, target)


def _download(wanted: OutsideModel) -> Path:
    """Cache every model of the wanted one's release, so that it is downloaded once."""
    models = [model for model in MANIFEST.values() if model.source == wanted.source]
    try:
        contents = wanted.source.read([model.member for model in models])
        for model, content in zip(models, contents, strict=True):
            if hashlib.sha256(content).hexdigest() != model.sha256:
                raise OSError(f"{model.member} does not have the expected SHA-256")
            _write(_cached(model), content)
    except OSError as error:
        raise NewsfaceError(
            f"Cannot get the {wanted.name} model from {wanted.source}: {error}. "
            "Check the network; or run `newsface models --fetch DIR` on a machine that is "
            "online, copy DIR here and pass `--models DIR`."
        ) from error
    return _cached(wanted)


def _write(path: Path, content: bytes) -> None:
    """Whole or not at all, even with other processes getting the same model."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{uuid.uuid4().hex}.part")
    partial.write_bytes(content)
    partial.replace(path)
