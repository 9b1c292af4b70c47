"""Which of a recording's sound tracks to play."""

from __future__ import annotations

from pathlib import Path

from newsface.media.opening import Recording
from newsface.media.sound import sound_tracks


def heard_tracks(recording: Recording, models: str | Path | None) -> list[int]:
    """Of several, those that ingest listened to."""
    if len(tracks := sound_tracks(recording)) < 2:
        return tracks
    from newsface.speech.activity import SpeechDetector
    from newsface.speech.listen import choose_tracks
    from newsface.weights import Weights

    return choose_tracks(recording, SpeechDetector(Weights(models).path("speech-activity")))
