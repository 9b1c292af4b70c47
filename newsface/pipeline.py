"""A recipe's settings, read from TOML and checked."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any

from newsface.errors import NewsfaceError
from newsface.shipped import shipped


def _rate(default: float, least: float, most: float) -> Any:
    return field(default=default, metadata={"range": (least, most)})


def _choice(*choices: str) -> Any:
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True)
class PictureSettings:
    faces_per_second: float = _rate(3.0, 0.5, 30)
    lips_per_second: float = _rate(10.0, 1, 60)
    text_per_second: float = _rate(2.0, 0, 10)
    small_faces: bool = True
    identity: bool = True
    deblock: bool = False
    b_frames: bool = True


@dataclass(frozen=True)
class SoundSettings:
    voices_per_second: float = _rate(2.0, 0.25, 10)
    transcribe: bool = True


@dataclass(frozen=True)
class NamingSettings:
    bags: str = _choice("speaker", "face")
    candidates: str = _choice("both", "captions", "banners")
    caption_lag: bool = True
    link_programmes: bool = True


_SECTIONS = {"picture": PictureSettings, "sound": SoundSettings, "naming": NamingSettings}


@dataclass(frozen=True)
class Pipeline:
    name: str = field(default="default", compare=False)
    picture: PictureSettings = PictureSettings()
    sound: SoundSettings = SoundSettings()
    naming: NamingSettings = NamingSettings()

    @classmethod
    def load(cls, recipe: str | Path) -> Pipeline:
        """Read a shipped recipe by name, or a TOML file."""
        recipes = {path.stem: path for path in shipped("pipelines").glob("*.toml")}
        path = recipes.get(str(recipe), Path(recipe))
        try:
            return cls.from_dict(path.stem, tomllib.loads(path.read_text("utf-8-sig")))
        except OSError as error:
            raise NewsfaceError(
                f"Cannot read the pipeline {recipe}: {error.strerror}. "
                f"Give a TOML file, or one of: {', '.join(sorted(recipes))}."
            ) from error
        except ValueError as error:
            raise NewsfaceError(f"The pipeline {recipe} needs mending: {error}.") from error

    @classmethod
    def from_dict(cls, name: str, settings: Mapping[str, Any]) -> Pipeline:
        return cls(name, **{title: _section(title, values) for title, values in settings.items()})

    def to_dict(self) -> dict[str, Any]:
        return {title: asdict(getattr(self, title)) for title in _SECTIONS}


def _section(title: str, values: Any) -> Any:
    if title not in _SECTIONS or not isinstance(values, dict):
        raise ValueError(f"{title} is not a section; the sections are {', '.join(_SECTIONS)}")
    known = {setting.name: setting for setting in fields(_SECTIONS[title])}
    for key, value in values.items():
        if key not in known:
            raise ValueError(f"[{title}] has no setting {key}; it has {', '.join(known)}")
        if expected := _unmet(known[key].metadata, value):
            raise ValueError(f"{title}.{key} is {value!r}, but must be {expected}")
    return _SECTIONS[title](**values)


def _unmet(rule: Mapping[str, Any], value: Any) -> str | None:
    if "range" in rule:
        least, most = rule["range"]
        fits = type(value) in (int, float) and least <= value <= most
        return None if fits else f"a number from {least} to {most}"
    if "choices" in rule:
        return None if value in rule["choices"] else f"one of {', '.join(rule['choices'])}"
    return None if isinstance(value, bool) else "true or false"
