"""Find the spans that overlap another, without looking at them all."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Generic, TypeVar

from newsface.records import Span

S = TypeVar("S", bound=Span)


class Timeline(Generic[S]):
    def __init__(self, spans: Sequence[S]) -> None:
        self.spans = spans
        self._order = sorted(range(len(spans)), key=lambda index: spans[index].start)
        self._starts = [spans[index].start for index in self._order]
        self._reached = list(accumulate((spans[index].end for index in self._order), max))

    def during(self, span: Span) -> list[int]:
        """Indices, in order of start."""
        first, last = bisect_right(self._reached, span.start), bisect_left(self._starts, span.end)
        return [index for index in self._order[first:last] if self.spans[index].end > span.start]

    def most(self, span: Span) -> S | None:
        """The one that overlaps it longest."""
        return max((self.spans[i] for i in self.during(span)), key=span.overlap, default=None)
