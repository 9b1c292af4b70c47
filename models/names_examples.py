"""Passages to train the name model on, each word with its tag."""

from __future__ import annotations

import gzip
import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from models.lexicon_build import PLACES
from newsface.captions.lexicon import look_up
from newsface.captions.titles import TITLES
from newsface.captions.tokens import TAGS, TOKEN, TURN

OTHER, PROPER, FIRST, REST = range(len(TAGS))
UNSURE = -1  # the teachers disagree, so nothing is learned from this word
PLACE = -2  # PROPER, and may be swapped for another place
ANNOTATED = ("uner_ewt_train", "uner_ewt_devtest", "uner_pud", "gum_open", "wikigold", "wnut17")
PASSAGE = 40  # tokens, at least


class Word(NamedTuple):
    text: str
    tag: int


Passage = list[Word]


def passages(data: Path, work: Path) -> list[Passage]:
    with (work / "taught.jsonl").open(encoding="utf-8") as file:
        taught = [json.loads(line) for line in file]
    sentences: list[Passage] = []
    for (source, _), group in groupby(taught, lambda row: (row["source"], row["passage"])):
        turn = [Word(TURN, OTHER)] if source == "talk" else []
        for row in group:
            sentences.append(turn + _taught(row))
            turn = []
    for name in ANNOTATED:
        with gzip.open(data / f"ner/{name}.jsonl.gz", "rt", encoding="utf-8") as file:
            annotated = map(json.loads, file)
            sentences += (_annotated(row) for row in annotated if not _is_markup(row["text"]))
    return list(_joined(sentences))


def _is_markup(text: str) -> bool:
    return any(sign in text for sign in ("@", "http", "#", "<", "_"))


def _joined(sentences: Iterable[Passage]) -> Iterator[Passage]:
    passage: Passage = []
    for sentence in sentences:
        passage += sentence
        if len(passage) >= PASSAGE:
            yield passage
            passage = []


def _annotated(row: dict[str, Any]) -> Passage:
    tokens = list(TOKEN.finditer(row["text"]))
    spans = row["persons"]
    votes = [float(any(a <= token.start() < b for a, b in spans)) for token in tokens]
    return _tagged(tokens, votes, {start for start, _ in spans}, [])


def _taught(row: dict[str, Any]) -> Passage:
    tokens = list(TOKEN.finditer(row["text"]))
    people = [span for span in row["spacy"] if span[2] == "PERSON"]
    votes = []
    for token in tokens:
        bert = max((p for a, b, p in row["bert"] if a <= token.start() < b), default=0.0)
        spacy = any(a <= token.start() < b for a, b, _ in people)
        if token[0][0].isupper() and len(token[0]) > 1:
            votes.append(0.5 * bert + 0.25 * spacy + 0.25 * look_up(token[0]).person)
        else:
            votes.append(0.0 if token[0][0] in "'’," else 0.7 * bert + 0.3 * spacy)
    places = [span for span in row["spacy"] if span[2] in PLACES]
    return _tagged(tokens, votes, set(), places)


def _tagged(tokens: list[Any], votes: list[float], starts: set[int], places: list[Any]) -> Passage:
    words: Passage = []
    for index, (token, vote) in enumerate(zip(tokens, votes, strict=True)):
        text = token[0]
        inside = bool(words) and words[-1].tag in (FIRST, REST) and token.start() not in starts
        leads_on = index + 1 < len(votes) and votes[index + 1] > 0.6
        joins = text == "-" or (text == "." and inside and len(words[-1].text) == 1)
        if inside and leads_on and joins:
            tag = REST
        elif not text[0].isalpha():
            tag = OTHER
        elif text.lower() in TITLES and leads_on and not inside and text not in ("Dean", "Major"):
            tag = PROPER
        elif vote > 0.6:
            tag = REST if inside else FIRST
        elif vote > 0.36:
            tag = UNSURE
        elif any((a, b) == token.span() for a, b, _ in places):
            tag = PLACE
        else:
            opens = not words or words[-1].text in '.?!":'
            entry = look_up(text)
            proper = entry.capitalised > entry.word if opens else len(text) > 1
            tag = PROPER if text[0].isupper() and proper else OTHER
        words.append(Word(text, tag))
    return words
