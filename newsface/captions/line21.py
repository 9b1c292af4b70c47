"""CEA-608 ("line 21") captions, from their byte pairs to cards. ttconv names the codes.

Only the words are followed, and each is given once. FFmpeg's decoder is not used, as it mixes a
field's two channels, ignores the backspaces of live captioners and drops lines at a change of mode.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from typing import Any

from ttconv.scc.codes.control_codes import SccControlCode as Control
from ttconv.scc.codes.extended_characters import SccExtendedCharacter
from ttconv.scc.codes.mid_row_codes import SccMidRowCode
from ttconv.scc.codes.preambles_address_codes import SccPreambleAddressCode
from ttconv.scc.codes.special_characters import SccSpecialCharacter
from ttconv.scc.word import SccWord

from newsface.captions.cards import Card, Line

Pair = tuple[float, int, int]  # a time and two bytes, without their parity bits

LINGER = 1.0  # seconds that a rolling line lasts after its last letter
LONGEST_SHOWN = 16.0  # seconds; receivers erase a caption that nothing follows
_SECOND_CHANNEL = 0x08
_DIRECT = (Control.RU2, Control.RU3, Control.RU4, Control.RDC)
_TEXT_SERVICE = (Control.TR, Control.RTD)
_TABS = {Control.TO1: 1, Control.TO2: 2, Control.TO3: 3}


def decode_field(pairs: Iterable[Pair]) -> tuple[list[Card], list[Card]]:
    """The field's two channels: CC1 and CC2, or CC3 and CC4."""
    channels = _Channel(), _Channel()
    channel: _Channel | None = channels[0]
    last_code, time = None, 0.0
    for time, first, second in pairs:
        if 0x10 <= first < 0x20:
            doubled = (first, second) == last_code  # codes are sent twice, against loss
            last_code = None if doubled else (first, second)
            channel = channels[bool(first & _SECOND_CHANNEL)]
            if not doubled:
                channel.obey(_code(first & ~_SECOND_CHANNEL, second), time)
        elif 0 < first < 0x10:  # programme data follows, until the next code
            channel = last_code = None
        elif letters := _letters(first, second):
            last_code = None
            if channel:
                channel.write(letters, time)
    return channels[0].finish(time), channels[1].finish(time)


@cache
def _code(first: int, second: int) -> Any:
    return SccWord(first, second).get_code()


@cache
def _letters(*pair: int) -> str:
    return SccWord(*(byte if 0x20 <= byte < 0x7F else 0 for byte in pair)).to_text()


class _Channel:
    def __init__(self) -> None:
        self._cards: list[Card] = []
        self._mode = Control.RU2  # for a recording that begins in mid-line
        self._hidden: dict[int, list[str]] = {}  # the rows of the next pop-on caption
        self._shown: Card | None = None
        self._line: list[str] = []  # what is being written straight to the screen
        self._began = self._written = 0.0
        self._row, self._column = 15, 0

    def write(self, letters: str, time: float) -> None:
        if self._mode in _TEXT_SERVICE:
            return
        cells = self._cells()
        if cells is self._line:
            self._began, self._written = self._began if cells else time, time
        cells += " " * (self._column - len(cells))
        cells[self._column : self._column + len(letters)] = letters
        self._column += len(letters)

    def obey(self, code: Any, time: float) -> None:
        if isinstance(code, Control):
            self._control(code, time)
        elif self._mode in _TEXT_SERVICE:
            return
        elif isinstance(code, SccPreambleAddressCode):
            row, column = code.get_row(), code.get_indent() or 0
            if self._mode in _DIRECT and (row != self._row or column == 0):
                self._end_line(time)
            self._row, self._column = row, column
        elif isinstance(code, SccMidRowCode):
            self.write(" ", time)
        elif isinstance(code, SccSpecialCharacter | SccExtendedCharacter):
            if isinstance(code, SccExtendedCharacter):  # it follows a stand-in for old receivers
                self._column = max(0, self._column - 1)
            self.write(code.get_unicode_value(), time)

    def finish(self, time: float) -> list[Card]:
        self._erase(time + LINGER)
        return sorted(self._cards, key=lambda card: card.start)

    def _control(self, code: Control, time: float) -> None:
        if code in _DIRECT:
            if self._shown:
                self._erase(time)
            self._mode = code
        elif code is Control.RCL or code in _TEXT_SERVICE:
            if code is Control.RCL and self._line:
                self._end_line(time)
            self._mode = code
        elif code is Control.EDM:
            self._erase(time)
        elif code is Control.ENM:
            self._hidden = {}
        elif code is Control.EOC:
            self._erase(time)
            self._shown = Card(time, time, _lines(row for _, row in sorted(self._hidden.items())))
            self._hidden, self._mode, self._column = {}, Control.RCL, 0
        elif self._mode in _TEXT_SERVICE:
            return
        elif code is Control.CR and self._mode in _DIRECT:
            self._end_line(time)
        elif code is Control.BS and self._column:
            self._column -= 1
            self._cells()[self._column : self._column + 1] = " "
        elif code is Control.DER:
            del self._cells()[self._column :]
        self._column += _TABS.get(code, 0)

    def _cells(self) -> list[str]:
        return self._line if self._mode in _DIRECT else self._hidden.setdefault(self._row, [])

    def _end_line(self, time: float) -> None:
        self._keep(self._began, min(time, self._written + LINGER), _lines([self._line]))
        self._line, self._column = [], 0

    def _erase(self, time: float) -> None:
        if self._line:
            self._end_line(time)
        if shown := self._shown:
            self._keep(shown.start, min(time, shown.start + LONGEST_SHOWN), shown.lines)
        self._shown = None

    def _keep(self, start: float, end: float, lines: tuple[Line, ...]) -> None:
        if lines:
            self._cards.append(Card(round(start, 3), round(end, 3), lines))


def _lines(rows: Iterable[list[str]]) -> tuple[Line, ...]:
    return tuple(Line(text) for row in rows if (text := " ".join("".join(row).split())))
