"""Who is seen and heard in a programme, and when."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from newsface.captions.transcript import Transcript
from newsface.conclusions import Appearance, Banner, Cast, Speaker, Turn
from newsface.naming.speakers.attribution import attribute_words
from newsface.naming.speakers.faces import Faces
from newsface.naming.speakers.linking import link_speakers
from newsface.naming.speakers.monologues import SURE, Claim, find_monologues
from newsface.naming.speakers.utterances import Utterance, find_utterances
from newsface.records import Embedding, Programme, Sound, Span, Track
from newsface.speech.signals import SIGNAL_RATE, VOICE_MODEL
from newsface.speech.turns import median_pitch

LONGEST_BREATH = 3.0  # seconds; a face is still speaking across a pause as long as this
SHORTEST_PART = 1.0  # seconds; no less is split from a track, or from speech on camera


def find_cast(
    programme: Programme,
    transcript: Transcript,
    turns: tuple[Turn, ...],
    banners: tuple[Banner, ...],
) -> Cast:
    faces = Faces(programme.picture.tracks if programme.picture else ())
    utterances = find_utterances(programme, transcript, turns)
    monologues = find_monologues(faces, utterances, programme.sound, banners)
    speakers, owners = link_speakers(utterances, faces, monologues.held, banners)

    spoken: dict[int, list[Claim]] = defaultdict(list)
    shown: dict[int, list[Claim]] = defaultdict(list)
    for claim in sorted([*monologues.held, *monologues.crosstalk], key=lambda claim: claim.start):
        own = owners[claim.track] == speakers[claim.utterance]
        if own or monologues.held.get(claim, SURE) >= SURE:
            spoken[claim.track].append(claim)
        if own:
            shown[claim.utterance].append(claim)
    appearances = []
    for n, track in enumerate(faces.tracks):
        speech = _joined(_drawn_out(spoken[n], track, utterances), speakers)
        for part, speaking in _parts(track, speech):
            box = faces.boxes[n] if part.duration == track.duration else track.typical_box(part)
            appearances.append(Appearance(part.start, part.end, owners[n], speaking, n, box))
    appearances += _off_camera(utterances, speakers, shown)
    appearances.sort(key=lambda appearance: appearance.start)

    # A silent film's shots were offered as utterances, and those that nobody took leave no trace.
    numbers = {old: new for new, old in enumerate(sorted({a.speaker for a in appearances}))}
    voices, looks = _gathered(utterances, speakers), _gathered(faces.tracks, owners)
    given = attribute_words(transcript, turns, utterances, speakers)
    return Cast(
        tuple(_describe(voices[old], looks[old], programme.sound) for old in numbers),
        tuple(replace(seen, speaker=numbers[seen.speaker]) for seen in appearances),
        tuple(replace(turn, speaker=numbers[turn.speaker]) for turn in given),
    )


def _drawn_out(claims: list[Claim], track: Span, utterances: Sequence[Utterance]) -> list[Claim]:
    """Speech reaches a track's ends across a breath in which nobody else is heard."""
    if not claims:
        return []
    drawn = list(claims)
    first, last = claims[0].utterance, claims[-1].utterance
    before, after = utterances[max(first - 1, 0) : first], utterances[last + 1 : last + 2]
    if claims[0].start - track.start <= LONGEST_BREATH:
        start = max([track.start, *(other.end for other in before)])
        drawn[0] = replace(drawn[0], start=min(start, drawn[0].start))
    if track.end - claims[-1].end <= LONGEST_BREATH:
        end = min([track.end, *(other.start for other in after)])
        drawn[-1] = replace(drawn[-1], end=max(end, drawn[-1].end))
    return drawn


def _joined(claims: Sequence[Claim], speakers: Sequence[int]) -> list[Span]:
    """One track's speech, joined across the pauses in which nobody else speaks."""
    spans: list[Span] = []
    for before, claim in zip((None, *claims), claims, strict=False):
        between = speakers[before.utterance : claim.utterance + 1] if before else ()
        longest = LONGEST_BREATH if len(set(between)) == 1 else SHORTEST_PART / 2
        if spans and claim.start - spans[-1].end <= longest:
            spans[-1] = Span(spans[-1].start, max(spans[-1].end, claim.end))
        else:
            spans.append(Span(claim.start, claim.end))
    return spans


def _parts(whole: Span, speech: Sequence[Span]) -> Iterator[tuple[Span, bool]]:
    """Divide a span into parts with and without speech. Brief silences at its ends are speech."""
    reached = whole.start
    for number, span in enumerate(speech):
        if number or span.start - reached >= SHORTEST_PART:
            if span.start > reached:
                yield Span(reached, span.start), False
            reached = max(reached, span.start)
        ends = number == len(speech) - 1 and whole.end - span.end < SHORTEST_PART
        end = whole.end if ends else max(span.end, reached)
        yield Span(reached, end), True
        reached = end
    if reached < whole.end or not speech:
        yield Span(reached, whole.end), False


def _off_camera(
    utterances: Sequence[Utterance], speakers: Sequence[int], shown: dict[int, list[Claim]]
) -> list[Appearance]:
    appearances: list[Appearance] = []
    for index, (utterance, speaker) in enumerate(zip(utterances, speakers, strict=True)):
        if utterance.voice is None and utterance.turn is None:
            continue
        for part, on_camera in _parts(utterance, _joined(shown[index], speakers)):
            if on_camera:
                continue
            last = appearances[-1] if appearances else None
            goes_on = part.start == utterance.start and not utterance.marked
            if (
                last
                and goes_on
                and last.speaker == speaker
                and last.end == utterances[index - 1].end
                and last.gap(part) <= LONGEST_BREATH
            ):
                appearances[-1] = replace(last, end=part.end)
            else:
                appearances.append(Appearance(part.start, part.end, speaker, True))
    return appearances


def _gathered(things: Iterable, speakers: Iterable[int]) -> dict[int, list]:
    gathered = defaultdict(list)
    for thing, speaker in zip(things, speakers, strict=True):
        gathered[speaker].append(thing)
    return gathered


def _describe(said: Sequence[Utterance], tracks: Sequence[Track], sound: Sound | None) -> Speaker:
    weighed: dict[str, list[tuple[Embedding, float]]] = defaultdict(list)
    for utterance in said:
        if utterance.voiceprint is not None:
            weighed["voice"].append((Embedding(VOICE_MODEL, utterance.voiceprint), utterance.heard))
    for track in tracks:
        for kind, embedding in track.embeddings.items():
            weighed[kind].append((embedding, track.duration))
    embeddings = {kind: _centroid(members) for kind, members in weighed.items()}
    heard = [utterance for utterance in said if utterance.voice is not None]
    if not (sound and heard):
        return Speaker(None, embeddings)
    pitches = sound.signals["pitch"].values
    own = [pitches[round(u.start * SIGNAL_RATE) : round(u.end * SIGNAL_RATE)] for u in heard]
    return Speaker(median_pitch(np.concatenate(own)), embeddings)


def _centroid(members: Sequence[tuple[Embedding, float]]) -> Embedding:
    total = np.sum([weight * e.vector.astype(np.float32) for e, weight in members], axis=0)
    return Embedding(members[0][0].model, total / max(float(np.linalg.norm(total)), 1e-9))
