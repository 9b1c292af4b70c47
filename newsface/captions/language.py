"""Whether captions have words at all, and whether those are English."""

from __future__ import annotations

import re
from collections.abc import Iterable

from newsface.captions.folding import fold
from newsface.records import Cue

FEWEST_WORDS = 4  # distinct ones; a decoder's leavings have fewer
LEAST_ENGLISH_SHARE = 0.08  # English speech has about 0.3 of these words, and Dutch 0.03
ENOUGH_WORDS = 40  # to judge by that share

_FIRST_UNSPACED_SCRIPT = "\u0e00"  # Thai; Chinese and Japanese come later
_NOT_SPEECH = re.compile(
    r"\[[^\]]{0,80}\]|\([^)]{0,80}\)|www\.\S+|\b(caption(s|ed|ing)|subtitles) (\w+ )?by\b.*", re.I
)
_ENGLISH = re.compile(
    "the|and|of|to|is|that|you|it|its|we|this|with|for|have|has|are|were|be|been|they|he|she|his|"
    "not|but|what|from|at|there|our|said|will|would|about"
)
_FOREIGN = re.compile(
    "el|los|las|que|una|del|por|para|con|es|y|les|des|est|et|une|dans|nous|le|la|de|und|der|das|"
    "ist|nicht|ein|che|di|il|het|een|nao|uma|och|det|og|nie|sie|ve|bir"
)


def has_words(cues: Iterable[Cue]) -> bool:
    words = set(_words(cues))
    unspaced = sum(len(word) for word in words if word >= _FIRST_UNSPACED_SCRIPT)
    return len(words) + unspaced / 2 >= FEWEST_WORDS


def is_english(cues: Iterable[Cue]) -> bool:
    words = _words(cues)
    english = sum(bool(_ENGLISH.fullmatch(word)) for word in words)
    if len(words) >= ENOUGH_WORDS and english < LEAST_ENGLISH_SHARE * len(words):
        return False
    foreign = sum(bool(_FOREIGN.fullmatch(word)) or not word.isascii() for word in words)
    return foreign <= english or foreign < len(words) / 6


def _words(cues: Iterable[Cue]) -> list[str]:
    spoken = " ".join(_NOT_SPEECH.sub(" ", cue.text) for cue in cues)
    return [word for word in fold(spoken).split() if word.isalpha()]
