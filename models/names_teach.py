"""Label cased text with two large name finders, for the small shipped model to learn from.

    python -m models.names_teach DATA WORK --spacy en_core_web_lg

Needs spaCy's en_core_web_lg (MIT), and PyTorch with transformers for dslim/bert-base-NER (MIT).
Writes WORK/taught.jsonl: each passage with the spans that each teacher found.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.?!])(?<!Mrs\.)(?<!Sen\.)(?<!Rep\.)(?<!Gov\.) +(?=[A-Z])")
WORD = re.compile(r"[^\W\d_]+")
LONGEST_SENTENCE = 700  # characters
BATCH = 32


def passages(data: Path) -> Iterator[tuple[str, str]]:
    with gzip.open(data / "transcripts/cnn_tonight.jsonl.gz", "rt", encoding="utf-8") as file:
        for line in file:
            yield from (("talk", turn["text"]) for turn in json.loads(line)["turns"])
    for source in ("wikinews_2019_2020", "congressional_record"):
        with gzip.open(data / f"corpus/{source}.txt.gz", "rt", encoding="utf-8") as file:
            yield from ((source, line.strip()) for line in file if len(line.split()) > 6)


def sentences(data: Path) -> list[dict[str, Any]]:
    return [
        {"source": source, "passage": number, "text": text, "spacy": [], "bert": []}
        for number, (source, passage) in enumerate(passages(data))
        for text in SENTENCE_END.split(passage)
        if len(text) <= LONGEST_SENTENCE
    ]


def with_proper_words(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Teachers are slow, and a cased sentence with no capital of its own names nobody."""
    counts = Counter(word for row in rows for word in WORD.findall(row["text"]))

    def proper(position: int, word: str) -> bool:
        if word.islower() or len(word) == 1:
            return False
        return position > 0 or counts[word.lower()] < 20 or word in ("Mark", "Bill", "Don")

    return [r for r in rows if any(proper(*pair) for pair in enumerate(WORD.findall(r["text"])))]


def ask_spacy(rows: list[dict[str, Any]], model: str) -> None:
    import spacy

    nlp = spacy.load(model, enable=["ner"])
    for row, doc in zip(rows, nlp.pipe(row["text"] for row in rows), strict=True):
        row["spacy"] = [[ent.start_char, ent.end_char, ent.label_] for ent in doc.ents]


def ask_bert(rows: list[dict[str, Any]]) -> None:
    """Keeps the probability that each word is part of a person's name."""
    import torch
    from transformers import AutoModelForTokenClassification, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("dslim/bert-base-NER")
    model = AutoModelForTokenClassification.from_pretrained("dslim/bert-base-NER").bfloat16()
    person = [index for index, label in model.config.id2label.items() if label.endswith("PER")]
    rows = sorted(rows, key=lambda row: len(row["text"]))
    for first in range(0, len(rows), BATCH):
        batch = rows[first : first + BATCH]
        pieces = tokenizer([row["text"] for row in batch], padding=True, return_tensors="pt")
        with torch.inference_mode():
            shares = model(**pieces).logits.float().softmax(-1)[..., person].sum(-1).tolist()
        for index, row in enumerate(batch):
            for word in sorted(set(pieces.word_ids(index)) - {None}):
                share = shares[index][pieces.word_to_tokens(index, word).start]
                if share > 0.05:
                    row["bert"].append([*pieces.word_to_chars(index, word), round(share, 2)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--spacy", default="en_core_web_lg")
    args = parser.parse_args()
    rows = sentences(args.data)
    asked = with_proper_words(rows)
    ask_spacy(asked, args.spacy)
    # The Record is long and formal: the second teacher reads only its sentences about people.
    ask_bert(
        [
            row
            for row in asked
            if row["source"] != "congressional_record"
            or any(label == "PERSON" for *_, label in row["spacy"])
        ]
    )
    lines = (json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    (args.work / "taught.jsonl").write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
