"""Make lexicon.npz.

    python -m models.lexicon_build DATA WORK --spacy en_core_web_lg

First names are from the US Social Security Administration and surnames from the 1990 US Census
(both public domain), with names of other countries from Faker (MIT). Word frequencies are
estimated from DATA/corpus and from the order of the vocabulary of spaCy's en_core_web_lg (MIT).
Whether a word names a person or a place is model-labelled, from WORK/taught.jsonl.
"""

from __future__ import annotations

import argparse
import csv
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log10
from pathlib import Path
from typing import Any

import numpy as np

from models.names_world import world_names
from newsface.captions.lexicon import STEPS, UNKNOWN_SHARE, Entry, key

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")
INNER_CAPITAL = re.compile(r"(Ma?c|D[aeiu]|L[aeo]|Van|Fitz|Ja|Jo|Ro|Te|Ke|Ta)[A-Z][a-z]{2,}")
VOCABULARY = 400_000  # beyond this rank it is mostly typing slips
CAPITAL_SLIPS = 0.3  # writers on the web leave off about this many capitals for each one kept
FEWEST_BIRTHS = 25
UNCOUNTED_NAME = 3.5  # the frequency given to a name from a list with no counts
PLACES = ("GPE", "LOC", "FAC")

Table = dict[int, dict[str, float]]


def rows(path: Path) -> Iterator[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        yield from csv.DictReader(file, delimiter="\t")


def add_names(table: Table, data: Path) -> None:
    for country in world_names():
        for share, names in ((1.0, country.women), (0.0, country.men)):
            for name in names:
                entry = table[key(name)]
                known = entry.get("female_share", share)
                entry.update(
                    first_name=UNCOUNTED_NAME, female_share=known if known == share else 0.5
                )
        for name in country.surnames:
            table[key(name)]["surname"] = UNCOUNTED_NAME
    births = [
        (row["name"], int(row["female"]), int(row["female"]) + int(row["male"]))
        for row in rows(data / "names/ssa_first_names.tsv.gz")
    ]
    everyone = sum(count for *_, count in births)
    for name, women, count in births:
        if count >= FEWEST_BIRTHS:
            entry = table[key(name)]
            entry["first_name"] = max(entry.get("first_name", 0), log10(1e9 * count / everyone))
            entry["female_share"] = women / count
    for rank, row in enumerate(rows(data / "names/census1990_surnames.tsv.gz"), 1):
        # The Census rounds rare surnames to nothing, but still lists them in order.
        share = float(row["percent"]) / 100 or 0.09 / rank
        table[key(row["surname"])]["surname"] = log10(1e9 * share)


def per_billion(rank: int) -> float:
    """Zipf's law, with the steeper tail that it has in English."""
    return 1e8 / rank / (1 + rank / 8000) ** 0.8


def add_words(table: Table, ranked: dict[str, int], data: Path) -> None:
    edited: Counter[str] = Counter()
    for path in sorted((data / "corpus").glob("*.txt.gz")):
        edited.update(WORD.findall(gzip.decompress(path.read_bytes()).decode()))
    lower: Counter[int] = Counter()
    capital: Counter[int] = Counter()
    for word, rank in ranked.items():
        counts: Any = lower if word.islower() else capital
        counts[key(word)] += per_billion(rank)
    for word_key in lower | capital:
        table[word_key]["capitalised"] = log10(1 + capital[word_key])
        table[word_key]["word"] = log10(max(1, lower[word_key] - CAPITAL_SLIPS * capital[word_key]))
    total = edited.total()
    for word, count in edited.items():
        if word.islower() and count > 1:
            entry = table[key(word)]
            entry["word"] = max(entry.get("word", 0), log10(1e9 * (count - 1) / total))


def taught_kinds(path: Path) -> dict[str, Counter[str]]:
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for line in path.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        for word in WORD.finditer(row["text"], 1):
            if word[0][0].isupper() and row["text"][word.start() - 1] in " -":
                at = word.start()
                person = any(a <= at < b and share > 0.5 for a, b, share in row["bert"])
                place = any(a <= at < b and label in PLACES for a, b, label in row["spacy"])
                kinds[word[0]]["person" if person else "place" if place else "other"] += 1
    return kinds


def add_kinds(table: Table, ranked: dict[str, int], vocab: Any, taught: Path) -> None:
    """Extend the teachers' labels to words that they never met, by way of word vectors.

    Only predictions are kept, so a taught word looks no surer than any other.
    """
    from sklearn.neural_network import MLPClassifier

    def describe(words: list[str]) -> np.ndarray:
        columns = ("first_name", "surname", "word", "capitalised")
        counts = [[table[key(word)].get(column, 0) / 4 for column in columns] for word in words]
        vectors = np.array([vocab.get_vector(word) for word in words])
        vectors *= 4 / (1e-6 + np.linalg.norm(vectors, axis=1, keepdims=True))
        return np.hstack([vectors, counts]).astype(np.float32)

    kinds = {word: seen for word, seen in taught_kinds(taught).items() if word in ranked}
    labels = [seen.most_common(1)[0][0] for seen in kinds.values()]
    model = MLPClassifier((64,), alpha=0.1, max_iter=25, random_state=0)
    model.fit(describe(list(kinds)), labels)
    words = [word for word in reversed(ranked) if not word.islower()]  # commonest form last
    for word, shares in zip(words, model.predict_proba(describe(words)), strict=True):
        by_kind = dict(zip(model.classes_, shares, strict=True))
        table[key(word)].update(person=by_kind["person"], place=by_kind["place"])


def inner_capitals(ranked: dict[str, int]) -> str:
    return " ".join(
        word
        for word, rank in ranked.items()
        if INNER_CAPITAL.fullmatch(word) and rank < ranked.get(word.capitalize(), VOCABULARY)
    )


def save(table: Table, forms: str, path: Path) -> None:
    keys = sorted(each for each, entry in table.items() if each and any(entry.values()))
    absent = {"female_share": UNKNOWN_SHARE / STEPS}
    values = [[table[k].get(name, absent.get(name, 0)) for k in keys] for name in Entry._fields]
    np.savez_compressed(
        path,
        keys=np.array(keys, np.uint32),
        values=np.round(np.array(values) * STEPS).astype(np.uint8),
        inner_capitals=np.frombuffer(forms.encode(), np.uint8),
    )


def main() -> None:
    import spacy

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--spacy", default="en_core_web_lg")
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("lexicon.npz"))
    args = parser.parse_args()
    vocab = spacy.load(args.spacy, enable=["ner"]).vocab
    listed = [vocab.strings[each] for each in vocab.vectors.key2row][:VOCABULARY]
    ranked = {word: rank for rank, word in enumerate(listed, 1) if WORD.fullmatch(word)}
    table: Table = defaultdict(dict)
    add_names(table, args.data)
    add_words(table, ranked, args.data)
    add_kinds(table, ranked, vocab, args.work / "taught.jsonl")
    save(table, inner_capitals(ranked), args.output)


if __name__ == "__main__":
    main()
