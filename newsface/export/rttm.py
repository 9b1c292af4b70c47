"""RTTM: who speaks when, for diarisation tools. A confidence of 1 marks a confirmed name."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from newsface.export.extract import Extract, joined, voiced


def write(extracts: Iterable[Extract]) -> Iterator[str]:
    for extract in extracts:
        for turn, who in voiced(joined(part for part in extract.appearances if part.speaking)):
            speaker = re.sub(r'[\s";]+', "_", who.called)  # a semicolon starts a comment
            confidence = "<NA>" if who.probability is None else f"{who.probability:.2f}"
            yield (
                f"SPEAKER {extract.stem} 1 {turn.start:.3f} {turn.duration:.3f} "
                f"<NA> <NA> {speaker} {confidence} <NA>\n"
            )
