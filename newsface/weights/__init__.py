"""The outside models that newsface runs: what they are, and how they are got."""

from newsface.weights.loader import Weights

__all__ = ["Weights"]
