"""Multiple-instance learners, in scikit-learn's manner. They know arrays only."""

from newsface.mil.diverse import EMDD, DiverseDensity
from newsface.mil.exclusive import ExclusiveDensity, IterativeED
from newsface.mil.logit import ExclusiveLogit

__all__ = ["EMDD", "DiverseDensity", "ExclusiveDensity", "ExclusiveLogit", "IterativeED"]
