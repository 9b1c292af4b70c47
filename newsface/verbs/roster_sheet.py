"""The file given as `--names`, in the shapes that lists of people come in."""

from __future__ import annotations

import re
from pathlib import Path

from newsface.captions.lexicon import look_up
from newsface.captions.roster import Roster
from newsface.captions.spelling import SUFFIXES, fold, proper_case, strip_titles
from newsface.errors import NewsfaceError
from newsface.sheets import plain_heading, read_rows

HEADINGS = {
    "name": ("name", "names", "full name", "person", "speaker", "contributor", "surname given"),
    "given": ("given", "given name", "given names", "first", "first name", "firstname", "forename"),
    "surname": ("surname", "last", "last name", "lastname", "family name"),
}
LATEST_HEADER = 10  # rows; a title may stand above it
_ASIDE = re.compile(r"\([^)]*\)|\s[\"“][^\"”]*[\"”]|\b(?:[bd]\. ?)?\d{4}\??-?(?:\d{4})?\.?")


def read_roster(path: Path) -> Roster:
    roster = Roster(map(_as_spoken, _entries(read_rows(path))))
    if not roster:
        raise NewsfaceError(
            f"{path} lists no full names. Give it a column headed name, "
            'with entries such as Ilsa Drummel or "Drummel, Ilsa".'
        )
    return roster


def _entries(rows: list[list[str]]) -> list[str]:
    for number, cells in enumerate(rows[:LATEST_HEADER]):
        headings = list(map(plain_heading, cells))
        at = {key: headings.index(h) for key in HEADINGS for h in HEADINGS[key] if h in headings}
        body = rows[number + 1 :]
        if "surname" in at and len(at) > 1:
            wanted = at["surname"], at.get("given", at.get("name", 0))
        elif "name" in at and len(cells) == 1:  # its commas need no quotes
            return [", ".join(row) for row in body]
        elif "name" in at:
            wanted = at["name"], -1
        else:
            continue
        return [", ".join(cell for n in wanted for cell in row[n : n + 1]) for row in body]
    return [", ".join(row[:2]) if _is_inverted(row) else row[0] for row in rows]


def _is_inverted(row: list[str]) -> bool:
    """Whether a row with no header is a surname and a given name, not a name and its role."""
    if len(row) < 2 or "," in row[0] or not row[1]:
        return False
    given = look_up(row[1].split()[0])
    return " " not in row[0] or given.first_name > given.word


def _as_spoken(entry: str) -> str:
    """`Drummel, Ilsa M., Jr., 1961-` is Ilsa Drummel."""
    parts = [part.strip() for part in _ASIDE.sub("", entry).split(",")]
    parts = [part for part in parts if part and fold(part) not in SUFFIXES]
    words = " ".join(parts[1::-1] if _is_inverted(parts) else parts[:1])
    kept = [word for word in strip_titles(words).split() if fold(word) not in SUFFIXES]
    return proper_case(" ".join(w for n, w in enumerate(kept) if n == 0 or len(fold(w)) > 1))
