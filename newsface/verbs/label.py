"""Decide the names, from the database alone."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from newsface.conclusions import ANALYSIS_VERSION
from newsface.errors import NewsfaceError
from newsface.filters import Filters
from newsface.naming.labeler import decide
from newsface.naming.model import SHIPPED_FOR, Model
from newsface.naming.regulars import Regulars
from newsface.pipeline import NamingSettings, Pipeline
from newsface.records import Programme
from newsface.reporting import Reporter
from newsface.store import analyses, listings, models, namings, observations, programmes
from newsface.store.database import Connection, Database
from newsface.store.forgetting import Forgotten
from newsface.verbs.publish import publish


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
    if programme.picture and programme.sound:
        _link(connection, row, Regulars(namings.exemplars(connection)))


def label(
    database: Database, model_file: Path | None, rebuild: bool, reporter: Reporter
) -> dict[str, int]:
    """Each programme in a transaction of its own, so that other writers are not kept waiting."""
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
    for done, listed in enumerate(rows):
        reporter.progress(listed.video, done / len(rows))
        with database.writing() as connection:
            if row := programmes.find(connection, id=listed.id):
                _label(connection, row, chosen[settings_of(row).bags], rebuild)
    with database.reading() as connection:
        regulars = Regulars(namings.exemplars(connection))
    for row in rows:
        with database.writing() as connection:
            _link(connection, row, regulars)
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


def _label(connection: Connection, row: Any, model: Model, rebuild: bool) -> None:
    followers = namings.linked_to(connection, [row.id])
    if rebuild or row.analysis_version != ANALYSIS_VERSION:
        from newsface.naming.analysis import analyse

        # From the store even at ingest, so that a later rebuild gives the same answer.
        analyses.save(
            connection, row.id, analyse(observations.load(connection, row.id), settings_of(row))
        )
    else:
        followers = []  # their links stand, and are gone through again afterwards
    analyses.save_verdicts(
        connection, row.id, decide(analyses.load_bags(connection, row.id), model)
    )
    for programme in (row.id, *followers):
        publish(connection, programme)


def _link(connection: Connection, row: Any, regulars: Regulars) -> None:
    settings = settings_of(row)
    if not settings.link_programmes or settings.bags != "speaker":
        return
    speakers = observations.load_embeddings(connection, row.id, "bags")
    found = speakers and regulars.links(
        row.id, speakers, analyses.load_verdicts(connection, row.id)
    )
    if namings.save_links(connection, row.id, found or {}):
        publish(connection, row.id)
