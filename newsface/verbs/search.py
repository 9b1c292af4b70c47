"""Near spellings of a name, and why an appearance has the name it has."""

from __future__ import annotations

from rapidfuzz import fuzz, process

from newsface.captions.spelling import fold
from newsface.conclusions import TABLE_1
from newsface.store import analyses, listings, people
from newsface.store.database import Connection
from newsface.store.listings import Row

NEAR_ENOUGH = 72  # of 100
MOST_SUGGESTIONS = 5
MOST_WORDS, NEAREST_WORDS = 4, 10  # of the name; and known words that are tried for each


def suggest(connection: Connection, name: str) -> list[str]:
    """Named people whose names are spelt nearly so, nearest first."""
    wanted = fold(name)

    def nearness(known: str) -> float:
        whole = fold(known)
        return max(fuzz.ratio(wanted, part) for part in (whole, *whole.split()))

    every = people.every_word(connection)
    near = {
        word
        for part in people.words_of(name)[:MOST_WORDS]
        for word, *_ in process.extract(part, every, scorer=fuzz.ratio, limit=NEAREST_WORDS)
    }
    ranked = sorted((-nearness(known), known) for known in people.names_holding(connection, near))
    return [known for score, known in ranked[:MOST_SUGGESTIONS] if -score >= NEAR_ENOUGH]


def explain(connection: Connection, appearance: int) -> list[Row]:
    """Every candidate, best first: Table 1 for this face, and the cues pooled over its speaker."""
    row = listings.stored_appearance(connection, appearance)
    shown = listings.one_appearance(connection, appearance)
    table_1 = analyses.load_table_1(connection, row.programme_id, row.number)
    bag = analyses.load_some_bags(connection, row.programme_id, [row.bag])[row.bag]
    pooled = {candidate.name: candidate for candidate in bag.candidates}
    guesses = analyses.load_verdicts(connection, row.programme_id)[row.bag].guesses
    overruled = [c["name"] for c in shown["candidates"]] != [g.name for g in guesses[:2]]
    chances = {} if overruled or shown["confirmed"] else {g.name: g.probability for g in guesses}
    top = {candidate["name"]: candidate for candidate in shown["candidates"]}
    rows = []
    for name in dict.fromkeys([*top, *(guess.name for guess in guesses), *table_1]):
        cues = pooled[name].features if name in pooled else {}
        evidence = analyses.plain_evidence(pooled[name].evidence if name in pooled else ())
        rows.append(
            {"name": name, "probability": round(chances.get(name, 0.0), 4), "evidence": evidence}
            | top.get(name, {})
            | {
                "accepted": name == shown["name"],
                "features": {key: table_1.get(name, cues).get(key, 0.0) for key in TABLE_1},
                "cues": {key: value for key, value in cues.items() if key not in TABLE_1},
            }
        )
    return rows
