"""The commands that train, apply and evaluate the labeler."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from newsface.cli.options import Format, Formatted
from newsface.cli.output import result, say, show
from newsface.reporting import counted

if TYPE_CHECKING:
    from newsface.archive import Archive


def train(
    archive: Archive,
    method: Annotated[str, Option(help="auto, logit, ed, itered, dd or emdd.")] = "auto",
    labels: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Rows of video, time, named or anonymous.")
    ] = None,
    template: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Only write the rows to fill in.")
    ] = None,
    output: Annotated[
        Path | None, Option(metavar="FILE", help="Also write the model here.")
    ] = None,
    history: Annotated[bool, Option("--history", help="Only list the models so far.")] = False,
    use: Annotated[
        int | None, Option(metavar="ID", help="Only go back to this model; 0 is the shipped one.")
    ] = None,
    form: Formatted = Format.TABLE,
) -> None:
    """Learn from banners, anonymity labels and corrections."""
    if template:
        say(
            f"Wrote {counted(archive.template(template), 'row')} to {template}. Under `label`, put "
            "named if the speaker's name is among the story's, or else anonymous. "
            f"Then run `newsface train --labels {template}`."
        )
    elif history:
        show(archive.labelers(), form)
    elif use is not None:
        archive.use_labeler(use)
        say(f"Model {use} is in use. Run `newsface label` to apply it.")
    else:
        training = archive.train(method, labels=labels, output=output)
        show([vars(score) for score in training.comparison], form)
        advice = ["Run `newsface label` to apply it."] * training.in_use
        (result if form == Format.TABLE else say)("\n".join([*training.describe(), *advice]))


def label(
    archive: Archive,
    model: Annotated[
        Path | None, Option(metavar="FILE", help="A model from `train --output`, for this run.")
    ] = None,
    rebuild: Annotated[
        bool, Option("--rebuild", help="Work out speakers, stories and features again too.")
    ] = False,
) -> None:
    """Store the top two names of every appearance."""
    counts = archive.label(model, rebuild=rebuild)
    say(
        f"Named {counts['named']:,} of {counted(counts['appearances'], 'appearance')} "
        f"in {counted(counts['programmes'], 'programme')}."
    )


def evaluate(
    archive: Archive,
    bags: Annotated[Path | None, Argument(help="A file of bags, in place of the archive.")] = None,
    folds: Annotated[int, Option(min=2, help="Folds of cross-validation.")] = 10,
    starts: Annotated[
        int | None, Option(min=1, help="Starting points: 50, or fewer on large data.")
    ] = None,
    plot: Annotated[Path | None, Option(metavar="FILE.png", help="Draw the tables too.")] = None,
    form: Formatted = Format.TABLE,
) -> None:
    """Print the paper's Tables 2 and 3 for this archive, or for a file of bags."""
    evaluation = archive.evaluate(bags, folds=folds, starts=starts, plot=plot)
    tables = {2: evaluation.table_2, 3: evaluation.table_3}
    if form == Format.TABLE:
        for title, rows in zip(
            (f"Table 2: {evaluation.measure}", "\nTable 3: time"), tables.values(), strict=True
        ):
            result(title)
            show(rows, form)
    else:
        show([{"table": number, **row} for number, rows in tables.items() for row in rows], form)
    for note in evaluation.notes:
        say(note)
