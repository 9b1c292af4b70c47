"""Dated amounts as the bars of a chart: by day, month or year, whichever fits."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from datetime import date

from newsface.store.listings import Row

MOST_BARS = 72
LENGTHS = {"day": 10, "month": 7, "year": 4}  # of a date's text


def bars(seconds: Mapping[str | None, float], analysed: Mapping[str | None, float]) -> Row:
    """Every period from the first programme to the last, so that a gap in the archive shows."""
    dates = sorted(day for day in analysed if day)
    finest = min(map(len, dates), default=LENGTHS["day"])
    fitting = (unit for unit, length in LENGTHS.items() if length <= finest)
    unit = next((u for u in fitting if u != "year" and _count(dates, u) <= MOST_BARS), "year")
    found, hours = _summed(seconds, unit), _summed(analysed, unit)
    return {
        "unit": unit,
        "bars": [
            {"period": period, "seconds": round(found[period], 1), "analysed": round(hours[period])}
            for period in _periods(dates, unit)
        ],
        "undated": round(seconds.get(None, 0.0), 1),
        "total": round(sum(seconds.values()), 1),
    }


def _summed(amounts: Mapping[str | None, float], unit: str) -> dict[str, float]:
    sums: dict[str, float] = defaultdict(float)
    for day, amount in amounts.items():
        sums[(day or "")[: LENGTHS[unit]]] += amount
    return sums


def _number(day: str, unit: str) -> int:
    if unit == "day":
        return date.fromisoformat(day).toordinal()
    return int(day[:4]) * 12 + int(day[5:7]) - 1 if unit == "month" else int(day[:4])


def _count(dates: list[str], unit: str) -> int:
    return _number(dates[-1], unit) - _number(dates[0], unit) + 1 if dates else 0


def _periods(dates: list[str], unit: str) -> list[str]:
    first = _number(dates[0], unit) if dates else 0
    numbers = range(first, first + _count(dates, unit))
    if unit == "day":
        return [date.fromordinal(number).isoformat() for number in numbers]
    if unit == "month":
        return [f"{number // 12:04}-{number % 12 + 1:02}" for number in numbers]
    return [f"{number:04}" for number in numbers]
