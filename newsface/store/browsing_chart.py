"""Speaking time through the months, for whatever a search finds."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np
from sqlalchemy import Connection, Select, func, select

from newsface.store.browsing import SPEAKING, WITH_VERDICTS, listed
from newsface.store.browsing_scope import Ids, Scope
from newsface.store.conditions import InOrder, on_programmes
from newsface.store.listings import Row
from newsface.store.schema import appearances, programmes, verdicts

DAY = func.substr(programmes.c.date, 1, 10)
# Past these many, an evenly spread sample is read and scaled up.
MOST_HITS = {"soundbites": 1500, "stories": 300}
MOST_PROGRAMMES, MOST_PROGRAMMES_IN_DETAIL = 300, 60


def speaking_by_date(connection: Connection, scope: Scope, exact: bool) -> Row:
    """Seconds found and seconds analysed, by date, and whether the first are estimates."""
    if scope.hits:
        table = next(iter(scope.hits))
        every = scope.hits_in(table, scope.places)
        chosen = _sample(every, None if exact else MOST_HITS[table])
        ids, places = scope.hits[table]
        where = scope.on_appearances(np.unique(places[np.isin(ids, chosen)]), **{table: chosen})
        statement = _in_detail(where)
    elif scope.filters.with_ is not None:
        every = scope.places
        chosen = _sample(every, None if exact else MOST_PROGRAMMES_IN_DETAIL)
        statement = _in_detail(scope.on_appearances(chosen))
    else:
        every = scope.places
        chosen = _sample(every, None if exact or scope.by_name else MOST_PROGRAMMES)
        programme: Any = verdicts.c.programme_id + 0 if scope.by_name else verdicts.c.programme_id
        statement = (
            select(DAY, func.total(SPEAKING))
            .join_from(verdicts, programmes)
            .where(programme.in_(listed(scope.programmes[chosen].tolist())))
        )
    scale = len(every) / max(len(chosen), 1)
    found = connection.execute(statement.where(*scope.on_verdicts).group_by(DAY))
    analysed = select(DAY, func.total(programmes.c.news_seconds)).where(
        *on_programmes(replace(scope.filters, confirmed=False))
    )
    return {
        "seconds": {day: seconds * scale for day, seconds in found},
        "analysed": {row[0]: row[1] for row in connection.execute(analysed.group_by(DAY))},
        "estimated": scale > 1,
    }


def _in_detail(where: list[Any]) -> Select:
    """Adverts are left out, as they are from each verdict's totals."""
    length = func.total(appearances.c.end - appearances.c.start)
    news = appearances.c.story_id + 0 > 0
    return (
        select(DAY, length)
        .select_from(
            InOrder(WITH_VERDICTS, programmes, programmes.c.id == appearances.c.programme_id)
        )
        .where(appearances.c.speaking, news, *where)
    )


def _sample(every: Ids, most: int | None) -> Ids:
    """One from each of `most` equal runs, at a place in it that follows no schedule's rhythm."""
    if most is None or len(every) <= most:
        return every
    offsets = np.arange(most) * math.sqrt(2) % 1
    return every[np.unique(((np.arange(most) + offsets) * len(every) / most).astype(int))]
