"""The programme's own captions, each given to the speaker whose words it holds."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein

from newsface.captions.transcript import Transcript
from newsface.export.extract import Part, one_line

LONGEST_CAPTION = 84  # characters: two lines on screen
SHORTEST_SHOWING = 0.5  # seconds, where the next caption leaves room
_TURN_MARK = re.compile(">{2,}")


def attribute(transcript: Transcript, appearances: Sequence[Part]) -> list[Part]:
    """Captions keep their breaks, and gain one at a change of speaker. Each has its owner's id.

    Words are matched as text, since times cannot tell whose the words at a handover are.
    """
    spaced = _TURN_MARK.sub(lambda mark: " " * len(mark[0]), transcript.text)
    words = list(re.finditer(r"\S+", spaced))
    said = [(word, part) for part in appearances for word in part.text.split()]
    owners: list[Part | None] = [None] * len(words)
    alignment = Levenshtein.opcodes([word[0] for word in words], [word for word, _ in said])
    for block in alignment.as_matching_blocks():
        owners[block.a : block.a + block.size] = [
            part for _, part in said[block.b : block.b + block.size]
        ]
    starts = transcript.offsets[::2]
    cues = np.searchsorted(starts, [word.start() for word in words], "right") - 1
    captions = []
    for _, run in groupby(range(len(words)), lambda n: (cues[n], (o := owners[n]) and o.who)):
        for piece in _short_pieces(list(run), words):
            opens_cue = piece[0] == 0 or cues[piece[0] - 1] != cues[piece[0]]
            first = starts[cues[piece[0]]] if opens_cue else words[piece[0]].start()
            owner = owners[piece[len(piece) // 2]] or Part(0, 0, None)
            text = one_line(" ".join(words[n][0] for n in piece))
            start, end = transcript.time_at(first), transcript.time_at(words[piece[-1]].end())
            captions.append(replace(owner, start=start, end=end, text=text))
    return list(_readable([caption for caption in captions if caption.text]))


def _short_pieces(run: list[int], words: list[re.Match[str]]) -> Iterator[list[int]]:
    first = words[run[0]].start()
    length = words[run[-1]].end() - first
    size = length / math.ceil(length / LONGEST_CAPTION)
    return (list(piece) for _, piece in groupby(run, lambda n: (words[n].start() - first) // size))


def _readable(captions: list[Part]) -> Iterator[Part]:
    """Captions that came at one moment are shown together, rather than for no time at all."""
    for caption, following in pairwise([*captions, None]):
        assert caption is not None
        least = caption.start + SHORTEST_SHOWING
        room = following.start if following and following.start > caption.start + 0.01 else least
        yield replace(caption, end=max(caption.end, min(least, room)))
