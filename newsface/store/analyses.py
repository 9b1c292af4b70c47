"""An `Analysis` and the model's verdicts into their tables, and what later steps need back."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table, insert, select

from newsface.conclusions import (
    ANALYSIS_VERSION,
    Analysis,
    Appearance,
    Bag,
    Banner,
    Candidate,
    Evidence,
    Guess,
    Verdict,
)
from newsface.records import Box
from newsface.store import schema
from newsface.store.database import clear, insert_numbered, rows_of, rows_with
from newsface.store.observations import save_embeddings

TABLES = (
    schema.appearances,
    schema.stories,
    schema.adverts,
    schema.soundbites,
    schema.features,
    schema.banners,
    schema.bags,
    schema.rankings,
    schema.links,
)
GUESSES_WITH_EVIDENCE = 3  # the top two, and the one that a rejection moves up
NO_BOX = dict.fromkeys(schema.BOX)


def save(connection: Connection, programme: int, analysis: Analysis) -> None:
    clear(connection, programme, *TABLES)
    connection.execute(schema.links.delete().filter_by(source_programme=programme))
    _save_appearances(connection, programme, analysis)
    adverts = [story for story in analysis.stories if story.advert]
    insert_numbered(connection, schema.adverts, programme, map(vars, adverts))
    insert_numbered(connection, schema.banners, programme, map(vars, analysis.banners))
    features = (
        {"candidates": {candidate.name: _rounded(candidate.features) for candidate in candidates}}
        for candidates in analysis.table_1
    )
    insert_numbered(connection, schema.features, programme, features)
    bags = (
        {
            "appearances": list(map(int, bag.appearances)),
            "rivals": list(map(int, bag.rivals)),
            "candidates": list(map(_plain, bag.candidates)),
            "bannered": any(candidate.on_banner for candidate in bag.candidates),
        }
        for bag in analysis.bags
    )
    insert_numbered(connection, schema.bags, programme, bags)
    cast = analysis.cast
    speakers = [cast.speakers[cast.appearances[b.appearances[0]].speaker] for b in analysis.bags]
    heard = [speaker.embeddings if "voice" in speaker.embeddings else {} for speaker in speakers]
    save_embeddings(connection, programme, "bags", heard)
    news_seconds = sum(story.duration for story in analysis.stories if not story.advert)
    connection.execute(
        schema.programmes.update().filter_by(id=programme),
        {"analysis_version": ANALYSIS_VERSION, "news_seconds": news_seconds},
    )


def _save_appearances(connection: Connection, programme: int, analysis: Analysis) -> None:
    news = [index for index, story in enumerate(analysis.stories) if not story.advert]
    stories = [
        vars(analysis.stories[index]) | {"number": number, "text": analysis.story_words[index]}
        for number, index in enumerate(news, 1)
    ]
    story_ids = dict(zip(news, _add(connection, schema.stories, programme, stories), strict=True))
    texts = [
        {"text": " ".join(filter(None, (analysis.said[index] for index in soundbite)))}
        for soundbite in analysis.soundbites
    ]
    soundbite_ids = _add(connection, schema.soundbites, programme, texts)
    soundbite_of = {
        index: soundbite_id
        for soundbite, soundbite_id in zip(analysis.soundbites, soundbite_ids, strict=True)
        for index in soundbite
    }
    bag_of = {
        index: number for number, bag in enumerate(analysis.bags) for index in bag.appearances
    }
    starts = [story.start for story in analysis.stories]
    rows = [
        {
            **vars(appearance),
            **(appearance.box._asdict() if appearance.box else NO_BOX),
            "number": index,
            "bag": bag_of[index],
            "verdict": bag_of[index],
            "story_id": story_ids.get(max(0, bisect_right(starts, appearance.middle) - 1)),
            "soundbite_id": soundbite_of.get(index),
            "role": analysis.roles[appearance.speaker],
            "text": analysis.said[index],
        }
        for index, appearance in enumerate(analysis.cast.appearances)
    ]
    _add(connection, schema.appearances, programme, sorted(rows, key=lambda row: row["start"]))


def _add(connection: Connection, table: Table, programme: int, rows: list[dict]) -> list[int]:
    """Insert a programme's rows and give their ids, which rise in the rows' order."""
    if rows:
        connection.execute(insert(table), [row | {"programme_id": programme} for row in rows])
    ids = select(table.c.id).filter_by(programme_id=programme).order_by(table.c.id)
    return list(connection.scalars(ids))


def _rounded(features: Mapping[str, float]) -> dict[str, float]:
    return {name: round(float(value), 4) for name, value in features.items()}


def plain_evidence(evidence: Sequence[Evidence]) -> list[dict[str, Any]]:
    return [vars(piece) | {"time": round(float(piece.time), 2)} for piece in evidence]


def _plain(candidate: Candidate) -> dict[str, Any]:
    return {
        "name": candidate.name,
        "features": _rounded(candidate.features),
        "evidence": plain_evidence(candidate.evidence),
        "in_captions": bool(candidate.in_captions),
        "on_banner": bool(candidate.on_banner),
    }


def _with_evidence(fields: dict[str, Any]) -> dict[str, Any]:
    return fields | {"evidence": tuple(Evidence(**piece) for piece in fields["evidence"])}


def _bag(row: Any, candidates: Iterable[dict[str, Any]]) -> Bag:
    whole = tuple(Candidate(**_with_evidence(fields)) for fields in candidates)
    return Bag(tuple(row.appearances), whole, tuple(row.rivals))


def load_bags(connection: Connection, programme: int) -> list[Bag]:
    return [_bag(row, row.candidates) for row in rows_of(connection, schema.bags, programme)]


def load_bag_outlines(connection: Connection, programme: int) -> list[Bag]:
    """Without their candidates, which are most of the cost."""
    columns = select(*schema.bags.c["appearances", "rivals"]).filter_by(programme_id=programme)
    return [_bag(row, ()) for row in connection.execute(columns.order_by(schema.bags.c.number))]


def load_some_bags(
    connection: Connection, programme: int, numbers: Collection[int], bannered: bool = False
) -> dict[int, Bag]:
    """Those with these numbers and, if asked, every one that a banner names."""
    wanted: Any = schema.bags.c.number.in_(numbers)
    statement = schema.bags.select().filter_by(programme_id=programme)
    rows = connection.execute(
        statement.where(wanted | schema.bags.c.bannered if bannered else wanted)
    )
    return {row.number: _bag(row, row.candidates) for row in rows}


def load_table_1(connection: Connection, programme: int, number: int) -> dict[str, dict]:
    statement = select(schema.features.c.candidates).filter_by(
        programme_id=programme, number=number
    )
    return connection.execute(statement).scalar_one()


def load_appearances(connection: Connection, programme: int) -> list[Any]:
    """The rows; `appearance_of` gives each one's value."""
    return rows_of(connection, schema.appearances, programme)


def appearance_of(row: Any) -> Appearance:
    box = None if row.x is None else Box(row.x, row.y, row.width, row.height)
    return Appearance(row.start, row.end, row.speaker, row.speaking, row.track, box)


def load_banners(connection: Connection, programme: int) -> list[Banner]:
    return [
        Banner(row.start, row.end, row.track, row.name, row.shown, row.role_line, row.confidence)
        for row in rows_of(connection, schema.banners, programme)
    ]


def save_verdicts(connection: Connection, programme: int, verdicts: Sequence[Verdict]) -> None:
    clear(connection, programme, schema.rankings)
    rows = (
        {
            "accepted": bool(verdict.accepted),
            "guesses": [
                {
                    "name": guess.name,
                    "probability": float(guess.probability),
                    "evidence": plain_evidence(guess.evidence * (rank < GUESSES_WITH_EVIDENCE)),
                }
                for rank, guess in enumerate(verdict.guesses)
            ],
        }
        for verdict in verdicts
    )
    insert_numbered(connection, schema.rankings, programme, rows)


def load_verdicts(connection: Connection, programme: int) -> list[Verdict]:
    return list(map(_verdict, rows_of(connection, schema.rankings, programme)))


def load_unaccepted(connection: Connection, programme: int) -> dict[int, Verdict]:
    rows = rows_with(connection, schema.rankings, programme_id=programme, accepted=False)
    return {row.number: _verdict(row) for row in rows}


def _verdict(row: Any) -> Verdict:
    return Verdict(tuple(Guess(**_with_evidence(fields)) for fields in row.guesses), row.accepted)
