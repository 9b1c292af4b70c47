"""The one door for the command line, the web pages and Python programs.

Each method imports what it delegates to, so that a query never pays for loading the models.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from newsface.filters import Filters, Moment
from newsface.reporting import Reporter
from newsface.store import listings, screen_time
from newsface.store.database import Connection, Database
from newsface.store.listings import Row

if TYPE_CHECKING:
    from newsface.corrections import Kind
    from newsface.naming.evaluation import Evaluation
    from newsface.naming.training import Training
    from newsface.store.conditions import Certainty
    from newsface.verbs.browse import Browse

File = str | Path
Example = File | Moment


class Archive:
    """An archive in one SQLite file, which the first `ingest` makes.

    Listings are lists of dicts, the same as the commands' JSON. `**filters` are the fields of
    `newsface.filters.Filters`. Expected failures raise `NewsfaceError`.
    """

    def __init__(
        self,
        path: File = "newsface.db",
        *,
        models: File | None = None,
        reporter: Reporter | None = None,
    ) -> None:
        self.database = Database(path)
        self.models_folder = models
        self.reporter = reporter or Reporter()

    def __enter__(self) -> Archive:
        return self

    def __exit__(self, *error: object) -> None:
        """Nothing is held open between calls."""

    @cached_property
    def browse(self) -> Browse:
        """The further reads that the web pages need."""
        from newsface.verbs.browse import Browse

        return Browse(self.database, self.models_folder)

    def _changing(self) -> AbstractContextManager[Connection]:
        self.database.require()
        return self.database.writing()

    def ingest(
        self,
        path: File,
        captions: File | None = None,
        *,
        pipeline: File = "default",
        link: bool = True,
        metadata: File | None = None,
        names: File | None = None,
        jobs: int = 1,
        cluster: str | None = None,
        force: bool = False,
        **description: object,
    ) -> list[Row]:
        """Perceive, store and label a recording, a caption file or a folder: a row for each."""
        from newsface.pipeline import Pipeline
        from newsface.verbs.catalogue import checked
        from newsface.verbs.ingest import Ingest
        from newsface.verbs.sources import Inventory
        from newsface.weights import Weights

        recipe = Pipeline.load(pipeline)
        if not link:
            recipe = replace(recipe, naming=replace(recipe.naming, link_programmes=False))
        inventory = Inventory(Path(metadata)) if metadata else None
        weights = Weights(self.models_folder)
        given, roster = checked(description), None
        if names:
            from newsface.verbs.roster_sheet import read_roster

            roster = read_roster(Path(names))
        ingest = Ingest(
            self.database, recipe, weights, self.reporter, given, inventory, force, roster
        )
        return ingest.run(Path(path), _path(captions), jobs, cluster)

    def train(
        self, method: str = "auto", *, labels: File | None = None, output: File | None = None
    ) -> Training:
        """Learn from banners, labels and corrections. `label` then applies the model in use."""
        from newsface.verbs.train import train

        return train(self.database, method, _path(labels), _path(output), self.reporter)

    def template(self, path: File) -> int:
        """Write the rows that `train` takes as labels once filled in, and say how many."""
        from newsface.verbs.labels_sheet import write_template

        with self.database.reading() as connection:
            return write_template(connection, Path(path))

    def labelers(self) -> list[Row]:
        """The shipped model, whose id is 0, and those trained here."""
        from newsface.verbs.train import labelers

        with self.database.reading() as connection:
            return labelers(connection)

    def use_labeler(self, model: int) -> None:
        from newsface.verbs.train import use_labeler

        with self._changing() as connection:
            use_labeler(connection, model)

    def label(self, model: File | None = None, *, rebuild: bool = False) -> dict[str, int]:
        """Store the top two names of every appearance, and count what was named."""
        from newsface.verbs.label import label

        return label(self.database, _path(model), rebuild, self.reporter)

    def evaluate(
        self,
        bags: File | None = None,
        *,
        folds: int = 10,
        starts: int | None = None,
        plot: File | None = None,
    ) -> Evaluation:
        """The paper's Tables 2 and 3, on this archive or on a file of bags."""
        from newsface.verbs.train import evaluate

        return evaluate(self.database, _path(bags), folds, starts, _path(plot), self.reporter)

    def query(
        self,
        name: str | None = None,
        *,
        maybe: bool = False,
        all: bool = False,
        soundbites: bool = False,
        **filters: Any,
    ) -> list[Row]:
        """Named appearances. `maybe` adds the doubtful ones, and `all` every other."""
        chosen = Filters(name, **filters), _certainty(maybe, all)
        listing = listings.list_soundbites if soundbites else listings.list_appearances
        with self.database.reading() as connection:
            return listing(connection, listings.conditions(connection, *chosen))

    def doubtful(self, name: str | None = None, **filters: Any) -> int:
        """How many appearances `maybe` would add."""
        with self.database.reading() as connection:
            where = listings.conditions(connection, Filters(name, **filters), "doubtful")
            return listings.count(connection, where)

    def suggest(self, name: str) -> list[str]:
        """Named people whose names are spelt nearly so."""
        from newsface.verbs.search import suggest

        with self.database.reading() as connection:
            return suggest(connection, name)

    def export(
        self,
        name: str | None = None,
        *,
        format: str,
        output: File | None = None,
        maybe: bool = False,
        all: bool = False,
        **filters: Any,
    ) -> list[Path]:
        """Write to a file, to a folder (one file a programme) or else to standard output."""
        from newsface.verbs.export import export

        chosen = Filters(name, **filters), _certainty(maybe, all)
        return export(self.database, format, output, *chosen, self.reporter, self.models_folder)

    def clips(
        self,
        name: str | None = None,
        *,
        output: File,
        handles: float = 0.0,
        maybe: bool = False,
        all: bool = False,
        **filters: Any,
    ) -> list[Row]:
        """Cut each soundbite that `query` would list to an MP4 in a folder: a row for each."""
        from newsface.verbs.export import clips

        chosen = Filters(name, **filters), _certainty(maybe, all)
        return clips(self.database, output, handles, *chosen, self.reporter, self.models_folder)

    def similar(
        self,
        like: Example | Iterable[Example],
        unlike: Example | Iterable[Example] = (),
        *,
        folder: File | None = None,
        top: int = 20,
        method: str = "auto",
        **filters: Any,
    ) -> list[Row]:
        """The archive's shots, or a folder's pictures, that are most like the examples.

        An example is a picture file, or a moment such as `evening.mp4@12:31`.
        """
        from newsface.verbs.similar import Search

        search = Search(self.database, self.models_folder, self.reporter, method)
        return search.run(like, unlike, _path(folder), Filters(**filters), top)

    def explain(self, appearance: int) -> list[Row]:
        """Every candidate for an appearance, with its features and evidence."""
        from newsface.verbs.search import explain

        with self.database.reading() as connection:
            return explain(connection, appearance)

    def appearance(self, appearance: int) -> Row:
        with self.database.reading() as connection:
            return listings.one_appearance(connection, appearance)

    def people(
        self, name: str | None = None, *, by: str | None = None, **filters: Any
    ) -> list[Row]:
        """Seconds seen and heard for each person, in all or by month, channel or show."""
        with self.database.reading() as connection:
            return screen_time.list_people(connection, Filters(name, **filters), by)

    def stories(self, **filters: Any) -> list[Row]:
        with self.database.reading() as connection:
            return listings.list_stories(connection, Filters(**filters))

    def programmes(self, **filters: Any) -> list[Row]:
        with self.database.reading() as connection:
            return listings.list_programmes(connection, Filters(**filters))

    @staticmethod
    def captions(path: File) -> list[Row]:
        """The cleaned cues of a caption file or a video, and the names in them."""
        from newsface.verbs.inspect import list_cues

        return list_cues(Path(path))

    def models(self, fetch: File | None = None) -> list[Row]:
        """Get any outside model that is missing, copy them all to `fetch`, and list them."""
        from newsface.verbs.inspect import list_models
        from newsface.weights import Weights

        return list_models(Weights(self.models_folder), _path(fetch), self.reporter)

    def describe(
        self,
        video: File | int | None = None,
        *,
        metadata: File | None = None,
        **description: object,
    ) -> int:
        """Set identifier, title, channel, show or date, and say on how many programmes."""
        from newsface.verbs.catalogue import describe

        with self._changing() as connection:
            return describe(connection, video, _path(metadata), description)

    def relocate(self, video: File | int, path: File) -> None:
        """Point a programme at its recording's new place."""
        from newsface.verbs.catalogue import relocate

        relocate(self.database, video, Path(path))

    def correct(self, kind: Kind, target: int | str, *values: int | str) -> Row:
        """Overrule the model. The target is an appearance or, for merge and authority, a person."""
        from newsface.verbs.correct import correct

        with self._changing() as connection:
            return correct(connection, kind, target, *values)

    def undo(self, correction: int | None = None) -> Row:
        """Take back a correction: by default the latest."""
        from newsface.verbs.correct import undo

        with self._changing() as connection:
            return undo(connection, correction)

    def corrections(self, limit: int | None = None) -> list[Row]:
        """Newest first, with those that were undone."""
        from newsface.verbs.correct import history

        with self.database.reading() as connection:
            return history(connection, limit)

    def remove(self, video: File | int) -> str:
        """Take a programme out, with its corrections, and give its name. Its files stay."""
        from newsface.verbs.erase import remove

        return remove(self.database, video)

    def spellings(self, name: str) -> list[str]:
        """The names that `forget` would erase."""
        from newsface.verbs.erase import whom

        with self.database.reading() as connection:
            return sorted(whom(connection, name)[1])

    def forget(self, name: str) -> Row:
        """Erase a person for good, and count the appearances and programmes that held them."""
        from newsface.verbs.erase import forget

        return forget(self.database, name, self.reporter)


def _certainty(maybe: bool, all: bool) -> Certainty:
    return "all" if all else "maybe" if maybe else "named"


def _path(given: File | None) -> Path | None:
    return None if given is None else Path(given)
