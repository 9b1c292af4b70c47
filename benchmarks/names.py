"""Precision, recall and F1 of exact person names, and the time that finding them takes.

    python benchmarks/names.py DATA [--errors SET]

Titles, possessives and a closing full stop are left out of every span, in the truth too.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from newsface.captions.names import find_names
from newsface.captions.reading import read_cues
from newsface.captions.spelling import TITLES, fold, strip_titles
from newsface.records import Cue

Spans = set[tuple[int, int]]
OFFICES = TITLES - {"king", "prince", "sheikh", "dean", "pope", "bishop", "major"}
SETS: dict[str, tuple[str, Callable[[str], str]]] = {
    "newshour, capitals": ("newshour", str.upper),
    "newshour, as written": ("newshour", str),
    "real_captions": ("real_captions", str),
    "worldwide_sample, capitals": ("worldwide_sample", str.upper),
}


def untitled(span: str) -> str:
    """Annotators of `newshour` took in whole titles, as in `Agriculture Secretary Ana Ruiz`."""
    words = span.split(" ")
    offices = [index for index, word in enumerate(words[:-1]) if fold(word) in OFFICES]
    return strip_titles(" ".join(words[max(offices, default=0) :]))


def programmes(path: Path, case: Callable[[str], str]) -> Iterator[tuple[list[Cue], Spans]]:
    documents = defaultdict(list)
    with gzip.open(path, "rt", encoding="utf-8") as file:
        for row in map(json.loads, file):
            documents[row["doc"]].append(row)
    for rows in documents.values():
        cues, truth, offset = [], set(), 0
        for row in rows:
            text = "".join(case(c) if len(case(c)) == 1 else c for c in row["text"])
            cues.append(Cue(len(cues), len(cues) + 1, text))
            for first, last in row["persons"]:
                span = re.sub(r"(['’]s?|\.)$", "", text[first:last], flags=re.I)
                name = untitled(span)
                start = offset + first + span.rfind(name)
                truth.add((start, start + len(name)))
            offset += len(text) + 1
        yield cues, truth


def score(path: Path, case: Callable[[str], str], show_errors: bool) -> str:
    right = found = wanted = 0
    for cues, truth in programmes(path, case):
        captions = find_names(cues)
        spans = {(mention.first, mention.last) for mention in captions.mentions}
        right, found, wanted = right + len(spans & truth), found + len(spans), wanted + len(truth)
        text = captions.text
        for first, last in sorted(spans ^ truth) if show_errors else ():
            kind = "missed" if (first, last) in truth else "extra "
            print(kind, f"{text[max(0, first - 35) : first]}[{text[first:last]}]{text[last:][:25]}")
    rates = (right / found, right / wanted, 2 * right / (found + wanted))
    return "precision {:.1%}  recall {:.1%}  F1 {:.1%}".format(*rates) + f"  of {wanted}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--errors", choices=SETS, help="list this set's errors")
    args = parser.parse_args()
    for title, (name, case) in SETS.items():
        if args.errors in (None, title):
            print(f"{title:28}", score(args.data / f"ner/{name}.jsonl.gz", case, bool(args.errors)))
    seconds = hours = 0.0
    for path in sorted((args.data / "stories").glob("*.srt")):
        started = time.process_time()
        cues = find_names(read_cues(path)).cues
        seconds, hours = seconds + time.process_time() - started, hours + cues[-1].end / 3600
    print(f"reading and finding names: {seconds / hours:.2f} CPU s an hour, once loaded")


if __name__ == "__main__":
    main()
