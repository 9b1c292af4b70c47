"""What is wrong with a recording, and where, in words for the user."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from newsface.records import Span
from newsface.reporting import clock

if TYPE_CHECKING:
    from newsface.media.opening import Recording

ONE_STRETCH = 2.0  # seconds; faults closer than this are told as one
MOST_TOLD = 5
SHORTFALL = 2.0  # seconds, and a hundredth of the length, by which a header may be out


def stretches_in_words(faults: Iterable[Span]) -> str:
    """Such as `at 0:12 and from 3:05 to 3:20`."""
    joined: list[Span] = []
    for fault in sorted(faults, key=lambda span: span.start):
        if joined and joined[-1].gap(fault) < ONE_STRETCH:
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, fault.end))
        else:
            joined.append(fault)
    edges = [(clock(max(0, span.start)), clock(max(0, span.end))) for span in joined]
    told = [f"at {start}" if start == end else f"from {start} to {end}" for start, end in edges]
    if len(told) > MOST_TOLD + 1:
        told[MOST_TOLD:] = [f"in {len(told) - MOST_TOLD} more places up to {edges[-1][1]}"]
    return " and ".join(filter(None, [", ".join(told[:-1]), told[-1]]))


def survey_notes(probed: Recording, surveyed: Recording) -> list[str]:
    notes = []
    parts = surveyed.timeline.parts if surveyed.timeline else ()
    if jumps := [Span(part.start, part.start) for part in parts[1:]]:
        notes.append(
            f"The recording's clock jumps {stretches_in_words(jumps)}, at a splice or where "
            "something was lost. Times run on without a gap."
        )
    elif not probed.spliceable and surveyed.duration < 0.99 * probed.duration - SHORTFALL:
        notes.append(
            f"The file is cut short: it ends at {clock(surveyed.duration)}, "
            f"but its header says {clock(probed.duration)}."
        )
    return notes
