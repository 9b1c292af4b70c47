"""From a programme's stored verdicts, links and corrections to the names that users see."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from newsface.captions.spelling import fold, group_spellings, same_person
from newsface.conclusions import Bag, Banner, Evidence, Guess, Naming, Verdict
from newsface.corrections import Correction, Place
from newsface.naming.settling import review_priority, settle
from newsface.store import analyses, entries, namings, people, programmes
from newsface.store.database import Connection
from newsface.store.schema import SECONDS


def publish_with_followers(connection: Connection, changed: Collection[int]) -> None:
    """Also the programmes that take a name from these."""
    for programme in dict.fromkeys([*changed, *namings.linked_to(connection, changed)]):
        publish(connection, programme)
    people.use_best_spellings(connection)


def publish(
    connection: Connection,
    programme: int,
    decided: tuple[Sequence[Bag], Sequence[Verdict]] | None = None,
) -> None:
    """`decided` saves reading those again. End the transaction with `use_best_spellings`."""
    stored = programmes.find(connection, id=programme)
    content_hash = stored.content_hash
    rows = analyses.load_appearances(connection, programme)
    banners = analyses.load_banners(connection, programme)
    bags, verdicts = decided or (
        analyses.load_bag_outlines(connection, programme),
        analyses.load_verdicts(connection, programme),
    )
    linked = {}
    for link in namings.load_links(connection, programme):
        text = f"the same voice and face as {link.name} in {link.video}"
        evidence = Evidence("link", rows[bags[link.number].appearances[0]].start, text)
        linked[link.number] = Guess(link.name, link.probability, (evidence,)), link.person_id
    settled = settle(
        [analyses.appearance_of(row) for row in rows],
        banners,
        bags,
        verdicts,
        linked,
        [*_withheld(stored), *entries.standing(connection, content_hash=content_hash)],
    )
    settled = _with_people(connection, settled, content_hash)
    summaries = [_summary(naming, rows, banners) for naming in settled]
    namings.save(connection, programme, settled, summaries, rows)
    people.respell_later(connection, {naming.person for naming in settled if naming.person})


def _withheld(programme: Any) -> list[Correction]:
    """A forgotten person's words must go to nobody else, whoever they now sound like."""
    places = tuple(Place(**place) for place in programme.withheld or ())
    return [Correction("split", places), Correction("anonymous", places)] if places else []


def _with_people(connection: Connection, settled: Sequence[Naming], scope: str) -> list[Naming]:
    """Give each accepted name its person. One who was merged goes by the survivor's name."""
    names = dict.fromkeys(naming.name for naming in settled if naming.name)
    ids = people.spelling_ids(connection, names)
    known = people.known(connection, ids.values(), ("", scope))
    merged = people.merged(connection)
    result = []
    for naming in settled:
        person = naming.person if naming.name else None
        if naming.name and person is None:
            if ids[naming.name] not in known:
                known[ids[naming.name]] = _enter(connection, naming.name, ids[naming.name], scope)
            person = known[ids[naming.name]]
        if person in merged:
            survivor = people.get(connection, person)
            first = replace(naming.guesses[0], name=survivor.name)
            naming, person = replace(naming, guesses=(first, *naming.guesses[1:])), survivor.id
        result.append(replace(naming, person=person))
    return result


def _enter(connection: Connection, name: str, spelling: int, scope: str) -> int:
    """A new spelling joins the one person it fits. A surname joins nobody beyond its programme."""
    lone = sum(len(fold(word)) > 1 for word in name.split()) < 2
    near = {} if lone else people.sharing_a_word(connection, name)
    fitting = [
        person for person, spelt in near.items() if len(group_spellings([name, *spelt])) == 1
    ]
    person = fitting[0] if len(fitting) == 1 else people.add(connection, name)
    people.add_spelling(connection, person, spelling, scope if lone else "")
    return person


def _summary(naming: Naming, rows: Sequence[Any], banners: Sequence[Banner]) -> dict[str, Any]:
    own = [rows[index] for index in naming.appearances]
    seconds = dict.fromkeys(SECONDS, 0.0)
    for row in own:
        seen, length = row.x is not None, row.end - row.start if row.story_id else 0.0
        for name, counts in zip(SECONDS, (seen, seen and row.speaking, not seen), strict=True):
            seconds[name] += length * counts
    tracks = {row.track for row in own}
    theirs = [
        b for b in banners if b.track in tracks and naming.name and same_person(b.name, naming.name)
    ]
    role_lines = Counter(banner.role_line for banner in theirs if banner.role_line)
    speaking = seconds["speaking_on_camera"] + seconds["speaking_off_camera"]
    return {
        **seconds,
        "role": own[0].role,
        "role_line": max(role_lines, key=role_lines.__getitem__, default=None),
        "shown": max(theirs, key=lambda banner: banner.confidence).shown if theirs else None,
        "priority": review_priority(naming, speaking),
    }
