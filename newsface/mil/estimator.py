"""scikit-learn's estimator protocol, met without importing scikit-learn, which is slow to load."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from newsface.mil.packed import Bags, Bools, Floats, Ints, PackedBags


@dataclass(eq=False)
class BagClassifier(ABC):
    """A learner whose samples are bags. Its dataclass fields are its parameters."""

    @abstractmethod
    def fit(self, bags: Bags, y: ArrayLike) -> Self:
        """Learn from a list of 2-D arrays and their labels: 1 for positive, else 0 (or -1)."""

    @abstractmethod
    def _instance_scores(self, bags: PackedBags) -> Floats: ...

    @abstractmethod
    def _positive_probability(self, bags: PackedBags) -> Floats: ...

    def instance_scores(self, bags: Bags) -> list[Floats]:
        """For each bag, a score for each instance: the higher, the likelier it is the one."""
        packed = self._pack(bags)
        return packed.split(self._instance_scores(packed))

    def predict_instance(self, bags: Bags) -> Ints:
        """The index of each bag's best instance, or -1 for an empty bag."""
        packed = self._pack(bags)
        return packed.argmax(self._instance_scores(packed))

    def predict_proba(self, bags: Bags) -> Floats:
        """For each bag, the probabilities that it is negative and that it is positive."""
        positive = self._positive_probability(self._pack(bags))
        return np.column_stack([1 - positive, positive])

    def predict(self, bags: Bags) -> NDArray[Any]:
        """Each bag's label."""
        likelier = self.predict_proba(bags).argmax(axis=1)
        return self.classes_[likelier]

    def score(self, bags: Bags, y: ArrayLike) -> float:
        """The share of bag labels predicted right."""
        return float(np.mean(self.predict(bags) == np.asarray(y)))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no parameter {', '.join(sorted(unknown))}")
        vars(self).update(params)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(multi_class=False),
            input_tags=InputTags(two_d_array=False),
        )

    def _read_training_set(self, bags: Bags, y: ArrayLike) -> tuple[PackedBags, Bools]:
        packed, labels = PackedBags.of(bags), np.asarray(y)
        if labels.shape != (len(packed),):
            raise ValueError(
                f"there are {len(packed)} bags but the labels' shape is {labels.shape}"
            )
        if not len(packed.instances):
            raise ValueError("there is nothing to learn from: no bag has an instance")
        seen = set(labels.tolist())
        if not (seen <= {0, 1} or seen <= {-1, 1}):
            shown = ", ".join(sorted(map(repr, seen))[:5])
            raise ValueError(f"bag labels must be 0 and 1, or -1 and 1, not {shown}")
        positive = labels == 1
        if (impossible := positive & (packed.sizes == 0)).any():
            raise ValueError(f"bag {impossible.argmax()} is empty, so it cannot be positive")
        self.classes_ = np.array([-1 if -1 in seen else 0, 1], dtype=labels.dtype)
        return packed, positive

    def _pack(self, bags: Bags) -> PackedBags:
        width = getattr(self, "n_features_in_", None)
        if width is None:
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"this {type(self).__name__} is not fitted yet; call fit first")
        return PackedBags.of(bags, width)


def one_each(
    given: ArrayLike | None, default: float, count: int, name: str, least: float = -np.inf
) -> Floats:
    """A parameter that may be left out, or given once for all or once for each."""
    values = np.asarray(default if given is None else given, dtype=float)
    if values.shape not in ((), (count,)):
        raise ValueError(f"{name} has shape {values.shape}, but {count} values are needed")
    if not np.isfinite(values).all() or (values < least).any():
        raise ValueError(f"{name} must be finite" + (" and not negative" if least == 0 else ""))
    return np.broadcast_to(values, count)
