"""Up to 30 seconds of sound to timed words, by faster-whisper, with its inventions left out."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from faster_whisper import WhisperModel
from faster_whisper.audio import pad_or_trim
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_compression_ratio, get_suppressed_tokens

from newsface.media.sound import RATE
from newsface.records import Floats, Span

ENGLISH = "en"
LEAST_ENGLISH = 0.2  # probability; an accent is often taken for the speaker's first language
MOST_TOKENS_A_SECOND = 12  # English speech has about 4
LOOPING = 2.4  # text that compresses by more than this repeats itself
LEAST_SURE = -1.0  # mean log probability of the tokens
NO_SPEECH, SURE = 0.6, -0.5  # where Whisper itself doubts that there is speech, it must be sure


@dataclass(frozen=True)
class Word(Span):
    text: str  # with the space before it, if there is one
    probability: float


@lru_cache(maxsize=1)
def _model(folder: Path) -> WhisperModel:
    # One thread, as for the other models: the stages and the jobs already run side by side.
    return WhisperModel(
        str(folder), "cpu", compute_type="int8", cpu_threads=1, local_files_only=True
    )


class Whisper:
    def __init__(self, folder: Path) -> None:
        self._model = _model(folder)

    def hear(self, samples: Floats) -> tuple[list[Word], str]:
        """The words, timed from the first sample, and their language. Each call starts afresh,
        so that an error cannot spread."""
        features = self._model.feature_extractor(samples)[:, :-1]
        encoded = self._model.encode(pad_or_trim(features))
        language = self._language(encoded)
        multilingual = self._model.model.is_multilingual
        tokenizer = Tokenizer(self._model.hf_tokenizer, multilingual, "transcribe", language)
        tokens = self._tokens(encoded, tokenizer, len(samples) / RATE)
        if not tokens:
            return [], language
        [aligned] = self._model.find_alignment(tokenizer, [tokens], encoded, features.shape[1])
        words: list[Word] = []
        for each in aligned:
            start, end, text = float(each["start"]), float(each["end"]), each["word"]
            if words and not (text.startswith(" ") or re.search(r"[^\W\x00-\u0dff]", text)):
                last = words.pop()  # a full stop, or the rest of a hyphenated word
                end = end if re.search(r"\w", text) else last.end
                words.append(Word(last.start, end, last.text + text, last.probability))
            else:
                words.append(Word(start, end, text, float(each["probability"])))
        return words, language

    def _language(self, encoded: Any) -> str:
        """Told that all is English, Whisper would translate, and guess at the names."""
        if not self._model.model.is_multilingual:
            return ENGLISH
        odds = {token[2:-2]: p for token, p in self._model.model.detect_language(encoded)[0]}
        return ENGLISH if odds[ENGLISH] >= LEAST_ENGLISH else max(odds, key=odds.__getitem__)

    def _tokens(self, encoded: Any, tokenizer: Tokenizer, seconds: float) -> list[int]:
        """Greedily, so that the same sound always gives the same words."""
        prompt = [*tokenizer.sot_sequence, tokenizer.no_timestamps]
        for against_loops in ({}, {"no_repeat_ngram_size": 4, "repetition_penalty": 1.2}):
            [result] = self._model.model.generate(
                encoded,
                [prompt],
                beam_size=1,
                # CTranslate2 generates half of this at most.
                max_length=min(
                    self._model.max_length, 2 * round(MOST_TOKENS_A_SECOND * seconds + 8)
                ),
                suppress_tokens=get_suppressed_tokens(tokenizer, [-1]),
                return_scores=True,
                return_no_speech_prob=True,
                **against_loops,
            )
            tokens = [token for token in result.sequences_ids[0] if token < tokenizer.eot]
            if get_compression_ratio(tokenizer.decode(tokens)) <= LOOPING:
                least = SURE if result.no_speech_prob > NO_SPEECH else LEAST_SURE
                return tokens if result.scores[0] >= least else []
        return []
