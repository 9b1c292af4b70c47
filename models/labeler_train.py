"""Train labeler.json, labeler_readers.npz and paper.json from speaker-labelled transcripts.

    python -m models.labeler_train TRANSCRIPTS --output models

TRANSCRIPTS is a folder of the files that labeler_corpus.py describes.
"""

from __future__ import annotations

import argparse
import hashlib
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from newsface.shipped.models.labeler_corpus import MOST_PROGRAMMES, Broadcast, read_broadcasts
from newsface.shipped.models.labeler_readers import (
    STRUCTURE,
    Case,
    Teacher,
    make_cases,
    right_person,
    teach_structure,
    teach_wording,
)
from newsface.shipped.models.paper_train import train_paper

from newsface.captions.names import find_names
from newsface.captions.reading import read_cues
from newsface.conclusions import Bag, Candidate
from newsface.naming.examples import Example, feature_names
from newsface.naming.fitting import fit_model
from newsface.naming.labeler import TAGGED
from newsface.naming.model import Model
from newsface.naming.readers import Readers
from newsface.naming.words.cues import CUES
from newsface.naming.words.study import HEARSAY, LOOSE
from newsface.records import Captions, Cue, Mention

FOLDS = 4
SPREAD, LABEL_NOISE = 0.6, 0.01
THRESHOLD = 0.75
MOST_CASES = 100  # programmes of one source; the rest teach the wording only
LARGE_SOURCE_WEIGHT = 0.25
# Where the weights start. Transcripts have no tags, and few of the openings and sign-offs that fill
# local news, so these are mostly set rather than learned.
GUESSES = {
    TAGGED: 18.0,
    "self-introduction:own": 4.0,
    "sign-off:own": 3.0,
    "someone-else": -1.0,
    "opinion": 3.0,
    f"{LOOSE}-self-introduction:own": 3.0,
    f"{LOOSE}-sign-off:own": 2.0,
    f"{LOOSE}-someone-else": -1.0,
    f"{LOOSE}-spoken-of:own": -1.5,
    f"{LOOSE}-opinion": 8.0,
    f"{LOOSE}-linked-gain": 6.0,
}
# Real captions hold banter, teasers and montages that transcripts of reports lack. These changes
# to the learned weights come from model-labelled samples of what was claimed in such captions.
FOR_REAL_CAPTIONS = {LOOSE: -0.7, HEARSAY: -2.0}
SIGNS = (
    (
        "opinion|narrated|best-claim|shared-words|linked(?!-turns)|read(?!-for-others)|-match|near|lead-in|name-confidence",
        1,
    ),
    ("taken|utter|someone-else|spoken-of|other-story|read-for-others|place-name", -1),
)
CREDITS = "Trained on CNN and PBS NewsHour transcripts; speakers as given by their transcribers."


@dataclass(eq=False)
class Trained:
    teacher: Teacher
    cases: list[Case]
    examples: list[Example]

    def labeler(
        self, without: int | None = None, hidden: str | None = None
    ) -> tuple[Readers, Model]:
        """Models that have not seen a fold, and give no weight to features that match `hidden`."""
        examples = [each for each in self.examples if self.teacher.folds[each.programme] != without]
        names = feature_names(examples)
        unused = {name: 0.0 for name in names if hidden and re.search(hidden, name)}
        model = fit_model(
            examples,
            signs=signs(names),
            guess=GUESSES | unused,
            spread=dict.fromkeys(names, SPREAD) | unused,
            label_noise=LABEL_NOISE,
            threshold=THRESHOLD,
        )
        terms = dict(model.terms)
        for name, change in FOR_REAL_CAPTIONS.items():
            terms[name] = replace(terms[name], weight=terms[name].weight + change)
        return self.teacher.readers[without], replace(
            model, terms=terms, about={"credits": CREDITS}
        )


def signs(features: Iterable[str]) -> dict[str, int]:
    """A cue with a reason to show speaks for a name, and one without speaks against it."""
    known = {
        f"{cue.name}:{place}": 1 if reason else -1
        for cue in CUES
        for place, reason in cue.reasons.items()
    }
    for name in features:
        for pattern, sign in SIGNS:
            if re.search(pattern, name):
                known[name] = sign
    return known


def train(broadcasts: Sequence[Broadcast], folds: int = FOLDS) -> Trained:
    teacher, chosen = plan(broadcasts, folds)
    teach_wording(teacher, broadcasts)
    cases = make_cases(teacher, chosen)
    teach_structure(teacher, cases, STRUCTURE)
    return Trained(teacher, cases, [each for case in cases for each in examples_of(case, teacher)])


def plan(broadcasts: Sequence[Broadcast], folds: int) -> tuple[Teacher, list[Broadcast]]:
    """Share programmes among folds, and keep a large source from drowning out the others."""
    sources: dict[str, list[Broadcast]] = {}
    for broadcast in broadcasts:
        sources.setdefault(broadcast.source, []).append(broadcast)
    teacher = Teacher(
        {each.id: index % folds for own in sources.values() for index, each in enumerate(own)},
        {s: LARGE_SOURCE_WEIGHT if len(own) > MOST_PROGRAMMES else 1 for s, own in sources.items()},
    )
    return teacher, [each for own in sources.values() for each in own[:MOST_CASES]]


def examples_of(case: Case, teacher: Teacher) -> Iterator[Example]:
    broadcast, people = case.broadcast, case.broadcast.script.people
    for talker, features in zip(case.study.talkers, case.study.features, strict=True):
        right = right_person(case, talker, features)
        if right is not None and features:
            bag = Bag((), tuple(Candidate(people[who], own) for who, own in features.items()))
            name = max((people[who] for who in right), key=len, default=None)
            weight = case.weight(talker.turns) * teacher.weights[broadcast.source]
            yield Example(broadcast.id, bag, bool(right), name, weight=weight)


def cached_names(folder: Path | None) -> Callable[[tuple[Cue, ...]], Captions]:
    """Finding names is most of the work, and need not be done twice."""

    def find(cues: tuple[Cue, ...]) -> Captions:
        if folder is None:
            return find_names(cues)
        path = folder / f"{hashlib.sha256(Captions(cues).text.encode()).hexdigest()[:20]}.json"
        if not path.exists():
            folder.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps([astuple(each) for each in find_names(cues).mentions]))
        return Captions(cues, tuple(Mention(*each) for each in json.loads(path.read_text())))

    return find


def unheard_in(folders: Iterable[Path]) -> Callable[[list[dict]], bool]:
    """A test that none of a story's opening turns begins as some turn in these folders does."""

    def letters(text: str) -> str:
        return re.sub(r"[^a-z]", "", text.lower())

    files = [path for folder in folders for path in folder.iterdir() if path.suffix in _CAPTIONS]
    heard = letters(" ".join(cue.text for path in files for cue in read_cues(path)))

    def unheard(turns: list[dict]) -> bool:
        openings = [letters(turn["text"])[:30] for turn in turns[:10]]
        long = [opening for opening in openings if len(opening) == 30]
        return 2 * sum(opening in heard for opening in long) <= len(long)

    return unheard


_CAPTIONS = (".srt", ".vtt")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("transcripts", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--cache", type=Path, help="a folder in which to keep the names found")
    parser.add_argument(
        "--without", type=Path, nargs="+", default=[], help="leave out these folders' stories"
    )
    args = parser.parse_args()
    find, keep = cached_names(args.cache), unheard_in(args.without)
    paths = sorted(args.transcripts.glob("*.jsonl.gz"))
    trained = train([each for path in paths for each in read_broadcasts(path, find, keep)])
    readers, model = trained.labeler()
    args.output.mkdir(parents=True, exist_ok=True)
    readers.save(args.output / "labeler_readers.npz")
    (args.output / "labeler.json").write_text(model.to_json())
    paper = replace(train_paper(trained.cases), about={"credits": CREDITS})
    (args.output / "paper.json").write_text(paper.to_json())


if __name__ == "__main__":
    main()
