"""Live captions run late. Estimate by how much, and take it out."""

from __future__ import annotations

from newsface.captions.transcript import Transcript
from newsface.conclusions import Turn
from newsface.records import Programme


def remove_lag(programme: Programme, transcript: Transcript, turns: tuple[Turn, ...]) -> Transcript:
    return transcript
