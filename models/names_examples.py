"""Passages to train the name model on, and the ways in which they are varied."""

from __future__ import annotations

import gzip
import json
import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from pathlib import Path
from string import ascii_lowercase
from typing import Any, NamedTuple

from models.lexicon_build import PLACES, rows
from models.names_world import world_names
from newsface.captions.lexicon import look_up
from newsface.captions.tokens import TAGS, TOKEN, TURN, as_seen
from newsface.captions.titles import TITLES

OTHER, PROPER, FIRST, REST = range(len(TAGS))
UNSURE = -1  # the teachers disagree, so nothing is learned from this word
PLACE = -2  # PROPER, and may be swapped for another place
ANNOTATED = ("uner_ewt_train", "uner_ewt_devtest", "uner_pud", "gum_open", "wikigold", "wnut17")
PASSAGE = 40  # tokens, at least

SWAPPED_NAMES = 0.55
SWAPPED_PLACES = 0.35
SLIPS = 0.012  # share of words mistyped
CASED = 0.22
UNPUNCTUATED = 0.08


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


class Pool:
    """Words to draw from, each by its weight."""

    def __init__(self, weights: dict[str, float]):
        self.words, self.bounds = list(weights), list(accumulate(weights.values()))

    def draw(self, rng: random.Random) -> str:
        return rng.choices(self.words, cum_weights=self.bounds)[0]


class Varier:
    """Gives a passage other names and places, typing slips, and the case that captions have."""

    def __init__(self, data: Path, examples: list[Passage], rng: random.Random):
        self.rng = rng
        self.countries = list(world_names())
        births = rows(data / "names/ssa_first_names.tsv.gz")
        census = rows(data / "names/census1990_surnames.tsv.gz")
        self.first_names = Pool(
            {row["name"]: (int(row["female"]) + int(row["male"])) ** 0.75 for row in births}
        )
        self.surnames = Pool(
            {row["surname"].title(): rank**-0.75 for rank, row in enumerate(census, 1)}
        )
        places = Counter(word.text for each in examples for word in each if word.tag == PLACE)
        self.places = Pool({place: count**0.25 for place, count in places.items()})

    def vary(self, passage: Passage) -> Passage:
        rng = self.rng
        words: Passage = []
        for is_name, run in groupby(passage, lambda word: word.tag in (FIRST, REST)):
            if is_name:
                name = list(run)
                words += self._other_name(name) if rng.random() < SWAPPED_NAMES else name
            else:
                words += map(self._other_word, run)
        if rng.random() < UNPUNCTUATED:
            words = [word for word in words if word.text not in (*'.,?!:;"', "--", TURN)] or words
            cased = False
        else:
            cased = rng.random() < CASED
        return [Word(as_seen(word.text, cased), word.tag) for word in words]

    def _other_word(self, word: Word) -> Word:
        if word.tag == PLACE:
            swap = self.rng.random() < SWAPPED_PLACES
            text = self.places.draw(self.rng) if swap else word.text
            return Word(self._slip(text) if self.rng.random() < 0.08 else text, PROPER)
        if len(word.text) > 3 and self.rng.random() < SLIPS * (1 + 2 * (word.tag == PROPER)):
            return Word(self._slip(word.text), word.tag)
        return word

    def _other_name(self, name: Passage) -> Passage:
        rng = self.rng
        if rng.random() < 0.3:
            country = rng.choice(self.countries)
            first, last = rng.choice(country.first_names), rng.choice(country.surnames)
        else:
            first, last = self.first_names.draw(rng), self.surnames.draw(rng)
        if rng.random() < 0.12:
            last = self._slip(last)
        if rng.random() < 0.04:
            first = self._slip(first)
        if len(name) == 1:
            entry = look_up(name[0].text)
            text = first if entry.first_name > entry.surname else last
        else:
            forms = (
                f"{first} {last}",
                f"{first} {last}-{self.surnames.draw(rng)}",
                f"{first} {self.first_names.draw(rng)} {last}",
                f"{first} {self.surnames.draw(rng)} {last}",
                f"{first} {first[-1].upper()}. {last}",
                f"{first[0]}.{last[-1].upper()}. {last}",
                f"{first} {rng.choice(('de', 'van', 'de la', 'van der', 'bin', 'von'))} {last}",
                f"{first} {rng.choice(('al', 'el'))}-{last}",
            )
            text = rng.choices(forms, (86, 3, 2, 2, 2, 1, 2, 2))[0]
        return [Word(t, REST if i else FIRST) for i, t in enumerate(TOKEN.findall(text))]

    def _slip(self, word: str) -> str:
        if len(word) < 4 or not word.isalpha():
            return word
        at = self.rng.randrange(1, len(word))
        letter = self.rng.choice(ascii_lowercase + "aeiou" * 3)
        return word[:at] + self.rng.choice((letter, "", letter + word[at])) + word[at + 1 :]
