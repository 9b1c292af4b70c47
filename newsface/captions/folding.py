"""The form in which names and words are compared."""

from __future__ import annotations

import re
import unicodedata

# Letters that Unicode does not take apart, and marks that join rather than separate.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"}
    | dict.fromkeys("'’‘`ʻʼ", "")
)
_WORD = re.compile(r"[^\W_]+")


def fold(name: str) -> str:
    """No case, accents or punctuation: `Renée O'Neil-Díaz` is `renee oneil diaz`."""
    if not name.isascii():
        parts = unicodedata.normalize("NFKD", name.replace("´", "'"))
        name = "".join(part for part in parts if not unicodedata.combining(part))
    return " ".join(_WORD.findall(name.casefold().translate(_PLAIN)))
