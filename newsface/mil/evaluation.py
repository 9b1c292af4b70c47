"""The paper's Table 2 (accuracy) and Table 3 (time) for any labelled bags."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from scipy.stats import binomtest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from newsface.mil import EMDD, DiverseDensity, ExclusiveDensity, ExclusiveLogit, IterativeED
from newsface.mil.packed import NO_INSTANCE, Bools, Floats, Ints, PackedBags

Row: TypeAlias = dict[str, Any]
Progress: TypeAlias = Callable[[float], None]
Variant: TypeAlias = tuple[str, str]  # the method, and how it combines its starts

DENSITY_METHODS = {
    "ED": (ExclusiveDensity, 222.4),  # with the paper's seconds for one start
    "IterED": (IterativeED, 127.1),
    "DD": (DiverseDensity, 105.0),
    "EM-DD": (EMDD, 4.7),
}
OURS, LDA, SVM = "ExclusiveLogit", "LDA (supervised)", "SVM (supervised)"
METHODS = (*DENSITY_METHODS, OURS, LDA, SVM)
PAPER: dict[Variant, tuple[float | None, float | None]] = {  # PosOnly, AllData
    ("ED", "avg"): (0.590, 0.597),
    ("ED", "max"): (0.590, 0.593),
    ("IterED", "avg"): (0.543, 0.573),
    ("IterED", "max"): (0.577, 0.592),
    ("DD", "avg"): (0.491, 0.548),
    ("DD", "max"): (0.449, 0.568),
    ("EM-DD", "avg"): (0.470, 0.440),
    ("EM-DD", "max"): (0.478, 0.502),
    (OURS, ""): (None, None),
    (LDA, ""): (0.606, 0.621),
    (SVM, ""): (0.616, 0.631),
}
STARTS_RANGE = (5, 50)
WORK = 1_000_000  # starts times instances times features
MOST_SVM_INSTANCES = 5000  # its cost grows with their square


@dataclass(frozen=True, eq=False)
class LabelledBags:
    bags: PackedBags
    positive: Bools
    truth: Ints  # the index of each bag's right instance, or NO_INSTANCE where none is known
    groups: np.ndarray | None = None  # bags of one group, such as a programme, share a fold
    signs: Floats | None = None  # for the methods that learn from bag labels

    def select(self, chosen: Bools) -> LabelledBags:
        groups = None if self.groups is None else self.groups[chosen]
        bags = self.bags.select(chosen)
        return LabelledBags(bags, self.positive[chosen], self.truth[chosen], groups, self.signs)


@dataclass(frozen=True)
class Evaluation:
    """Flat rows, ready to print. A figure that could not be measured is None."""

    table_2: list[Row]
    table_3: list[Row]
    measure: str
    notes: list[str] = field(default_factory=list)


def evaluate(
    data: LabelledBags, folds: int = 10, starts: int | None = None, progress: Progress | None = None
) -> Evaluation:
    """Train each method as the paper's section 5.2 does. Progress goes from 0 to 1.

    Unless `starts` is given there are the paper's 50, or fewer on data much larger than its own.
    """
    if starts is None:
        starts = int(np.clip(WORK // max(data.bags.instances.size, 1), *STARTS_RANGE))
    if folds < 2 or starts < 1:
        raise ValueError("it takes at least 2 folds and 1 start")
    data = data.select(data.bags.sizes > 0)
    by_instance = bool((data.truth >= 0).any())
    if data.positive.sum() < 2 or not (by_instance or (~data.positive).sum() >= 2):
        raise ValueError(
            "it takes at least 2 positive bags, and either 2 negative ones or known instances"
        )
    fold_of = assign_folds(data, folds)
    trial = Trial(starts, by_instance)
    pos_only: dict[Variant, Floats] = {}
    all_data: dict[Variant, Floats] = {}
    for done, method in enumerate(METHODS):
        if progress:
            progress(done / len(METHODS))
        if by_instance:
            positives = data.select(data.positive)
            if method in (LDA, SVM):
                pos_only |= trial.cross_validate(method, positives, fold_of[data.positive])
            else:  # it never sees an instance's label, so it may be tested on the same bags
                pos_only |= trial.run(method, positives, positives)
        if not data.positive.all():
            trial.seconds.pop(method, None)
            all_data |= trial.cross_validate(method, data, fold_of)
    if progress:
        progress(1.0)
    return Evaluation(
        table_2=[
            {"method": variant[0], "combine": variant[1]}
            | _interval("pos_only", pos_only.get(variant))
            | _interval("all_data", all_data.get(variant))
            | {"paper_pos_only": paper[0], "paper_all_data": paper[1]}
            for variant, paper in PAPER.items()
        ],
        table_3=[
            {
                "method": method,
                "seconds_a_start": float(np.mean(trial.seconds[method])),
                "paper_seconds": DENSITY_METHODS[method][1] if method in DENSITY_METHODS else None,
            }
            for method in METHODS
            if method in trial.seconds
        ],
        measure="right instance ranked first" if by_instance else "bag labels predicted right",
        notes=list(_notes(data, fold_of, by_instance, starts)),
    )


@dataclass
class Trial:
    """Trains and tests the methods by name, and keeps their times."""

    starts: int
    by_instance: bool
    seconds: dict[str, list[float]] = field(default_factory=dict)

    def cross_validate(self, method: str, data: LabelledBags, folds: Ints) -> dict[Variant, Floats]:
        runs = [
            self.run(method, data.select(folds != fold), data.select(folds == fold))
            for fold in np.unique(folds)
        ]
        tested = {variant for run in runs for variant in run}
        return {v: np.concatenate([run[v] for run in runs if v in run]) for v in tested}

    def run(self, method: str, train: LabelledBags, test: LabelledBags) -> dict[Variant, Floats]:
        """Whether each test bag came out right; nothing if the method cannot use these labels."""
        began = time.process_time()
        fitted: dict[str, Any] = {}
        with suppress(ValueError):
            fitted = self._fit(method, train)
        if not fitted:
            return {}
        starts = (
            min(self.starts, int(train.bags.sizes[train.positive].sum())) if "max" in fitted else 1
        )
        self.seconds.setdefault(method, []).append((time.process_time() - began) / starts)
        return {(method, how): self._hits(learner, test) for how, learner in fitted.items()}

    def _fit(self, method: str, data: LabelledBags) -> dict[str, Any]:
        if method in DENSITY_METHODS:
            best = DENSITY_METHODS[method][0](n_starts=self.starts, signs=data.signs)
            best.fit(data.bags, data.positive)
            return {"max": best, "avg": copy(best).set_params(combine="avg")}
        if method == OURS:
            return {"": ExclusiveLogit(signs=data.signs).fit(data.bags, data.positive)}
        return {"": _Supervised(method, data)} if self.by_instance else {}

    def _hits(self, learner: Any, test: LabelledBags) -> Floats:
        if self.by_instance:
            return (learner.predict_instance(test.bags) == test.truth)[test.truth != NO_INSTANCE]
        return learner.predict(test.bags) == test.positive


class _Supervised:
    """An ordinary classifier of instances, shown which one is right: the paper's upper bound."""

    def __init__(self, method: str, data: LabelledBags) -> None:
        data = data.select(~data.positive | (data.truth >= 0))
        instances, right = data.bags.instances, np.zeros(len(data.bags.instances), dtype=bool)
        right[(data.bags.starts + data.truth)[data.positive]] = True
        if right.all() or not right.any():
            raise ValueError("a classifier needs both right and wrong instances")
        classifier = LinearDiscriminantAnalysis()
        if method == SVM:
            classifier = SVC(class_weight="balanced")
            sample = np.random.default_rng(0).permutation(len(right))[:MOST_SVM_INSTANCES]
            instances, right = instances[sample], right[sample]
        self._classifier = make_pipeline(StandardScaler(), classifier).fit(instances, right)

    def predict_instance(self, bags: PackedBags) -> Ints:
        return bags.argmax(self._classifier.decision_function(bags.instances))


def assign_folds(data: LabelledBags, count: int) -> Ints:
    """Whole groups where there are enough of them; else bags, with the labels spread evenly."""
    if data.groups is not None and len(np.unique(data.groups)) >= count:
        return np.unique(data.groups, return_inverse=True)[1] % count
    shuffled = np.random.default_rng(0).permutation(len(data.bags))
    return np.lexsort([shuffled, data.positive]).argsort() % count


def _interval(name: str, hits: Floats | None) -> Row:
    if hits is None or not len(hits):
        return dict.fromkeys([name, f"{name}_low", f"{name}_high"])
    low, high = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return {name: float(hits.mean()), f"{name}_low": float(low), f"{name}_high": float(high)}


def _notes(data: LabelledBags, folds: Ints, by_instance: bool, starts: int) -> Iterator[str]:
    count = len(np.unique(folds))
    grouped = data.groups is not None and len(np.unique(data.groups)) >= count
    yield (
        f"{len(data.bags):,} bags ({data.positive.sum():,} positive), {len(data.bags.instances):,} "
        f"instances, {data.bags.width} features; {count} folds "
        f"{'of whole programmes' if grouped else 'of bags'}, {starts} starts; 95% Wilson intervals."
    )
    if data.signs is not None and data.signs.any():
        yield "The methods that learn from bag labels are told which way some features count."
    if not by_instance:
        yield (
            "No bag's right instance is known, so this scores bag labels, not the paper's measure. "
            "PosOnly and the supervised methods need known instances."
        )
        return
    yield (
        f"Accuracy is the share of the {(data.truth >= 0).sum():,} bags with a known right "
        "instance in which it is ranked first. Only the supervised methods are told which it is."
    )
    yield "ExclusiveLogit has no PosOnly figure: its likelihood needs negative bags."
    if data.positive.all():
        yield "There are no negative bags, so AllData would be the same as PosOnly."
