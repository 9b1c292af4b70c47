"""Bags: each speaker, or each face, with their candidate names and the features of each."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise

from newsface.captions.transcript import Transcript
from newsface.conclusions import Appearance, Bag, Banner, Candidate, Cast, Role, Story
from newsface.naming.candidates import fuller_name, names_like
from newsface.naming.labeler import BANNER, TAGGED
from newsface.naming.readers import Readers
from newsface.naming.shown import Shown, banner_names, banners_by_speaker, tag_names
from newsface.naming.tables import Names, Table, face_tables, speaker_tables
from newsface.naming.words.evidence import word_evidence
from newsface.naming.words.reading import read_once
from newsface.naming.words.study import Study
from newsface.naming.words.talkers import owners
from newsface.pipeline import NamingSettings
from newsface.records import Programme

SMALLEST_FEATURE = 0.005
LEAST_TOGETHER = 1.0  # seconds on screen at once, which a dissolve does not reach


def make_bags(
    programme: Programme,
    transcript: Transcript,
    cast: Cast,
    stories: Sequence[Story],
    roles: Sequence[Role | None],
    banners: Sequence[Banner],
    settings: NamingSettings,
    readers: Readers | None = None,
) -> tuple[tuple[Table, ...], tuple[Bag, ...]]:
    """Table 1 for each appearance, and bags among which all appearances are shared out."""
    readers = readers or Readers.shipped()
    reading = read_once(transcript, cast.turns, readers)
    english = programme.captions is None or programme.captions.english
    use_words = english and settings.candidates != "banners"
    carried = banners_by_speaker(cast, banners if settings.candidates != "captions" else ())
    names = Names(reading, cast, stories)
    overlays = programme.picture.overlays if programme.picture else ()
    if settings.bags == "face":
        on_track = [
            banner_names([b for b in carried.get(each.speaker, []) if b.track == each.track])
            for each in cast.appearances
        ]
        tables = face_tables(names, roles, overlays, on_track, use_words)
        return tables, tuple(Bag((index,), table) for index, table in enumerate(tables))

    on_banners = {speaker: banner_names(own) for speaker, own in carried.items()}
    tags = tag_names(cast) if settings.candidates != "banners" else {}
    shown = {speaker: names.person(speaker, tag.name) for speaker, tag in tags.items()}
    for speaker, (surest, *_) in on_banners.items():
        if surest.confidence >= 0.5:
            shown[speaker] = names.person(speaker, surest.name)
    study = Study(reading, cast, stories, readers, shown)
    bags = speaker_bags(study, names, on_banners, tags, use_words)
    return speaker_tables(names, roles, overlays, bags, use_words), bags


def speaker_bags(
    study: Study,
    names: Names,
    banners: Mapping[int, Sequence[Shown]],
    tags: Mapping[int, Shown],
    use_words: bool = True,
) -> tuple[Bag, ...]:
    cast, people = study.cast, study.reading.script.people
    groups = _group_appearances(study)
    rivals = _rivals(study, groups)
    bags = []
    for index, (talker, appearances) in enumerate(groups):
        speaker = cast.appearances[appearances[0]].speaker
        candidates = []
        if use_words and talker is not None:
            candidates = [
                Candidate(people[person], _compact(features), word_evidence(study, talker, person))
                for person, features in study.features[talker].items()
            ]
        if speaker in tags:
            tag = tags[speaker]
            candidates = _with_shown(candidates, tag, {TAGGED: tag.confidence}, True)
        for banner in banners.get(speaker, ()):
            spoken = bool(names.spoken_as(speaker, banner.name))
            candidates = _with_shown(candidates, banner, {BANNER: banner.confidence}, spoken)
        bags.append(Bag(tuple(appearances), tuple(candidates), tuple(sorted(rivals[index]))))
    return tuple(bags)


def _group_appearances(study: Study) -> list[tuple[int | None, list[int]]]:
    """The appearances of each talker, and of each speaker who has no words."""
    cast = study.cast
    heard = {appearance.speaker for appearance in cast.appearances if appearance.speaking}
    talkers_of: dict[int, list[int]] = {}
    for index, talker in enumerate(study.talkers):
        if talker.speaker in heard:
            talkers_of.setdefault(talker.speaker, []).append(index)

    def fit(appearance: Appearance, talker: int) -> float:
        turns = (cast.turns[turn] for turn in study.talkers[talker].turns)
        return max(appearance.overlap(turn) - appearance.gap(turn) for turn in turns)

    groups: dict[tuple[int, int | None], list[int]] = {}
    for index, appearance in enumerate(cast.appearances):
        choices = talkers_of.get(appearance.speaker, [])
        if len(choices) > 1:
            choices = [max(choices, key=lambda talker: fit(appearance, talker))]
        groups.setdefault((appearance.speaker, next(iter(choices), None)), []).append(index)
    return [(talker, appearances) for (_, talker), appearances in groups.items()]


def _rivals(study: Study, groups: Sequence[tuple[int | None, list[int]]]) -> list[set[int]]:
    """Those who speak straight after one another, or share the screen, are different people."""
    cast, text = study.cast, study.reading.script.transcript.text
    bag_of = {talker: index for index, (talker, _) in enumerate(groups)}
    pairs = [
        (bag_of[a], bag_of[b])
        for (a, b), turn in zip(pairwise(owners(study.talkers)), cast.turns[1:], strict=False)
        if a in bag_of and b in bag_of and text.startswith(">> ", turn.first)
    ]
    seen = [(cast.appearances[i], bag) for bag, (_, own) in enumerate(groups) for i in own]
    on_screen: list[tuple[Appearance, int]] = []
    for face, bag in sorted((each for each in seen if each[0].box), key=lambda each: each[0].start):
        on_screen = [each for each in on_screen if each[0].end > face.start]
        pairs += [
            (bag, rival) for other, rival in on_screen if other.overlap(face) > LEAST_TOGETHER
        ]
        on_screen.append((face, bag))
    rivals: list[set[int]] = [set() for _ in groups]
    for a, b in pairs:
        if a != b:
            rivals[a].add(b)
            rivals[b].add(a)
    return rivals


def _with_shown(
    candidates: list[Candidate], shown: Shown, features: dict[str, float], in_captions: bool
) -> list[Candidate]:
    """Add a name that is given outright, taking over what the words say of it."""
    free = {each.name: each for each in candidates if not each.on_banner}
    alike = names_like(shown.name, free)
    spoken = max(
        (free[name] for name in alike),
        key=lambda each: " " in each.name,
        default=Candidate(shown.name, {}, in_captions=False),
    )
    merged = Candidate(
        name=fuller_name(shown.name, [spoken.name]),
        features={**spoken.features, **_compact(features)},
        evidence=shown.evidence + spoken.evidence[:2],
        in_captions=in_captions or spoken.in_captions,
        on_banner=BANNER in features,
    )
    return [merged, *(each for each in candidates if each.name not in alike)]


def _compact(features: Mapping[str, float]) -> dict[str, float]:
    return {name: round(x, 3) for name, x in features.items() if abs(x) >= SMALLEST_FEATURE}
