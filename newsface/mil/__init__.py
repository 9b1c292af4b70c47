"""Multiple-instance learners, in scikit-learn's manner. They know arrays only."""

from newsface.mil.logit import ExclusiveLogit

__all__ = ["ExclusiveLogit"]
