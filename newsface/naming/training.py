"""Train a labeler on an archive's labels, and decide whether it goes in use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

import numpy as np

from newsface.errors import NewsfaceError
from newsface.naming.comparison import Score, compare
from newsface.naming.examples import Example, Source, TrainingSet, banner_examples, usable
from newsface.naming.fitting import CannotFit, adapt, share_of_labels
from newsface.naming.model import SHIPPED_FOR, Method, Model
from newsface.reporting import counted

__all__ = ["Change", "Count", "Example", "Training", "banner_examples", "train"]

LEAST_PROGRAMMES = 4  # and LEAST_LABELS, for a comparison to mean something
LEAST_LABELS = 30
MOST_LABELS = 10_000  # a hundred weights gain little from more
CHANGES_TOLD = 5
NOTICEABLE = 0.005  # log odds

SOURCE_NAMES = {"user": "corrections", "labels": "the labels file", "banner": "banners"}
HOW_TO_GET_LABELS = (
    "Ingest video with both name banners and captions, which gives labels for free. Or run "
    "`newsface train --template faces.csv`, mark each row named or anonymous, and run "
    "`newsface train --labels faces.csv`."
)


@dataclass(frozen=True)
class Count:
    named: int
    anonymous: int


@dataclass(frozen=True)
class Change:
    """What a typical rise in one feature adds to the log odds, in the prior and now."""

    feature: str
    before: float
    after: float


@dataclass(frozen=True)
class Training:
    """A new model and the account of it. With nothing to learn from, `model` is the present one."""

    model: Model
    in_use: bool  # `model` is to replace the present one
    reason: str
    counts: Mapping[Source, Count] = field(default_factory=dict)
    programmes: int = 0
    skipped: int = 0  # labels that could teach nothing, or that a better one overruled
    comparison: Sequence[Score] = ()
    changes: Sequence[Change] = ()  # largest first

    def describe(self) -> list[str]:
        """The account in sentences, but for the comparison, which is a table."""
        lines = []
        if self.counts:
            total = sum(count.named + count.anonymous for count in self.counts.values())
            sources = "; ".join(
                f"{count.named + count.anonymous:,} from {SOURCE_NAMES[source]} "
                f"({count.named:,} named, {count.anonymous:,} anonymous)"
                for source, count in self.counts.items()
            )
            lines.append(
                f"{counted(total, 'labelled bag')} in {counted(self.programmes, 'programme')}: "
                f"{sources}."
            )
        if self.skipped:
            lines.append(
                f"Left out {counted(self.skipped, 'label')}: with no caption name to choose from, "
                "repeated, or overruled by another."
            )
        if self.changes:
            moved = ", ".join(
                f"{change.feature} {change.before:+.2f} to {change.after:+.2f}"
                for change in self.changes[:CHANGES_TOLD]
                if abs(change.after - change.before) >= NOTICEABLE
            )
            lines.append(f"Learned, in log odds: {moved or 'no weight moved noticeably'}.")
        return [*lines, self.reason]


def train(
    examples: Iterable[Example],
    present: Model,
    method: Method | Literal["auto"] = "auto",
    prior: Model | None = None,
) -> Training:
    """Learn from all the labels there are. The prior is the shipped model unless one is given.

    Starting from the present model instead would count a label again at every training.
    """
    if method not in (methods := ("auto", *get_args(Method))):
        raise NewsfaceError(f"There is no method {method}. Choose one of {', '.join(methods)}.")
    given = list(examples)
    labelled = usable(given)
    report = Training(
        model=present,
        in_use=False,
        reason=f"There are no labels to learn from, so the model stays. {HOW_TO_GET_LABELS}",
        counts=_count(labelled),
        programmes=len({example.programme for example in labelled}),
        skipped=len(given) - len(labelled),
    )
    if not labelled:
        return report

    prior = prior or Model.shipped(SHIPPED_FOR[present.bags])
    lessons = [_without_banners(example) for example in labelled[:MOST_LABELS]]
    if method == "auto":
        method, report = _choose(lessons, present, prior, report)
    else:
        report = replace(report, in_use=True, reason=_as_asked(method, len(lessons)))
    data = TrainingSet.of(lessons, list(prior.terms))
    try:
        model = adapt(prior, data, method)
    except CannotFit as error:
        reason = f"The model stays, since {method} cannot learn from these labels: {error}."
        return replace(report, in_use=False, reason=f"{reason} {HOW_TO_GET_LABELS}")
    model = replace(model, programmes=tuple(np.unique(data.programmes).tolist()))
    return replace(report, model=model, changes=_changes(prior, model, data))


def _without_banners(example: Example) -> Example:
    """A name on screen would give the label away, whoever entered the label."""
    shown = any(candidate.on_banner for candidate in example.bag.candidates)
    return replace(example, source="banner") if shown else example


def _choose(
    lessons: Sequence[Example], present: Model, prior: Model, report: Training
) -> tuple[Method, Training]:
    if len({lesson.programme for lesson in lessons}) < LEAST_PROGRAMMES or (
        len(lessons) < LEAST_LABELS
    ):
        reason = (
            f"Too few to compare the methods, which takes {LEAST_LABELS} labels in "
            f"{LEAST_PROGRAMMES} programmes. Now in use: logit, which is the shipped model moved "
            "only as far as these labels warrant."
        )
        return "logit", replace(report, in_use=True, reason=reason)
    comparison = standing, *learners = compare(lessons, present, prior)
    best = min(learners, key=lambda score: (not score.no_worse_than(standing), score.log_loss))
    if in_use := best.no_worse_than(standing):
        verdict = f"Now in use: {best.model}. It did best, and no worse than the present model,"
    else:
        verdict = f"The present model stays. The best new one, {best.model}, did worse"
    reason = f"{verdict} on programmes it had not seen ({_against(best, standing)})."
    method: Method = best.model  # type: ignore[assignment]
    return method, replace(report, in_use=in_use, reason=reason, comparison=comparison)


def _against(new: Score, old: Score) -> str:
    loss = f"log loss {new.log_loss:.3f} against {old.log_loss:.3f}"
    if new.names_right is None:
        return loss
    return f"{loss}; names right {new.names_right:.1%} against {old.names_right:.1%}"


def _as_asked(method: Method, labels: int) -> str:
    if method == "logit":
        return "Now in use: logit, as asked. It is the shipped model moved as the labels warrant."
    return (
        f"Now in use: {method}, as asked. With {counted(labels, 'label')} it has "
        f"{share_of_labels(labels):.0%} of the say and the shipped model the rest; "
        "more labels give it more."
    )


def _count(examples: Sequence[Example]) -> dict[Source, Count]:
    tally = Counter((example.source, example.is_named()) for example in examples)
    sources = sorted({source for source, _ in tally})
    return {source: Count(tally[source, True], tally[source, False]) for source in sources}


def _changes(prior: Model, model: Model, data: TrainingSet) -> list[Change]:
    changes = []
    for name, typical in zip(prior.terms, data.bags.instances.mean(axis=0).tolist(), strict=True):
        before, after = (
            term.at(typical + term.scale / 2) - term.at(typical - term.scale / 2)
            for term in (prior.terms[name], model.terms[name])
        )
        changes.append(Change(name, before, after))
    return sorted(changes, key=lambda change: -abs(change.after - change.before))
