"""Words as the name model sees them, in training and in use."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from newsface.captions.folding import fold
from newsface.captions.lexicon import look_up
from newsface.captions.titles import TITLES

if TYPE_CHECKING:
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

TURN = ">>"
TAGS = ("OTHER", "PROPER", "NAME-FIRST", "NAME-REST")  # PROPER: a place, a firm, a title
TOKEN = re.compile(
    r">{2,}|-{2,}|['’`](?:s|ll|d|re|ve|m)\b|\d+|"
    r"[^\W\d_]+(?:['’`](?!(?:s|ll|d|re|ve|m)\b)[^\W\d_]+)*|\S",
    re.I,
)
_PLAIN = {"’": "'", "“": '"', "”": '"', "—": "--", "–": "--", "!": "."}
VECTOR_WIDTH = 16


def as_seen(token: str, cased: bool) -> str:
    """Text with no case of its own is read as capitals, whichever way it came."""
    if token.startswith(TURN):
        return TURN
    if token.isdecimal():
        return "0" * min(len(token), 4)
    token = _PLAIN.get(token) or re.sub("[’`]", "'", token)
    return token if cased else token.upper()


def make_docs(vocab: Vocab, passages: Sequence[Sequence[str]]) -> list[Doc]:
    """Also sets the vocabulary's word vectors, which are the lexicon's entries for these words."""
    from spacy.tokens import Doc
    from spacy.vectors import Vectors

    docs = [Doc(vocab, words=list(words)) for words in passages]
    words = sorted({word for passage in passages for word in passage})
    keys = [vocab.strings.add(word) for word in words]
    # Given the vocabulary's strings, spaCy would go through every word it has ever seen.
    vocab.vectors = Vectors(data=_describe(words), keys=keys)
    return docs


def _describe(words: Iterable[str]) -> np.ndarray:
    rows = []
    for word in words:
        letters = word[0].isalpha()
        first, surname, ordinary, capitalised, person, place, _ = look_up(word if letters else "")
        proper = 1 / (1 + 10 ** (ordinary - capitalised)) if capitalised else 0.0
        rows.append(
            (
                *(frequency / 4 for frequency in (first, surname, ordinary, capitalised)),
                *(frequency > 0 for frequency in (first, surname, ordinary, capitalised)),
                *(person, place, proper, proper * person, proper * place),
                letters and fold(word) in TITLES,
                letters,
                min(len(word), 12) / 8,
            )
        )
    return np.array(rows, np.float32).reshape(-1, VECTOR_WIDTH)
