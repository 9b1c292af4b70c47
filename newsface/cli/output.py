"""Results to standard output; progress and messages to standard error."""

from __future__ import annotations

import io
import json
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from newsface.cli.options import Format
from newsface.reporting import Reporter, clock

if TYPE_CHECKING:
    from rich.progress import Progress

Row = Mapping[str, Any]
Columns = Mapping[str, str | Callable[[Row], Any]]  # by heading: a field, or how to get the cell

CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")  # would steer a terminal
PIPED_WIDTH = 240
LONGEST_DRAWN_TABLE = 300  # Rich takes about a millisecond a row
QUIET_SECONDS = 0.5
LOG_SECONDS = 60

_bars: list[Progress] = []


def _printable(text: str) -> str:
    return CONTROL.sub(" ", text)


def _clear_bars() -> None:
    while _bars:
        _bars.pop().stop()


def say(message: str) -> None:
    _clear_bars()
    print(_printable(message), file=sys.stderr)


def result(text: str) -> None:
    _clear_bars()
    use_utf8()
    print(_printable(text))


def use_utf8() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="")


def show(
    rows: Sequence[Row],
    form: Format,
    columns: Columns | None = None,
    flatten: Callable[[Row], Row] = dict,
) -> None:
    """`columns` shape the table, and `flatten` the CSV. JSON is the rows as they are."""
    _clear_bars()
    use_utf8()
    if form == Format.JSON:
        print("[" + ",\n ".join(json.dumps(row, ensure_ascii=False) for row in rows) + "]")
    elif form == Format.CSV:
        from newsface.sheets import write_sheet

        write_sheet(sys.stdout, map(flatten, rows))
    elif rows:
        columns = columns or {key.replace("_", " "): key for key in rows[0]}
        cells = [
            [_cell(row.get(get) if isinstance(get, str) else get(row)) for get in columns.values()]
            for row in rows
        ]
        (_draw if len(rows) <= LONGEST_DRAWN_TABLE else _align)(list(columns), cells)


def _cell(value: Any) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{round(value, 3):g}"
    return "" if value is None else _printable(str(value))


def _draw(headings: list[str], cells: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for index, heading in enumerate(headings):
        short = max(len(row[index]) for row in cells) <= 20 and len(headings) < 9
        table.add_column(Text(heading), overflow="fold", no_wrap=short)
    for row in cells:
        table.add_row(*map(Text, row))
    Console(width=None if sys.stdout.isatty() else PIPED_WIDTH).print(table)


def _align(headings: list[str], cells: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
    for row in (headings, *cells):
        print("  ".join(map(str.ljust, row, widths)).replace("\n", " ").rstrip())


def span(row: Row) -> str:
    return f"{clock(row['start'])}-{clock(row['end'])}"


def shortened(text: str, width: int = 70) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


class TerminalReporter(Reporter):
    """A bar on a terminal and a line a minute in a log, once the work proves long."""

    def __init__(self) -> None:
        self._began = self._logged = time.monotonic()

    def __enter__(self) -> TerminalReporter:
        return self

    def __exit__(self, *error: object) -> None:
        _clear_bars()

    def tell(self, message: str) -> None:
        say(message)

    def progress(self, task: str, share: float) -> None:
        now = time.monotonic()
        if sys.stderr.isatty() and now - self._began > QUIET_SECONDS:
            bar = _bars[0] if _bars else _start_bar()
            bar.update(bar.task_ids[0], description=_printable(task), completed=share)
        elif now - self._logged > LOG_SECONDS and share > 0:
            self._logged = now
            left = (now - self._began) * (1 - share) / share
            say(f"{share:.0%} done, about {clock(left)} left: {task}")


def _start_bar() -> Progress:
    from rich import progress
    from rich.console import Console

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        speed_estimate_period=3600,
        redirect_stdout=False,
    )
    bar.add_task("", total=1)
    bar.start()
    _bars.append(bar)
    return bar
