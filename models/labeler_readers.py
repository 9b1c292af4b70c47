"""Fit the readers, each on what the earlier ones make of programmes they have not seen."""

from __future__ import annotations

import math
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress

import numpy as np
from newsface.shipped.models.labeler_corpus import VOICES, Broadcast, Line, cast_of, stories_of
from scipy.sparse import csr_array
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from newsface.naming.readers import Reader, Readers, Row, encode
from newsface.naming.roles import ROLES, role_rows
from newsface.naming.words.reading import find_cues, mention_rows, read, shares, turn_rows
from newsface.naming.words.study import Study
from newsface.naming.words.talkers import Talker, turns_by_speaker

NEARBY_TURNS = 5
FEWEST_PROGRAMMES = 4  # in which a word must occur, so that one story's words are not learned
UNIDENTIFIED = 0.4  # the weight of a subject whom the transcriber could not name
UNFITTED = Reader((), ())

Lesson = tuple[Row, Sequence[bool | None], float]  # features, answers, weight


@dataclass(eq=False)
class Case:
    """One broadcast under one quality of voices."""

    broadcast: Broadcast
    voices: str
    study: Study

    def main_line(self, turns: Sequence[int]) -> tuple[int, Line]:
        """A turn of the person who says most of these, and the truth about it."""
        lines = self.broadcast.lines
        most = Counter(lines[turn].speaker for turn in turns).most_common(1)[0][0]
        return next((turn, lines[turn]) for turn in turns if lines[turn].speaker == most)

    def weight(self, turns: Sequence[int]) -> float:
        """Less for each piece of somebody who is in many pieces."""
        speaker = self.main_line(turns)[1].speaker
        total = sum(line.speaker == speaker for line in self.broadcast.lines) if speaker else 1
        return math.sqrt(min(1, len(turns) / total)) * (1 if speaker else UNIDENTIFIED)


@dataclass
class Teacher:
    """Keeps one set of readers for each fold, fitted without it, and one fitted on everything."""

    folds: dict[str, int]  # by programme
    weights: dict[str, float]  # by source

    def __post_init__(self) -> None:
        blank = Readers(*[UNFITTED] * len(Readers._fields))
        self.readers = dict.fromkeys([*sorted(set(self.folds.values())), None], blank)

    def unseen(self, broadcast: Broadcast) -> Readers:
        return self.readers[self.folds[broadcast.id]]

    def teach(
        self, name: str, lessons: Iterable[tuple[Broadcast, Iterable[Lesson]]], fit: Callable
    ) -> None:
        rows, answers, weights, folds = [], [], [], []
        seen: dict[str, set[str]] = {}
        for broadcast, own in lessons:
            for row, answer, weight in own:
                if None not in answer:
                    rows.append(row)
                    answers.append(answer)
                    weights.append(weight * self.weights[broadcast.source])
                    folds.append(self.folds[broadcast.id])
                    seen.setdefault(broadcast.id, set()).update(row)
        counts = Counter(feature for features in seen.values() for feature in features)
        common = sorted(feature for feature, count in counts.items() if count >= FEWEST_PROGRAMMES)
        index = {feature: column for column, feature in enumerate(common)}
        x = csr_array(encode(rows, index), (len(rows), len(common)))
        y, w = np.array(answers), np.array(weights)
        for fold, readers in self.readers.items():
            kept = np.array(folds) != fold
            layers = fit(x[kept], y[kept], w[kept])
            used = np.abs(layers[0]).max(axis=1) > 0.02
            used[-1] = True
            reader = Reader(list(compress(common, used)), [layers[0][used], *layers[1:]])
            self.readers[fold] = readers._replace(**{name: reader})


def linear(strength: float) -> Callable:
    def fit(x, y, weights):  # type: ignore[no-untyped-def]
        model = LogisticRegression(C=strength, solver="liblinear", tol=1e-2, intercept_scaling=3)
        fitted = (model.fit(x, column, weights) for column in y.T)
        return [np.array([[*m.coef_[0], *m.intercept_] for m in fitted], np.float32).T]

    return fit


def network(units: int, decay: float, epochs: int, members: int = 1) -> Callable:
    """Several small networks, averaged by laying them side by side as one."""

    def fit(x, y, weights):  # type: ignore[no-untyped-def]
        x, y = x.toarray(), y[:, 0] if y.shape[1] == 1 else y
        hidden, top, bias = [], [], []
        for seed in range(members):
            model = MLPClassifier(
                (units,), alpha=decay, batch_size=256, learning_rate_init=0.004, max_iter=epochs
            ).set_params(random_state=seed)
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                model.fit(x, y, sample_weight=(weights / weights.mean()).astype(np.float32))
            hidden.append(np.vstack([model.coefs_[0], model.intercepts_[0]]))
            top.append(model.coefs_[1] / members)
            bias.append(model.intercepts_[1])
        return [np.hstack(hidden), np.vstack([*top, np.mean(bias, axis=0)])]

    return fit


def teach_wording(teacher: Teacher, broadcasts: Sequence[Broadcast]) -> None:
    teacher.teach("turn", ((b, _turn_lessons(b)) for b in broadcasts), linear(1.0))
    lessons = ((b, _mention_lessons(b, teacher.unseen(b))) for b in broadcasts)
    teacher.teach("mention", lessons, linear(0.4))


def make_cases(teacher: Teacher, broadcasts: Sequence[Broadcast]) -> list[Case]:
    cases = []
    for broadcast in broadcasts:
        readers, script = teacher.unseen(broadcast), broadcast.script
        untagged = read(script, readers)
        for voices in ("none",) if broadcast.live else VOICES:
            cast = cast_of(broadcast, voices)
            reading = replace(untagged, script=replace(script, turns=cast.turns))
            study = Study(reading, cast, stories_of(broadcast, voices), readers)
            cases.append(Case(broadcast, voices, study))
    return cases


def teach_structure(teacher: Teacher, cases: Sequence[Case], names: Iterable[str]) -> None:
    for name in names:
        lessons, fit = STRUCTURE[name]
        teacher.teach(name, ((case.broadcast, lessons(case)) for case in cases), fit)
        for case in cases:
            case.study.readers = teacher.unseen(case.broadcast)


def _mention_lessons(broadcast: Broadcast, readers: Readers) -> Iterator[Lesson]:
    script = broadcast.script
    staff = {line.speaker: t for t, line in enumerate(broadcast.lines) if line.role in ROLES[:2]}
    rows = mention_rows(script, find_cues(script), shares(readers.turn(turn_rows(script))))
    for mention, row in zip(script.spoken, rows, strict=True):
        steps = range(-NEARBY_TURNS, NEARBY_TURNS + 1)
        says = {step: broadcast.is_speaker(mention.person, mention.turn + step) for step in steps}
        on_staff = any(broadcast.is_speaker(mention.person, turn) for turn in staff.values())
        yield row, [says[0], says[-1], says[1], any(says.values()), on_staff], 1.0


def _roles(line: Line) -> list[bool | None]:
    return [line.role == role if line.role else None for role in ROLES]


def _turn_lessons(broadcast: Broadcast) -> Iterator[Lesson]:
    for row, line in zip(turn_rows(broadcast.script), broadcast.lines, strict=True):
        yield row, _roles(line), 1.0


def _role_lessons(case: Case) -> Iterator[Lesson]:
    reading = case.study.reading
    groups = list(turns_by_speaker(reading).values())
    for turns, row in zip(groups, role_rows(reading, groups, case.study.story_of), strict=True):
        yield row, _roles(case.main_line(turns)[1]), case.weight(turns)


def _doubt_lessons(case: Case) -> Iterator[Lesson]:
    spoken, lines = turns_by_speaker(case.study.reading), case.broadcast.lines
    holder = {speaker: case.main_line(turns)[1].speaker for speaker, turns in spoken.items()}
    for turn, row in case.study.doubt_rows().items():
        yield row, [lines[turn].speaker != holder[case.study.cast.turns[turn].speaker]], 1.0


def _opinion_lessons(loose: bool, case: Case) -> Iterator[Lesson]:
    for talker, pairings in zip(case.study.talkers, case.study.pairings, strict=True):
        turn, weight = case.main_line(talker.turns)[0], case.weight(talker.turns)
        for person, pairing in pairings.items() if talker.loose == loose else ():
            yield pairing.features, [case.broadcast.is_speaker(person, turn)], weight


def _link_lessons(case: Case) -> Iterator[Lesson]:
    speakers = [line.speaker for line in case.broadcast.lines]
    for (turn, other), row in case.study.link_rows().items():
        if speakers[turn] or speakers[other]:
            last_spoke = speakers[turn] == speakers[other] not in speakers[other + 1 : turn]
            yield row, [last_spoke], 1.0


def right_person(case: Case, talker: Talker, people: Iterable[int]) -> list[int] | None:
    """Those of some people who are the talker; None if the transcript cannot tell."""
    turn = case.main_line(talker.turns)[0]
    answers = {person: case.broadcast.is_speaker(person, turn) for person in people}
    return None if None in answers.values() else [who for who, right in answers.items() if right]


STRUCTURE = {
    "role": (_role_lessons, network(24, 0.05, 20, members=3)),
    "doubt": (_doubt_lessons, network(16, 0.02, 25, members=3)),
    "opinion": (partial(_opinion_lessons, False), network(24, 0.03, 12, members=4)),
    "hunch": (partial(_opinion_lessons, True), network(24, 0.03, 10, members=3)),
    "link": (_link_lessons, network(24, 0.01, 10, members=2)),
}
