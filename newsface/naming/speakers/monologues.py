"""Which face, if any, speaks each utterance.

Each face on screen makes a claim to the utterance, in log odds. First it is judged alone: by its
lips, its size and the editing. Then by its company: a face that goes with this voice elsewhere
gains, and one that has a voice of its own loses, however well its lips happen to fit.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from newsface.conclusions import Banner
from newsface.naming.speakers.faces import Faces
from newsface.naming.speakers.lipsync import LipSync
from newsface.naming.speakers.mouths import talking_odds
from newsface.naming.speakers.utterances import Utterance
from newsface.records import Sound, Span, Track

SHORTEST_CLAIM = 0.4  # seconds

# Log odds for a claim.
SIZE = (0.04, 0.12), (-1.5, 0.0)  # against the face's share of the picture's height
ON_SCREEN = -1.0
CUT_TO = 1.5  # the face arrives with the voice, or is there for all its turn
CUT_REACH, HELD = 0.7, 2.5  # seconds between their arrivals, and for which the face then stays
THROUGHOUT = 0.8
BANNERED = 1.5
UNHEARD_WORDS = -1.0  # with no voice to check, moving lips alone do not make the captions theirs

FOR_VOICE, AGAINST_VOICE = 4.0, -3.0  # the most that the face's other claims to the voice count
HAS_OWN_VOICE = -4.0
VOICE_HAS_FACE = -1.5
NARRATOR = -2.5  # for a voice that is always off camera otherwise
WELL_HEARD = 1.5  # seconds of clear voiceprints at which an utterance's voice is trusted fully
SURE = 3.0
ROUNDS = 2
CROSSTALK = 4.0  # lips that fit so well are heard, even beside a likelier speaker


@dataclass(frozen=True)
class Claim(Span):
    track: int
    utterance: int


@dataclass(frozen=True)
class Monologues:
    held: dict[Claim, float]  # the claims that hold, in order, with their log odds
    crosstalk: list[Claim]  # faces that are heard talking over those


def find_monologues(
    faces: Faces, utterances: Sequence[Utterance], sound: Sound | None, banners: Sequence[Banner]
) -> Monologues:
    claims = [
        Claim(max(u.start, faces.tracks[t].start), min(u.end, faces.tracks[t].end), t, index)
        for index, u in enumerate(utterances)
        for t in faces.timeline.during(u)
        if faces.tracks[t].overlap(u) >= min(SHORTEST_CLAIM, 0.75 * u.duration)
    ]
    if not claims:
        return Monologues({}, [])
    bannered = {banner.track: banner.confidence for banner in banners}
    lips = _lip_odds(claims, faces.tracks, utterances, sound)
    speeches = _speeches(utterances)
    alone = {
        claim: lips[claim]
        + _staging(claim, faces, speeches[claim.utterance])
        + BANNERED * bannered.get(claim.track, 0)
        + UNHEARD_WORDS * utterances[claim.utterance].only_read
        for claim in claims
    }
    held = _winners(alone, faces)
    for _ in range(ROUNDS):
        company = _Company(faces, utterances, lips, held)
        held = _winners({claim: alone[claim] + company.odds(claim) for claim in claims}, faces)
    taken = {claim.utterance for claim in held}
    return Monologues(
        held, [c for c in claims if c not in held and lips[c] >= CROSSTALK and c.utterance in taken]
    )


def _lip_odds(
    claims: Sequence[Claim],
    tracks: Sequence[Track],
    utterances: Sequence[Utterance],
    sound: Sound | None,
) -> dict[Claim, float]:
    heard = [claim for claim in claims if utterances[claim.utterance].voice is not None]
    odds = dict.fromkeys(claims, 0.0)
    if sound and heard:
        sync = LipSync(sound.signals, tracks, [(claim.track, claim) for claim in heard])
        odds |= zip(heard, sync.odds([[n] for n in range(len(heard))]).tolist(), strict=True)
    return {
        claim: odds[claim] + talking_odds(tracks[claim.track], claim, sound) for claim in claims
    }


def _staging(claim: Claim, faces: Faces, speech: Span) -> float:
    """Editors cut to whoever speaks, and lay a narrator over many pictures."""
    track = faces.tracks[claim.track]
    cut_to = abs(track.start - speech.start) < CUT_REACH and track.overlap(speech) >= HELD
    throughout = track.overlap(speech) >= THROUGHOUT * speech.duration
    size = float(np.interp(faces.boxes[claim.track].height, *SIZE))
    return ON_SCREEN + CUT_TO * (cut_to or throughout) + size


def _speeches(utterances: Sequence[Utterance]) -> list[Span]:
    """For each utterance, the whole turn that it is part of."""
    opens = [n for n, u in enumerate(utterances) if u.marked or not u.continues or n == 0]
    return [
        Span(utterances[first].start, utterances[last - 1].end)
        for first, last in pairwise([*opens, len(utterances)])
        for _ in range(first, last)
    ]


def _winners(odds: dict[Claim, float], faces: Faces) -> dict[Claim, float]:
    """Of faces on screen together, only the likeliest speaks, and it is as sure as its lead."""
    held = {}
    for _, group in groupby(odds, key=lambda claim: claim.utterance):
        rivals = list(group)
        for claim in rivals:
            beside = (odds[rival] for rival in rivals if rival.track in faces.beside[claim.track])
            lead = odds[claim] - max([0.0, *beside])
            if lead > 0:
                held[claim] = lead
    return held


class _Company:
    """What the rest of the programme says about a claim."""

    def __init__(
        self,
        faces: Faces,
        utterances: Sequence[Utterance],
        lips: dict[Claim, float],
        held: dict[Claim, float],
    ) -> None:
        self._faces, self._utterances, self._lips = faces, utterances, lips
        self._fit: dict[tuple[int, int], float] = defaultdict(float)  # by track and voice
        # Seconds: sure speech by track and voice; by voice alone; and all speech by voice.
        self._spoken: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._seen: dict[int, float] = defaultdict(float)
        self._heard: dict[int, float] = defaultdict(float)
        for utterance in utterances:
            if utterance.voice is not None:
                self._heard[utterance.voice] += utterance.duration
        for claim in lips:
            utterance = utterances[claim.utterance]
            if utterance.voice is None:
                continue
            self._fit[claim.track, utterance.voice] += self._weighed(claim)
            if held.get(claim, 0) >= SURE:
                self._spoken[claim.track][utterance.voice] += self._trust(claim) * claim.duration
                self._seen[utterance.voice] += self._trust(claim) * claim.duration
        self._sure = {claim for claim, lead in held.items() if lead >= SURE}

    def odds(self, claim: Claim) -> float:
        voice, trust = self._utterances[claim.utterance].voice, self._trust(claim)
        if voice is None:
            return 0.0
        kin = self._faces.kin(claim.track)
        fit = sum(self._fit.get((track, voice), 0) for track in kin) - self._weighed(claim)
        spoken = sum(self._spoken[track].get(voice, 0) for track in kin)
        with_others = sum(sum(self._spoken[track].values()) for track in kin) - spoken
        own = trust * claim.duration * (claim in self._sure)
        with_voice = spoken - own
        odds = min(max(fit, AGAINST_VOICE), FOR_VOICE)
        odds += HAS_OWN_VOICE * _outweighs(with_others, with_voice)
        odds += VOICE_HAS_FACE * _outweighs(self._seen[voice] - spoken, with_voice)
        unseen = self._heard[voice] - self._seen[voice] - claim.duration + own
        odds += NARRATOR * _outweighs(unseen / 5, self._seen[voice] - own)
        return trust * odds

    def _weighed(self, claim: Claim) -> float:
        """Capped, for in crosstalk the ear gives one voice to several people."""
        return self._trust(claim) * min(max(self._lips[claim], AGAINST_VOICE), FOR_VOICE)

    def _trust(self, claim: Claim) -> float:
        return min(1.0, self._utterances[claim.utterance].heard / WELL_HEARD)


def _outweighs(seconds: float, against: float) -> float:
    """From 0 to 1, as these seconds become many and those against them stay few."""
    return max(seconds, 0) / (max(seconds, 0) + 4 * max(against, 0) + 1)
