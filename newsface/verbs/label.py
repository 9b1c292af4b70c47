"""Decide the names, from the database alone."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from newsface.conclusions import ANALYSIS_VERSION
from newsface.errors import NewsfaceError
from newsface.filters import Filters
from newsface.naming.labeler import decide
from newsface.naming.model import SHIPPED_FOR, Model
from newsface.naming.regulars import Regulars
from newsface.pipeline import NamingSettings, Pipeline
from newsface.records import Programme, Progress
from newsface.reporting import Reporter
from newsface.store import analyses, listings, models, namings, observations, people, programmes
from newsface.store.database import Connection, Database
from newsface.store.forgetting import Forgotten
from newsface.verbs.publish import publish

BATCH_SECONDS = 2.0
BATCH_GAP = 0.11  # a writer who is waiting tries again every 0.1 s


def settings_of(programme: Any) -> NamingSettings:
    return Pipeline.from_dict(programme.pipeline, programme.settings).naming


def model_in_use(connection: Connection, bags: str) -> Model:
    trained = models.in_use(connection, bags)
    return Model.from_json(trained.content) if trained else Model.shipped(SHIPPED_FOR[bags])


def store_and_label(connection: Connection, programme_id: int, programme: Programme) -> None:
    row = programmes.find(connection, id=programme_id)
    settings = settings_of(row)
    model = model_in_use(connection, settings.bags)
    if forgotten := Forgotten(connection):
        from newsface.verbs.withholding import withhold

        programme, speech = withhold(programme, row.content_hash, forgotten, settings, model)
        withheld = [*(row.withheld or ()), *map(vars, speech)]
        programmes.update(connection, programme_id, withheld=withheld)
    observations.save(connection, programme_id, programme)
    _label(connection, row, model, rebuild=True)
    if programme.picture and programme.sound and settings.link_programmes:
        _link(connection, row, Regulars(namings.exemplars(connection)))
    people.use_best_spellings(connection)


def label(
    database: Database, model_file: Path | None, rebuild: bool, reporter: Reporter
) -> dict[str, int]:
    given = Model.load(model_file) if model_file else None
    with database.reading() as connection:
        rows = programmes.every(connection)
        chosen = {kind: given or model_in_use(connection, kind) for kind in SHIPPED_FOR}
    if given and rows:
        rows = [row for row in rows if settings_of(row).bags == given.bags]
        if not rows:
            raise NewsfaceError(
                f"The model {model_file} is for pipelines with one bag a {given.bags}, and no "
                "programme here used one. Train a model on an archive with the same pipeline."
            )

    def relabel(connection: Connection, row: Any) -> None:
        _label(connection, row, chosen[settings_of(row).bags], rebuild)

    _in_batches(database, rows, relabel, partial(reporter.progress, "Labelling"))
    with database.reading() as connection:
        link = partial(_link, regulars=Regulars(namings.exemplars(connection)))
    _in_batches(database, rows, link, partial(reporter.progress, "Linking"))
    with database.reading() as connection:
        every, named = (
            listings.conditions(connection, Filters(), "all"),
            listings.conditions(connection, Filters(), "named"),
        )
        return {
            "programmes": len(rows),
            "appearances": listings.count(connection, every),
            "named": listings.count(connection, named),
        }


def _in_batches(
    database: Database, rows: list[Any], work: Callable[[Connection, Any], None], progress: Progress
) -> None:
    """A commit for each programme would cost more than the work; one for all, keep others out."""
    done = 0
    while done < len(rows):
        time.sleep(BATCH_GAP if done else 0)
        with database.writing() as connection:
            until = time.monotonic() + BATCH_SECONDS
            while done < len(rows) and time.monotonic() < until:
                progress(done / len(rows))
                if row := programmes.find(connection, id=rows[done].id):
                    work(connection, row)
                done += 1
            people.use_best_spellings(connection)


def _label(connection: Connection, row: Any, model: Model, rebuild: bool) -> None:
    followers = []  # unless it is rebuilt, their links stand, and are gone through afterwards
    if rebuild or row.analysis_version != ANALYSIS_VERSION:
        from newsface.naming.analysis import analyse

        followers = namings.linked_to(connection, [row.id])
        # From the store even at ingest, so that a later rebuild gives the same answer.
        analyses.save(
            connection, row.id, analyse(observations.load(connection, row.id), settings_of(row))
        )
    bags = analyses.load_bags(connection, row.id)
    verdicts = decide(bags, model)
    analyses.save_verdicts(connection, row.id, verdicts)
    publish(connection, row.id, (bags, verdicts))
    for programme in followers:
        publish(connection, programme)


def _link(connection: Connection, row: Any, regulars: Regulars) -> None:
    settings = settings_of(row)
    if not settings.link_programmes or settings.bags != "speaker":
        return
    speakers = observations.load_embeddings(connection, row.id, "bags")
    unnamed = analyses.load_unaccepted(connection, row.id) if speakers else {}
    if namings.save_links(connection, row.id, regulars.links(row.id, speakers, unnamed)):
        publish(connection, row.id)
