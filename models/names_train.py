"""Train models/names, a spaCy tagger that finds people's names in text of any case.

    python -m models.names_teach DATA WORK
    python -m models.lexicon_build DATA WORK
    python -m models.names_train DATA WORK

Its word vectors are entries of lexicon.npz, so train it again whenever that changes.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.training import Example
from thinc.api import Adam, NumpyOps, set_current_ops, set_dropout_rate

from models.names_examples import FIRST, UNSURE, Passage, passages
from models.names_varying import Varier
from newsface.captions.lexicon import look_up
from newsface.captions.tokens import TAGS, make_docs

WIDTH = 96
ARCHITECTURE = {
    "@architectures": "spacy.Tagger.v2",
    "normalize": True,
    "tok2vec": {
        "@architectures": "spacy.Tok2Vec.v2",
        "embed": {
            "@architectures": "spacy.MultiHashEmbed.v2",
            "width": WIDTH,
            "attrs": ["LOWER", "SUFFIX", "SHAPE"],
            "rows": [9000, 1500, 200],
            "include_static_vectors": True,
        },
        "encode": {
            "@architectures": "spacy.MaxoutWindowEncoder.v2",
            "width": WIDTH,
            "depth": 4,
            "window_size": 1,
            "maxout_pieces": 2,
        },
    },
}
CREDITS = [
    "Universal NER English EWT and PUD (Universal NER annotators, CC BY-SA)",
    "GUM (GUM annotators, CC BY and CC BY-SA)",
    "WikiGold and WNUT 17 (their authors, CC BY)",
    "Wikinews (CC BY 2.5), the Congressional Record and CNN Tonight transcripts, model-labelled "
    "by en_core_web_lg and dslim/bert-base-NER (both MIT)",
    "Names from the US Census, the US Social Security Administration and Faker (MIT)",
    "Places from GeoNames (CC BY 4.0)",
]
BATCH = 48  # passages
LEARNING_RATE = 0.003
DROPOUT = 0.1
WITHOUT_NAMES = 0.35  # how often such a passage is drawn, against one that has a name


def new_pipeline() -> Language:
    nlp = spacy.blank("xx")
    tagger = nlp.add_pipe("tagger", config={"model": ARCHITECTURE})
    (doc,) = make_docs(nlp.vocab, [["A", "B", "C", "D"]])
    example = Example.from_dict(doc, {"tags": list(TAGS)})
    tagger.initialize(lambda: [example], nlp=nlp, labels=list(TAGS))
    nlp.meta.update(name="newsface_names", version="1.0.0", sources=CREDITS)
    return nlp


def train(nlp: Language, examples: list[Passage], varier: Varier, steps: int) -> None:
    model = nlp.get_pipe("tagger").model
    set_dropout_rate(model, DROPOUT)
    optimizer = Adam(LEARNING_RATE, L2=0.01, use_averages=False)
    weights = np.cumsum(_weights(examples)).tolist()
    loss = 0.0
    for step in range(steps):
        optimizer.learn_rate = LEARNING_RATE * min((step + 1) / 100, 1 - step / steps)
        drawn = varier.rng.choices(examples, cum_weights=weights, k=BATCH)
        batch = [varier.vary(passage) for passage in drawn]
        docs = make_docs(nlp.vocab, [[word.text for word in passage] for passage in batch])
        guesses, backpropagate = model.begin_update(docs)
        errors = []
        for passage, guess in zip(batch, guesses, strict=True):
            tags = np.array([word.tag for word in passage])
            error = guess - np.eye(len(TAGS), dtype=np.float32)[tags]
            errors.append(error * (tags != UNSURE)[:, None] / np.float32(BATCH))
        backpropagate(errors)
        model.finish_update(optimizer)
        loss += sum(float(np.square(error[:, FIRST:] * BATCH).sum()) for error in errors)
        if step % 250 == 249:
            print(f"step {step + 1}: squared error on names {loss / 250:.2f}", flush=True)
            loss = 0.0


def _weights(examples: list[Passage]) -> list[float]:
    """A passage about someone in the news every night teaches less than one about a stranger."""
    names = [[word.text for word in passage if word.tag == FIRST] for passage in examples]
    counts = Counter(name for each in names for name in each)
    return [
        max((1.0 if counts[name] < 300 else 0.5 for name in each), default=WITHOUT_NAMES)
        + any(word.tag < FIRST and _looks_like_a_name(word.text) for word in passage)
        for each, passage in zip(names, examples, strict=True)
    ]


def _looks_like_a_name(word: str) -> bool:
    entry = look_up(word)
    return max(entry.first_name, entry.surname) > max(4.5, entry.word + 0.7) and entry.person > 0.4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--steps", type=int, default=6000)
    parser.add_argument("--output", type=Path, default=Path(__file__).with_name("names"))
    args = parser.parse_args()
    spacy.util.fix_random_seed(0)
    set_current_ops(NumpyOps(use_blis=False))  # NumPy's own matrix product is the faster
    examples = passages(args.data, args.work)
    nlp = new_pipeline()
    train(nlp, examples, Varier(args.data, examples, random.Random(0)), args.steps)
    # A new pipeline has none of the training text's words in its string store.
    shipped = new_pipeline()
    shipped.get_pipe("tagger").model.from_bytes(nlp.get_pipe("tagger").model.to_bytes())
    shipped.to_disk(args.output)


if __name__ == "__main__":
    main()
