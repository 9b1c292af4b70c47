"""Find the overlays that name a face on screen, and give each to its face."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from newsface.captions.spelling import same_person
from newsface.captions.transcript import Transcript
from newsface.conclusions import Banner
from newsface.naming.banners import phrases
from newsface.naming.banners.faces import SURELY, Label, choose_faces, labels_a_box, pointing
from newsface.naming.banners.layout import (
    LARGER,
    During,
    Setting,
    covers,
    described,
    joined_names,
    role_lines,
    role_text,
)
from newsface.naming.banners.mending import SpokenNames
from newsface.naming.banners.terms import neighbour_terms, place_terms, timing_terms, wording_terms
from newsface.naming.banners.wording import Wording, probability, read_wording
from newsface.records import Box, Overlay, Picture, Sound, Track

UNLIKELY_WORDING = -6.0  # log odds that no layout could make up for
STANDING = 5.0  # log odds in favour of the upper, larger or fuller of two names in one block
LEAST_CONFIDENCE = 0.3
LEAST_FACE_SHARE = 0.6  # below this it is anyone's guess, and the banner goes on no face
SUREST = 0.99


@dataclass(frozen=True, eq=False)
class _Claim:
    """A line that may be a name banner."""

    setting: Setting
    wording: Wording
    role_line: str | None
    terms: dict[str, float]

    @property
    def line(self) -> Overlay:
        return self.setting.line

    @property
    def log_odds(self) -> float:
        return sum(self.terms.values())


def find_banners(
    picture: Picture | None, transcript: Transcript, sound: Sound | None = None
) -> tuple[Banner, ...]:
    """The sound helps to tell which of several faces is speaking under a banner."""
    if picture is None or not picture.tracks or not picture.overlays:
        return ()
    tracks = During(picture.tracks)
    claims = list(_claims(picture, tracks, SpokenNames(transcript)))
    claims = [
        claim
        for claim in _one_name_a_block(claims)
        if probability(claim.log_odds) >= LEAST_CONFIDENCE
    ]
    likely = During(claim.line for claim in claims if claim.log_odds > 0)
    usual = _usual_places(claims, tracks)
    labels = [_label(claim, likely(claim.line), usual) for claim in claims]
    numbers = {id(track): number for number, track in enumerate(picture.tracks)}
    on_screen = [[numbers[id(track)] for track in tracks(label)] for label in labels]
    choices = choose_faces(labels, on_screen, picture.tracks, sound)
    banners = []
    for claim, choice in zip(claims, choices, strict=True):
        if choice and choice[1] >= LEAST_FACE_SHARE:
            number, share = choice
            line, wording, track = claim.line, claim.wording, picture.tracks[number]
            span = max(line.start, track.start), min(line.end, track.end)
            confidence = min(SUREST, probability(claim.log_odds) * wording.fit * share)
            banners.append(
                Banner(*span, number, wording.name, wording.shown, claim.role_line, confidence)
            )
    return tuple(sorted(_one_name_a_face(banners), key=lambda banner: (banner.start, banner.track)))


def _one_name_a_face(banners: Sequence[Banner]) -> Iterator[Banner]:
    """Two names on a face at once cannot both be right, so each counts against the other."""
    during = During(banners)
    for banner in banners:
        against = sum(
            other.confidence / (1 - other.confidence)
            for other in during(banner)
            if other.track == banner.track
            and other.overlap(banner) > banner.duration / 2
            and not same_person(other.name, banner.name)
        )
        odds = banner.confidence / (1 - banner.confidence)
        confidence = odds / (1 + odds + against)
        if confidence >= LEAST_CONFIDENCE:
            yield replace(banner, confidence=confidence)


def _claims(picture: Picture, tracks: During[Track], spoken: SpokenNames) -> Iterator[_Claim]:
    overlays, shots = During(picture.overlays), During(picture.shots)
    lines = [line for line in picture.overlays if not line.moving and tracks(line)]
    for line in lines + joined_names(lines, overlays, picture.aspect):
        wording = read_wording(spoken.respace(line.text))
        if wording is None or wording.log_odds < UNLIKELY_WORDING:
            continue
        wording = replace(wording, name=spoken.mend(wording.name, line.confidence))
        setting = Setting.of(line, overlays(line), picture.aspect)
        roles = role_lines(setting)
        role = described(setting, wording, roles)
        boxed = labels_a_box(line.box, [track.typical_box(line) for track in tracks(line)])
        terms = {
            **wording_terms(wording, line, role, spoken),
            **place_terms(line.box, 1.0 if boxed else role),
            **timing_terms(line, role, shots(line), tracks(line)),
            **neighbour_terms(setting, role),
        }
        yield _Claim(setting, wording, role_text(wording, roles), terms)


def _one_name_a_block(claims: Sequence[_Claim]) -> Iterator[_Claim]:
    """Of two stacked lines that read as names, the lesser is a role: "Morgan Stanley"."""
    of_line = {id(claim.line): claim for claim in claims}
    lines = During(claim.line for claim in claims)
    for claim in claims:
        line, setting = claim.line, claim.setting
        parts = [
            other
            for other in lines(line)
            if other is not line and covers(other.box, line.box) and setting.comes_with(other)
        ]
        others = (*setting.above[:2], *setting.below[:2], *parts)
        leads = [_lead(claim, of_line[id(other)]) for other in others if id(other) in of_line]
        lead = min(leads, default=math.inf)
        if lead > 0:
            yield replace(claim, terms=claim.terms | {"rival": min(0, lead - claim.log_odds)})


def _lead(claim: _Claim, rival: _Claim) -> float:
    """A name is set above its role, or larger."""
    ours, theirs = claim.line.box, rival.line.box
    ratio = ours.height / theirs.height
    standing = 1.0 if ours.y < theirs.y else -1.0
    if not 1 / LARGER < ratio < LARGER:
        standing = 1.0 if ratio > 1 else -1.0
    fuller = (" " in claim.wording.name) - (" " in rival.wording.name)
    return claim.log_odds - rival.log_odds + STANDING * (fuller or standing)


def _usual_places(claims: Sequence[_Claim], tracks: During[Track]) -> list[Box]:
    """Where banners begin that had only one face to name, and so no need to point."""
    seen: dict[tuple[int, int], list[Box]] = defaultdict(list)
    for claim in claims:
        box = claim.line.box
        if claim.log_odds > 0 and len(tracks(claim.line)) == 1:
            seen[round(box.x * 100), round(box.y * 20)].append(box)
    return [boxes[0] for boxes in seen.values()]


def _label(claim: _Claim, names: Sequence[Overlay], usual: list[Box]) -> Label:
    line, setting = claim.line, claim.setting
    shares = any(
        not other.box.intersection(line.box) and other.overlap(line) > line.duration / 2
        for other in names
    )
    headlines = [other.box for other in setting.above + setting.below if other.box.width > 0.5]
    role = next((other.box for other in setting.touching if setting.comes_with(other)), None)
    said = [
        phrases.plain(text) for text in (line.text, *(other.text for other in setting.touching))
    ]
    return Label(
        line.start,
        line.end,
        line.box,
        setting.in_lower_third,
        SURELY if shares else pointing(line.box, role, usual + headlines),
        shares,
        narrating=any(map(phrases.NARRATING.search, said)) or bool(re.match(r"\w+:", line.text)),
    )
