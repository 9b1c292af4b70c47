"""Read labelled bags from the CSV layouts in which such data sets are passed around."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from newsface.mil.evaluation import LabelledBags
from newsface.mil.packed import NO_INSTANCE, Floats, PackedBags, standardisation

LAYOUTS = (
    "Its columns must be bag, label, optionally correct and programme, then features; "
    "or item, true_label, candidates, then features"
)
BINARY_LABELS = {
    **dict.fromkeys(["1", "1.0", "+1", "true", "named"], True),
    **dict.fromkeys(["0", "0.0", "-1", "-1.0", "false", "anonymous"], False),
}
NOT_FEATURES = {"bag", "label", "correct", "programme", "item", "true_label", "candidates"}
NEIGHBOURS = (1, 5, 20)


@dataclass(frozen=True)
class _Table:
    columns: dict[str, list[str]]  # those that are not features
    features: Floats


def parse_bags(text: str) -> tuple[LabelledBags, list[str]]:
    """The bags, and notes on how they were read. A ValueError says what is wrong with the text."""
    table = _parse_table(text)
    if {"bag", "label"} <= table.columns.keys():
        return _instance_rows(table)
    return _candidate_rows(table)


def _parse_table(text: str) -> _Table:
    lines = text.lstrip("\ufeff").splitlines()
    delimiter = max(",;\t", key=(lines[0] if lines else "").count)
    reader = csv.reader(lines, delimiter=delimiter)
    header = [name.strip().lower() for name in next(reader, [])]
    numeric = [index for index, name in enumerate(header) if name not in NOT_FEATURES]
    layouts = ({"bag", "label"}, {"true_label", "candidates"})
    if not numeric or not any(layout <= set(header) for layout in layouts):
        raise ValueError(f"it is not a table of bags. {LAYOUTS}")
    rows, features = [], []
    for row in reader:
        if not "".join(row).strip():
            continue
        if len(row) != len(header):
            raise ValueError(f"line {reader.line_num} has {len(row)} cells, not {len(header)}")
        try:
            values = [float(row[index].replace(",", ".")) for index in numeric]
        except ValueError as error:
            raise ValueError(f"line {reader.line_num} has a feature that is no number") from error
        if not np.isfinite(values).all():
            raise ValueError(f"line {reader.line_num} has NaN or infinity")
        rows.append(row)
        features.append(values)
    if not rows:
        raise ValueError("it has no rows")
    columns = {
        name: [row[index].strip() for row in rows]
        for index, name in enumerate(header)
        if name in NOT_FEATURES
    }
    return _Table(columns, np.array(features))


def _instance_rows(table: _Table) -> tuple[LabelledBags, list[str]]:
    """One row an instance. The rows of a bag need not be together."""
    owners = np.unique(table.columns["bag"], return_inverse=True)[1]
    order = np.argsort(owners, kind="stable")
    bags = PackedBags(table.features[order], np.bincount(owners))
    columns = {name: np.array(cells)[order] for name, cells in table.columns.items()}
    labels, notes = [label.lower() for label in columns["label"].tolist()], []
    if set(labels) <= BINARY_LABELS.keys():
        marked = np.array([BINARY_LABELS[label] for label in labels])
    else:
        classes = Counter(labels[start] for start in bags.starts)
        chosen = min(classes)
        marked = np.array(labels) == chosen
        notes.append(f"There are {len(classes)} classes: class {chosen} is set against the rest.")
    positive = bags.sum(marked) > 0

    right = np.zeros(len(labels), dtype=bool)
    if "correct" in columns:
        right = np.array([BINARY_LABELS.get(cell.lower(), False) for cell in columns["correct"]])
    elif (marked != positive[bags.owners]).any():
        right = marked
        notes.append("Labels differ within bags, so they are read as the instances' own.")
    if (wrong := (bags.sum(right) > 0) & ~positive).any():
        name = columns["bag"][bags.starts[wrong.argmax()]]
        raise ValueError(f"bag {name} is negative, yet has a correct instance")
    truth = np.where(bags.sum(right) == 1, bags.argmax(right.astype(float)), NO_INSTANCE)
    groups = columns["programme"][bags.starts] if "programme" in columns else None
    return LabelledBags(bags, positive, truth, groups), notes


def _candidate_rows(table: _Table) -> tuple[LabelledBags, list[str]]:
    """One row an item, such as a face, with the names it may have: a partial-label data set."""
    candidates = [
        [name.strip() for name in cell.split("|") if name.strip()]
        for cell in table.columns["candidates"]
    ]
    truth = np.array(
        [
            names.index(right) if right in names else NO_INSTANCE
            for names, right in zip(candidates, table.columns["true_label"], strict=True)
        ]
    )
    if len(candidates) < 2:
        raise ValueError("it has only one item")
    bags = PackedBags.of(_association_features(table.features, candidates))
    note = (
        "Each item's candidates make a bag. A candidate is described by how often it is also a "
        "candidate of the most similar items, and of all items."
    )
    return LabelledBags(bags, truth >= 0, truth), [note]


def _association_features(items: Floats, candidates: Sequence[list[str]]) -> Iterator[Floats]:
    from sklearn.neighbors import NearestNeighbors

    mean, deviation = standardisation(items)
    search = NearestNeighbors(n_neighbors=min(max(NEIGHBOURS), len(items) - 1), metric="cosine")
    nearest = search.fit((items - mean) / np.where(deviation > 0, deviation, 1)).kneighbors()[1]
    overall = Counter(name for names in candidates for name in names)
    for names, neighbours in zip(candidates, nearest, strict=True):
        votes = [
            [(name in candidates[n]) / max(len(candidates[n]), 1) for n in neighbours]
            for name in names
        ]
        yield np.array(
            [
                [*(np.mean(vote[:count]) for count in NEIGHBOURS), overall[name] / len(items)]
                for name, vote in zip(names, votes, strict=True)
            ]
        )
