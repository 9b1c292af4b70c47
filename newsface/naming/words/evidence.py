"""The few sentences that show why a name was given."""

from __future__ import annotations

from newsface.conclusions import Evidence
from newsface.naming.words.cues import CUES
from newsface.naming.words.pairing import MEANINGS
from newsface.naming.words.reading import NEARBY
from newsface.naming.words.script import Script, Spoken
from newsface.naming.words.study import Study

MOST_SENTENCES = 3
WEAKEST = 0.25  # of the best mention's worth
CONTEXT = 110  # characters on each side of a name


def word_evidence(study: Study, talker: int, person: int) -> tuple[Evidence, ...]:
    """The talker's own best mentions, or those of the turn through which they have the name."""
    share, other = study.best_link(talker, person)
    own = _best_mentions(study, talker, person)
    if share <= study.opinions[talker].get(person, 0):
        return own
    reason = "seems to be the speaker who is {}"
    borrowed = _best_mentions(study, other, person)[:1]
    if not borrowed or study.talkers[other].speaker in study.shown:
        here = study.talkers[talker].turns[0]
        turn = study.cast.turns[min(study.talkers[other].turns, key=lambda t: abs(t - here))]
        name = study.reading.script.people[person]
        return (Evidence("link", turn.start, name, reason.format("named here")), *own)
    linked = Evidence("link", borrowed[0].time, borrowed[0].text, reason.format("meant here"))
    return (linked, *own[: MOST_SENTENCES - 1])


def quote(script: Script, mention: Spoken, reason: str) -> Evidence:
    sentence, name = script.sentences[mention.turn][mention.sentence], mention.mention
    first, last = max(sentence.first, name.first - CONTEXT), min(sentence.last, name.last + CONTEXT)
    words = script.transcript.text[first:last].split()
    if first > sentence.first:
        words[0] = "…"
    if last < sentence.last:
        words[-1] = "…"
    return Evidence("caption", round(mention.time, 2), " ".join(words), reason)


def _best_mentions(study: Study, talker: int, person: int) -> tuple[Evidence, ...]:
    reading, pairing = study.reading, study.pairings[talker].get(person)
    if pairing is None:
        return ()
    worths = []
    for mention, places in pairing.mentions:
        meaning = reading.meanings[mention].tolist()
        direct = sum(meaning[MEANINGS[place]] for place in places if place in MEANINGS)
        nearby = 0 if places == ["own"] else meaning[NEARBY] * (0.2 if places else 0.02)
        worths.append((direct + nearby, mention, places))
    worths.sort(reverse=True)
    quotes: dict[str, Evidence] = {}
    for worth, mention, places in worths[:MOST_SENTENCES]:
        if worth >= WEAKEST * worths[0][0]:
            reason = _reason(reading.cues[mention], places)
            found = quote(reading.script, reading.script.spoken[mention], reason)
            quotes.setdefault(found.text, found)
    return tuple(quotes.values())


def _reason(cues: dict[int, float], places: list[str]) -> str:
    """Cues are listed from the most telling to the least."""
    reasons = (
        CUES[cue].reasons.get(place)
        for cue, value in cues.items()
        for place in reversed(places)
        if value >= 0.5
    )
    fallback = "said by this speaker" if places == ["own"] else "named in the story"
    return next(filter(None, reasons), fallback)
