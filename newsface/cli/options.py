"""The options that several commands share, each defined once.

A command asks for a group by naming a parameter after it: `archive`, `filters` and so on.
"""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable
from contextlib import ExitStack
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from typer import Context, Option


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"


def _text(flag: str, description: str, panel: str, metavar: str = "TEXT") -> Any:
    return Annotated[
        str | None, Option(flag, help=description, metavar=metavar, rich_help_panel=panel)
    ]


Formatted = Annotated[Format, Option("--format", help="How to print the rows.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Do not ask first.")]
Db = Annotated[
    Path | None,
    Option("--db", metavar="FILE", help="The archive. Otherwise NEWSFACE_DB, or ./newsface.db."),
]
ModelsFolder = Annotated[
    Path | None,
    Option(
        "--models", metavar="DIR", help="Look here first for models. Otherwise NEWSFACE_MODELS."
    ),
]

_ARCHIVE = {"db": Db, "models": ModelsFolder}
_PROGRAMME_FILTERS = {
    "video": _text("--video", "One programme, by file name, path or identifier.", "Filters"),
    "channel": _text("--channel", "Programmes on this channel.", "Filters"),
    "show": _text("--show", "Programmes of this show.", "Filters"),
    "since": _text("--since", "Aired in or after 1998, 1998-06 or 1998-06-21.", "Filters", "DATE"),
    "until": _text("--until", "Aired in or before this year, month or day.", "Filters", "DATE"),
}
_STORY_FILTERS = {"about": _text("--about", "Words in the story.", "Filters"), **_PROGRAMME_FILTERS}
GROUPS: dict[str, dict[str, Any]] = {
    "programme_filters": _PROGRAMME_FILTERS,
    "story_filters": _STORY_FILTERS,
    "filters": {
        "said": _text("--said", 'The speaker\'s own words: stems, "phrases", OR.', "Filters"),
        "with_": _text("--with", "In a story with this other person.", "Filters", "NAME"),
        "role": _text("--role", "anchor, reporter or subject.", "Filters", "ROLE"),
        **_STORY_FILTERS,
        "person": Annotated[
            int | None, Option(help="One person, by id.", metavar="ID", rich_help_panel="Filters")
        ],
        "confirmed": Annotated[
            bool,
            Option("--confirmed", help="Only names a user confirmed.", rich_help_panel="Filters"),
        ],
    },
    "description": {
        "identifier": _text("--identifier", "Its identifier in your catalogue.", "Description"),
        "title": _text("--title", "Its title.", "Description"),
        "channel": _text("--channel", "The channel that aired it.", "Description"),
        "show": _text("--show", "The show or series.", "Description"),
        "date": _text(
            "--date", "When it aired: 1998, 1998-06 or 1998-06-21.", "Description", "DATE"
        ),
        "metadata": Annotated[
            Path | None,
            Option(
                help="An inventory with these, a row a file.",
                metavar="FILE.csv",
                rich_help_panel="Description",
            ),
        ],
    },
}


def with_shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Put each group's options in the place of its parameter, for Typer to read."""
    declared = inspect.signature(command).parameters
    hints = get_type_hints(command, localns={"Archive": Any}, include_extras=True)
    groups = {name: GROUPS[name] for name in declared if name in GROUPS}
    shared = {name: hint for group in groups.values() for name, hint in group.items()} | _ARCHIVE
    keyword = inspect.Parameter.KEYWORD_ONLY
    parameters = [inspect.Parameter("context", keyword, annotation=Context)]
    parameters += [
        parameter.replace(kind=keyword, annotation=hints[name])
        for name, parameter in declared.items()
        if name not in (*groups, "archive")
    ]
    parameters += [
        inspect.Parameter(
            name, keyword, default=False if name == "confirmed" else None, annotation=hint
        )
        for name, hint in shared.items()
    ]

    @wraps(command)
    def run(context: Context, **given: Any) -> None:
        for name, group in groups.items():
            given[name] = {option: given.pop(option) for option in group}
        db, models = (given.pop(name) or context.find_root().params[name] for name in _ARCHIVE)
        with ExitStack() as stack:
            if "archive" in declared:
                from newsface.archive import Archive
                from newsface.cli.output import TerminalReporter

                path = db or os.environ.get("NEWSFACE_DB") or "newsface.db"
                reporter = stack.enter_context(TerminalReporter())
                given["archive"] = Archive(path, models=models, reporter=reporter)
            command(**given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
