"""How common a word is as a first name, a surname and an ordinary word.

Every frequency is a base-10 logarithm of a count per billion, and 0 for a word never met:
about 7 for the commonest names and words, 5 for familiar ones, under 3 for rare ones.
"""

from __future__ import annotations

from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple
from zlib import crc32

from newsface.captions.folding import fold
from newsface.shipped import shipped

if TYPE_CHECKING:
    from numpy.typing import NDArray

STEPS = 10  # values are stored as bytes, in tenths
UNKNOWN_SHARE = 255


class Entry(NamedTuple):
    first_name: float = 0.0  # per billion people
    surname: float = 0.0
    word: float = 0.0  # per billion words, written in lower case
    capitalised: float = 0.0  # per billion words, written with a capital
    person: float = 0.0  # of its uses with a capital, the share that name a person
    place: float = 0.0  # and the share that name a place
    female_share: float | None = None


@lru_cache(maxsize=1 << 16)
def look_up(word: str) -> Entry:
    """Case, accents and punctuation make no difference."""
    table = _table()
    wanted = table["keys"].dtype.type(key(word))
    row = min(int(table["keys"].searchsorted(wanted)), len(table["keys"]) - 1)
    if table["keys"][row] != wanted:
        return Entry()
    *values, female = table["values"][:, row].tolist()
    share = None if female == UNKNOWN_SHARE else female / STEPS
    return Entry._make([*(value / STEPS for value in values), share])


def female_share(first_name: str) -> float | None:
    """Of those who bear this first name, the share who are women; None where it is unknown."""
    first, *_ = fold(first_name).split() or [""]
    return look_up(first).female_share


def inner_capitals(word: str) -> str | None:
    """The usual form of a name with a capital inside it, such as DeSantis or MacNeil."""
    return _inner_capitals().get(word.lower())


def key(word: str) -> int:
    return crc32(fold(word).replace(" ", "").encode())


@cache
def _table() -> dict[str, NDArray[Any]]:
    import numpy as np

    with np.load(shipped("models", "lexicon.npz")) as stored:
        return dict(stored)


@cache
def _inner_capitals() -> dict[str, str]:
    return {form.lower(): form for form in _table()["inner_capitals"].tobytes().decode().split()}
