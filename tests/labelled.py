"""Invented labelled bags, whose right name follows known weights."""

import numpy as np

from newsface.conclusions import Bag, Candidate
from newsface.naming.examples import Example
from newsface.naming.model import Model, Term

NAMES = ("Ilsa Drummel", "Tobin Ashgrove", "Marek Oyelaran", "Wenna Pascoe")


def labeler(near=2.5, said=-1.0, intercept=-2.0):
    terms = {
        "near": Term(near, sign=1),
        "said": Term(said),
        "vocr-similarity": Term(8.0, sign=1),
        "rare": Term(5.0),
    }
    return Model(terms, intercept)


def examples(programmes, each, seed=0):
    chance, found = np.random.default_rng(seed), []
    for number in range(programmes * each):
        rows = chance.normal(size=(chance.integers(2, 5), 2))
        candidates = [Candidate(NAMES[n], {"near": a, "said": b}) for n, (a, b) in enumerate(rows)]
        bag = Bag((number,), tuple(candidates))
        odds = np.append(labeler().log_odds([bag])[0], 0)
        pick = np.argmax(odds + chance.gumbel(size=len(odds)))
        name = NAMES[pick] if pick < len(rows) else "Odile Farrant"
        found.append(Example(f"{seed}-{number // each}", bag, name=name))
    return found
