"""The paper's Tables 2 and 3 for an archive's examples or a file of bags, and a chart of them."""

from __future__ import annotations

import csv
import gzip
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from newsface.errors import NewsfaceError
from newsface.files import open_file, read_text, writing
from newsface.mil.bag_files import parse_bags
from newsface.mil.evaluation import Evaluation, LabelledBags, Progress, evaluate
from newsface.mil.packed import NO_INSTANCE
from newsface.naming.examples import Example, TrainingSet, feature_names, usable
from newsface.naming.model import Model
from newsface.naming.training import HOW_TO_GET_LABELS

__all__ = ["Evaluation", "draw", "evaluate_examples", "evaluate_file"]

MOST_BAGS = 2000  # of an archive; the intervals are then within about 3 points
GZIP_MAGIC = b"\x1f\x8b"
SETTINGS: Mapping[str, str] = {"pos_only": "PosOnly", "all_data": "AllData"}


def evaluate_examples(
    examples: Iterable[Example],
    folds: int = 10,
    starts: int | None = None,
    progress: Progress | None = None,
    model: Model | None = None,
) -> Evaluation:
    """Compare the methods on an archive's labels. `model` lends them its signs."""
    labelled, notes = usable(examples), []
    if not labelled:
        raise NewsfaceError(f"The archive has no labels to evaluate on. {HOW_TO_GET_LABELS}")
    if len(labelled) > MOST_BAGS:
        notes.append(f"These are a sample of the archive's {len(labelled):,} labelled bags.")
    if any(example.source == "banner" for example in labelled):
        notes.append("Where a banner gives the label, the features of overlaid text are hidden.")
    signs = {name: term.sign for name, term in model.terms.items()} if model else {}
    try:
        result = evaluate(as_labelled_bags(labelled[:MOST_BAGS], signs), folds, starts, progress)
    except ValueError as error:
        raise NewsfaceError(
            f"Cannot evaluate this archive: {error}. {HOW_TO_GET_LABELS}"
        ) from error
    return replace(result, notes=result.notes + notes)


def as_labelled_bags(examples: list[Example], signs: Mapping[str, int]) -> LabelledBags:
    """The paper's setting: a bag holds caption names only, and is positive if one is right."""
    names = feature_names(examples)
    data = TrainingSet.of(examples, names)
    in_captions = np.array([c.in_captions for e in examples for c in e.candidates()], dtype=bool)
    bags, possible = data.bags.keep(in_captions), data.outcomes.instances[in_captions]
    known = np.array([example.name is not None for example in examples]) & (bags.sum(possible) == 1)
    return LabelledBags(
        bags=bags,
        positive=bags.sum(possible) > 0,
        truth=np.where(known, bags.argmax(possible.astype(float)), NO_INSTANCE),
        groups=data.programmes,
        signs=np.array([signs.get(name, 0) for name in names], dtype=float),
    )


def evaluate_file(
    path: str | Path, folds: int = 10, starts: int | None = None, progress: Progress | None = None
) -> Evaluation:
    """Compare the methods on a CSV file of bags, which may be gzipped."""
    try:
        data, notes = read_bags(Path(path))
        result = evaluate(data, folds, starts, progress)
    except ValueError as error:
        raise NewsfaceError(f"Cannot evaluate on {path}: {error}.") from error
    return replace(result, notes=notes + result.notes)


def read_bags(path: Path) -> tuple[LabelledBags, list[str]]:
    with open_file(path) as file:
        try:
            packed = file.peek().startswith(GZIP_MAGIC)
            text = gzip.decompress(file.read()).decode(errors="replace") if packed else None
            return parse_bags(read_text(path) if text is None else text)
        except (OSError, EOFError, zlib.error, csv.Error) as error:
            raise NewsfaceError(f"{path} is damaged ({error}). Copy or save it again.") from error


def draw(evaluation: Evaluation, path: str | Path) -> None:
    """Chart both tables, in the format that the file's extension names."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise NewsfaceError(
            f"Drawing {path} needs matplotlib. Install it with `pip install matplotlib`."
        ) from error

    figure = Figure(figsize=(11, 4.8), layout="constrained")
    accuracy, speed = figure.subplots(1, 2, width_ratios=(3, 2))
    rows = [row for row in evaluation.table_2 if any(row[key] is not None for key in SETTINGS)]
    for shift, (key, title) in zip((-0.15, 0.15), SETTINGS.items(), strict=True):
        figures = [[row[key + end] for row in rows] for end in ("", "_low", "_high")]
        value, low, high = np.array(figures, dtype=float)
        if not np.isnan(value).all():
            reach = np.abs([value - low, high - value])
            accuracy.errorbar(value, np.arange(len(rows)) + shift, xerr=reach, fmt="o", label=title)
    accuracy.set_yticks(range(len(rows)), [f"{r['method']} {r['combine']}".strip() for r in rows])
    accuracy.set(title="Table 2: accuracy", xlabel=f"{evaluation.measure}, with 95% intervals")
    figure.legend(loc="outside upper left", ncols=2, frameon=False)

    times = evaluation.table_3
    bars = speed.barh(
        [r["method"] for r in times], [1000 * r["seconds_a_start"] for r in times], color="grey"
    )
    speed.bar_label(bars, fmt=" %.1f")
    speed.margins(x=0.15)
    speed.set(title="Table 3: time", xlabel="CPU milliseconds for one start")
    for axes in (accuracy, speed):
        axes.invert_yaxis()
        axes.grid(alpha=0.3)
    if Path(path).suffix[1:].lower() not in figure.canvas.get_supported_filetypes():
        raise NewsfaceError(f"Cannot draw {path}. End its name with .png, .svg or .pdf.")
    with writing(Path(path)):
        figure.savefig(path, dpi=150)
