"""Names from many countries, in Latin letters, out of Faker's lists (MIT)."""

from __future__ import annotations

import pkgutil
import unicodedata
from collections.abc import Iterator
from importlib import import_module
from typing import NamedTuple


class Country(NamedTuple):
    women: list[str]
    men: list[str]
    first_names: list[str]
    surnames: list[str]


def world_names() -> Iterator[Country]:
    from faker.providers import person

    for locale in pkgutil.iter_modules(person.__path__):
        provider = import_module(f"{person.__name__}.{locale.name}").Provider
        country = Country(
            women=_latin(provider, "first_names_female", "first_romanized_names_female"),
            men=_latin(provider, "first_names_male", "first_romanized_names_male"),
            first_names=_latin(provider, "first_names", "first_romanized_names"),
            surnames=_latin(provider, "last_names", "last_romanized_names"),
        )
        if len(country.first_names) > 10 and len(country.surnames) > 10:
            yield country


def _latin(provider: type, *lists: str) -> list[str]:
    held = (getattr(provider, name, ()) for name in lists)
    names = {name for each in held if not isinstance(each, property) for name in each}
    return sorted(
        name
        for name in names
        if len(name) > 1 and unicodedata.name(name[0]).startswith("LATIN") and "." not in name
    )
