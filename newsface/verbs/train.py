"""Gather an archive's labels, train on them, and keep the models."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsface.corrections import GIVING_A_NAME
from newsface.errors import NewsfaceError
from newsface.files import writing
from newsface.naming import training
from newsface.naming.examples import Example, banner_examples
from newsface.naming.model import SHIPPED_FOR, Model
from newsface.reporting import Reporter
from newsface.store import analyses, entries, models, programmes
from newsface.store.database import Connection, Database
from newsface.store.listings import Row
from newsface.verbs.label import model_in_use, settings_of
from newsface.verbs.labels_sheet import read_labels

if TYPE_CHECKING:
    from newsface.naming.evaluation import Evaluation


def train(
    database: Database, method: Any, labels: Path | None, output: Path | None, reporter: Reporter
) -> training.Training:
    present, examples = Model.shipped(SHIPPED_FOR["speaker"]), list[Example]()
    training.train([], present, method)  # refuses an unknown method before anything is stored
    if labels:
        database.require()
        with database.writing() as connection:
            entries.add_labels(connection, read_labels(connection, labels, reporter))
    if database.exists():
        with database.reading() as connection:
            present, examples = _gather(connection, reporter)
    outcome = training.train(examples, present, method)
    model = outcome.model
    if output:
        with writing(output):
            output.write_text(model.to_json(), "utf-8")
    if model is not present:
        with database.writing() as connection:
            summary = outcome.describe()[0]
            kept = models.add(connection, model.bags, model.method, summary, model.to_json())
            if outcome.in_use:
                models.use(connection, model.bags, kept)
    return outcome


def evaluate(
    database: Database,
    bags: Path | None,
    folds: int,
    starts: int | None,
    plot: Path | None,
    reporter: Reporter,
) -> Evaluation:
    from newsface.naming.evaluation import draw, evaluate_examples, evaluate_file

    progress = partial(reporter.progress, "Evaluating")
    if bags:
        evaluation = evaluate_file(bags, folds=folds, starts=starts, progress=progress)
    else:
        with database.reading() as connection:
            model, examples = _gather(connection, reporter)
        evaluation = evaluate_examples(
            examples, folds=folds, starts=starts, progress=progress, model=model
        )
    if plot:
        draw(evaluation, plot)
    return evaluation


def labelers(connection: Connection) -> list[Row]:
    rows = [
        {key: row._mapping[key] for key in ("id", "made", "method", "bags", "in_use", "summary")}
        for row in models.every(connection)
    ]
    kind = _kind_of_bags(programmes.every(connection))
    shipped = {
        "id": 0,
        "made": None,
        "method": Model.shipped(SHIPPED_FOR[kind]).method,
        "bags": kind,
    }
    in_use = models.in_use(connection, kind) is None
    return [shipped | {"in_use": in_use, "summary": "Shipped with newsface."}, *rows]


def use_labeler(connection: Connection, model: int) -> None:
    known = {row["id"]: row for row in labelers(connection)}
    if model not in known:
        raise NewsfaceError(f"There is no model {model}. `newsface train --history` lists them.")
    for kind in [known[model]["bags"]] if model else SHIPPED_FOR:
        models.use(connection, kind, model)


def _kind_of_bags(rows: list[Any]) -> str:
    """One model is trained at a time: the paper's, only where nothing else was ingested."""
    return "face" if {settings_of(row).bags for row in rows} == {"face"} else "speaker"


def _gather(connection: Connection, reporter: Reporter) -> tuple[Model, list[Example]]:
    rows = programmes.every(connection)
    kind, entered = _kind_of_bags(rows), entries.hashes_with_entries(connection)
    examples: list[Example] = []
    for done, row in enumerate(rows):
        reporter.progress("Reading labels", done / len(rows))
        if settings_of(row).bags == kind:
            examples += _examples(connection, row, row.content_hash in entered)
    return model_in_use(connection, kind), examples


def _examples(connection: Connection, programme: Any, has_entries: bool) -> Iterator[Example]:
    known = _known(connection, programme) if has_entries else {}
    bags = analyses.load_some_bags(connection, programme.id, known, bannered=True)
    corrected = {bag for bag, facts in known.items() if facts.get("source") == "user"}
    free = [bag for number, bag in bags.items() if number not in corrected]
    yield from banner_examples(programme.content_hash, free)
    for number, facts in known.items():
        yield Example(programme.content_hash, bags[number], **facts)


def _known(connection: Connection, programme: Any) -> dict[int, dict[str, Any]]:
    """What users have said of each bag. A correction overrules a label, and a later one it."""
    rows = analyses.load_appearances(connection, programme.id)
    appearances = [analyses.appearance_of(row) for row in rows]
    known: dict[int, dict[str, Any]] = {}
    for place, named in entries.labels(connection, programme.content_hash):
        if (index := place.find(appearances)) is not None:
            known[rows[index].bag] = {"named": named, "source": "labels"}
    for correction in entries.standing(connection, content_hash=programme.content_hash):
        index = correction.places[0].find(appearances)
        if index is None or rows[index].verdict != rows[index].bag or correction.kind == "split":
            continue  # a part split from its bag says nothing of the bag's features
        facts = known.setdefault(rows[index].bag, {})
        facts["source"] = "user"
        if correction.kind in GIVING_A_NAME:
            facts.update(name=correction.value, ruled_out=())
        elif correction.kind == "reject":
            facts["ruled_out"] = (*facts.get("ruled_out", ()), correction.value)
            if facts.get("name") == correction.value:
                facts["name"] = None
        elif correction.kind == "anonymous":
            facts.update(name=None, named=False)
        else:
            facts["named"] = True
    return known
