"""Keep forgotten people out of a programme, before any of it is written."""

from __future__ import annotations

from collections.abc import Iterable

from newsface.conclusions import Appearance
from newsface.corrections import Place
from newsface.naming.analysis import analyse
from newsface.naming.erasure import erase, is_one_of, words_in
from newsface.naming.labeler import decide
from newsface.naming.model import Model
from newsface.pipeline import NamingSettings
from newsface.records import Programme
from newsface.store.forgetting import Forgotten

LONGEST_NAME = 5  # words
PROBABLY_THEM = 0.5
COLUMNS = 8  # across the picture, to tell apart the faces of one moment


def name_key(name: str) -> str:
    return " ".join(words_in(name))


def place_keys(content_hash: str, appearance: Appearance) -> list[str]:
    """One for each whole second well inside the appearance. They find a face that no text names."""
    column = int(appearance.box.centre[0] * COLUMNS) if appearance.box else "voice"
    seconds = range(int(appearance.start + 1.5), int(appearance.end - 0.5) + 1)
    return [f"{content_hash} {second} {column}" for second in seconds]


def withhold(
    programme: Programme,
    content_hash: str,
    forgotten: Forgotten,
    settings: NamingSettings,
    model: Model,
) -> tuple[Programme, list[Place]]:
    """The programme without them, and where they spoke, which must go to no other name."""
    analysis = analyse(programme, settings)
    found = [banner.name for banner in analysis.banners]
    if captions := programme.captions:
        text = captions.text
        found += [text[mention.first : mention.last] for mention in captions.mentions]
        found += [*_runs_of_words(text), *filter(None, (cue.speaker for cue in captions.cues))]
    for line in programme.picture.overlays if programme.picture else ():
        found += _runs_of_words(line.text)
    names = {name for name in set(found) if name_key(name) in forgotten}
    theirs: list[Appearance] = []
    for bag, verdict in zip(analysis.bags, decide(analysis.bags, model), strict=True):
        own = [analysis.cast.appearances[index] for index in bag.appearances]
        likely = (guess.name for guess in verdict.guesses if guess.probability >= PROBABLY_THEM)
        keys = (key for appearance in own for key in place_keys(content_hash, appearance))
        if any(is_one_of(name, names) for name in likely) or any(key in forgotten for key in keys):
            theirs += own
    speech = [Place(each.start, each.end) for each in theirs if each.speaking]
    return erase(programme, names, theirs, analysis.banners), speech


def _runs_of_words(text: str) -> Iterable[str]:
    words = words_in(text)
    return (
        " ".join(words[first : first + length])
        for length in range(2, LONGEST_NAME + 1)
        for first in range(len(words) - length + 1)
    )
