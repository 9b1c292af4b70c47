"""Take one person out of a programme's observations: name, faces and voice."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from rapidfuzz import fuzz

from newsface.captions.lexicon import look_up
from newsface.captions.spelling import fold, same_person
from newsface.conclusions import Appearance, Banner
from newsface.records import Captions, Mention, Overlay, Picture, Programme, Signal, Sound, Span

REMOVED = "[removed]"
WORD = re.compile(r"[^\W_]+(?:['’](?![sS]\b)[^\W_]+)*")
MISSPELT = 82  # of 100: how alike a word must be to a long surname to be a slip for it
LONG_SURNAME = 6
WITH_THE_BANNER = 1.5  # seconds: a line that comes and goes this close to a name is its role line
VOICE_MARGIN = 1.0  # seconds: a voiceprint reaches this far beyond its own moment


def words_in(text: str) -> list[str]:
    return [fold(word) for word in WORD.findall(text)]


def erase(
    programme: Programme,
    names: Collection[str],
    appearances: Sequence[Appearance],
    banners: Sequence[Banner],
) -> Programme:
    """What they said stays, as the words of nobody in particular."""
    speech = [appearance for appearance in appearances if appearance.speaking]
    tracks = {appearance.track for appearance in appearances}
    theirs = [b for b in banners if b.track in tracks or is_one_of(b.name, names)]
    picture, sound, captions = programme.picture, programme.sound, programme.captions
    return replace(
        programme,
        picture=picture and _unseen(picture, tracks | {b.track for b in theirs}, names, theirs),
        sound=sound and _unheard(sound, speech),
        captions=captions and _unmentioned(captions, names),
    )


def is_one_of(name: str, names: Iterable[str]) -> bool:
    return any(same_person(name, theirs) for theirs in names)


def without_names(text: str, names: Collection[str]) -> str:
    return _blanked(text, _name_words(text, names))


def _name_words(
    text: str, names: Collection[str], mentions: Sequence[Mention] = ()
) -> list[re.Match[str]]:
    """The words of their names in full, and their surname wherever it is no one else's."""
    words = list(WORD.finditer(text))
    folded = [fold(word[0]) for word in words]
    starts = [word.start() for word in words]
    spellings = [spelling for name in names if (spelling := words_in(name))]
    found = {i for i, word in enumerate(folded) if any(_is_surname(word, s[-1]) for s in spellings)}
    for mention in mentions:
        inside = range(
            bisect_right(starts, mention.first - 1), bisect_right(starts, mention.last - 1)
        )
        alone = len(inside) == 1 and any(folded[inside[0]] in spelling for spelling in spellings)
        if alone or is_one_of(text[mention.first : mention.last], names):
            found.update(inside)
        elif len(inside) > 1:
            found.difference_update(inside)
    for spelling in spellings:
        for first in range(len(folded)):
            if len(spelling) > 1 and folded[first : first + len(spelling)] == spelling:
                found.update(range(first, first + len(spelling)))
    return [words[index] for index in sorted(found)]


def _is_surname(word: str, surname: str) -> bool:
    slip = len(surname) >= LONG_SURNAME and fuzz.ratio(word, surname) >= MISSPELT
    return (word == surname or slip) and look_up(word).word <= look_up(word).capitalised


def _blanked(text: str, words: Sequence[re.Match[str]], offset: int = 0) -> str:
    """`text` begins at `offset` in the text that the words were found in."""
    for word in reversed(words):
        if offset <= word.start() < offset + len(text):
            text = text[: word.start() - offset] + REMOVED + text[word.end() - offset :]
    return text


def _unmentioned(captions: Captions, names: Collection[str]) -> Captions:
    words = _name_words(captions.text, names, captions.mentions)
    offsets = accumulate((len(cue.text) + 1 for cue in captions.cues), initial=0)
    cues = tuple(
        replace(
            cue,
            text=_blanked(cue.text, words, offset),
            speaker="SPEAKER" if cue.speaker and is_one_of(cue.speaker, names) else cue.speaker,
        )
        for cue, offset in zip(captions.cues, offsets, strict=False)
    )
    starts = [word.start() for word in words]
    growth = list(accumulate((len(REMOVED) - len(word[0]) for word in words), initial=0))
    mentions = tuple(
        replace(mention, first=mention.first + growth[before], last=mention.last + growth[before])
        for mention in captions.mentions
        if (before := bisect_right(starts, mention.first - 1))
        == bisect_right(starts, mention.last - 1)
    )
    return replace(captions, cues=cues, mentions=mentions)


def _unseen(
    picture: Picture,
    tracks: Collection[int | None],
    names: Collection[str],
    banners: Sequence[Span],
) -> Picture:
    def tells_of_them(line: Overlay) -> bool:
        return bool(_name_words(line.text, names)) or any(
            max(abs(line.start - banner.start), abs(line.end - banner.end)) <= WITH_THE_BANNER
            for banner in banners
        )

    return replace(
        picture,
        tracks=tuple(track for index, track in enumerate(picture.tracks) if index not in tracks),
        overlays=tuple(line for line in picture.overlays if not tells_of_them(line)),
    )


def _unheard(sound: Sound, speech: Sequence[Span]) -> Sound:
    def silenced(signal: Signal) -> Signal:
        values = signal.values.copy()
        margin = VOICE_MARGIN if signal.rate < 10 else 0
        for span in speech:
            first = max(0, int((span.start - margin) * signal.rate))
            values[first : int((span.end + margin) * signal.rate) + 1] = 0
        return Signal(signal.rate, values)

    turns = [
        t for t in sound.turns if sum(map(t.overlap, speech)) < min(VOICE_MARGIN, t.duration / 2)
    ]
    return Sound(tuple(turns), {name: silenced(signal) for name, signal in sound.signals.items()})
