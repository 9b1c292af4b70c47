"""Finding people's names in captions, whatever their case."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from newsface.captions.folding import fold
from newsface.captions.language import is_english
from newsface.captions.lexicon import look_up
from newsface.captions.likeness import FAMILIAR
from newsface.captions.spelling import strip_titles
from newsface.captions.tokens import TAGS, TOKEN, TURN, as_seen, make_docs
from newsface.records import Captions, Cue, Floats, Mention
from newsface.shipped import shipped

if TYPE_CHECKING:
    from spacy.language import Language

PASSAGE = 2000  # tokens read at once, which bounds memory
CONTEXT = 8  # tokens either side of a passage; more than the model can see
THRESHOLD = 0.5
SURE = 0.8  # a full name found with this confidence vouches for its words elsewhere
VOUCHED = 2.5  # added to the log odds of such a word
VOUCHED_ORDINARY = 1.5  # the same, for one that is also an ordinary word
HALF_OF_A_NAME = 0.15  # enough for a word that is hyphenated to one
GIVEN_NAME = 0.1  # enough for one that stands before a surname
ORDINARY = 4.0  # a word's frequency in the lexicon

_FIRST, _REST = TAGS.index("NAME-FIRST"), TAGS.index("NAME-REST")
_CAPITALS, _SMALL_LETTERS = re.compile(r"\b[A-Z]{2,}\b"), re.compile(r"\b[A-Z]?[a-z]+\b")
_MODEL_IN_USE = Lock()  # each reading sets the model's word vectors


class Token(NamedTuple):
    text: str
    first: int
    last: int


def find_names(cues: Sequence[Cue]) -> Captions:
    captions = Captions(tuple(cues), english=is_english(cues))
    tokens = list(_tokens(cues))
    if not captions.english or not tokens:
        return captions
    shares = _tag([token.text for token in tokens])
    opens = shares[:, _FIRST] > shares[:, _REST]
    name = _spread(tokens, shares[:, _FIRST] + shares[:, _REST], opens)
    _join_hyphenated(tokens, name, opens)
    _settle_lone_words(tokens, name, opens)
    text = captions.text
    mentions = (
        _mention(text, tokens[run.start : run.stop], float(name[run].mean()))
        for run in _runs(tokens, name, opens)
    )
    return Captions(captions.cues, tuple(mention for mention in mentions if mention))


def _tokens(cues: Sequence[Cue]) -> Iterator[Token]:
    # Speech recognisers write no capitals but for an I, an acronym or a famous name.
    has_case = sum(bool(re.search("[A-Z][a-z]", cue.text)) for cue in cues) > len(cues) / 8
    offset, speaker = 0, None
    for cue in cues:
        if cue.speaker not in (None, speaker) and not cue.text.startswith(TURN):
            yield Token(TURN, offset, offset)
        small, capitals = (len(each.findall(cue.text)) for each in (_SMALL_LETTERS, _CAPITALS))
        cased = has_case and small >= max(1, capitals)
        for token in TOKEN.finditer(cue.text):
            yield Token(as_seen(token[0], cased), offset + token.start(), offset + token.end())
        offset, speaker = offset + len(cue.text) + 1, cue.speaker


@cache
def _model() -> Language:
    import spacy

    return spacy.load(shipped("models", "names"))


def _tag(words: list[str]) -> Floats:
    """For each word, the probability of each of TAGS."""
    starts = range(0, len(words), PASSAGE)
    passages = [words[max(0, start - CONTEXT) : start + PASSAGE + CONTEXT] for start in starts]
    with _MODEL_IN_USE:
        nlp = _model()
        tagger: Any = nlp.get_pipe("tagger")
        shares = [tagger.model.predict([doc])[0] for doc in make_docs(nlp.vocab, passages)]
    kept = [part[min(at, CONTEXT) :][:PASSAGE] for at, part in zip(starts, shares, strict=True)]
    return np.concatenate(kept).take([tagger.labels.index(tag) for tag in TAGS], axis=1)


def _runs(tokens: list[Token], name: Floats, opens: NDArray[np.bool_]) -> list[slice]:
    runs: list[slice] = []
    for index in np.flatnonzero(name > THRESHOLD).tolist():
        if tokens[index].text == TURN:
            continue
        if runs and runs[-1].stop == index and not opens[index]:
            runs[-1] = slice(runs[-1].start, index + 1)
        else:
            runs.append(slice(index, index + 1))
    return runs


def _spread(tokens: list[Token], name: Floats, opens: NDArray[np.bool_]) -> Floats:
    """A name given in full makes its first name and surname likelier all through the programme."""
    places = defaultdict(list)
    for index, token in enumerate(tokens):
        places[token.text.upper()].append(index)
    vouched = {
        tokens[index].text.upper()
        for run in _runs(tokens, name, opens)
        if run.stop - run.start > 1 and name[run].min() > SURE
        for index in (run.start, run.stop - 1)
    }
    odds = name / np.maximum(1 - name, 1e-6)
    for word in vouched:
        if len(fold(word)) > 1:
            ordinary = look_up(word).word > ORDINARY
            odds[places[word]] *= np.exp(VOUCHED_ORDINARY if ordinary else VOUCHED)
    return odds / (1 + odds)


def _join_hyphenated(tokens: list[Token], name: Floats, opens: NDArray[np.bool_]) -> None:
    """The other half of al-Masri or Jong-un is part of the name."""
    for index in range(1, len(tokens) - 1):
        before, hyphen, after = tokens[index - 1 : index + 2]
        if hyphen.text == "-" and before.last + 1 == after.first:
            both = name[index - 1], name[index + 1]
            article = before.text.upper() in ("AL", "EL") and both[1] > THRESHOLD
            if article or (max(both) > THRESHOLD and min(both) > HALF_OF_A_NAME):
                opens[index - 1] |= both[0] <= THRESHOLD and name[index - 2] <= THRESHOLD
                name[index - 1 : index + 2], opens[index : index + 2] = max(both), False


def _settle_lone_words(tokens: list[Token], name: Floats, opens: NDArray[np.bool_]) -> None:
    """A doubtful given name belongs to the surname after it, and a doubtful city is no surname."""
    for index in (run.start for run in _runs(tokens, name, opens) if run.stop - run.start == 1):
        entry, before = look_up(tokens[index].text), look_up(tokens[index - 1].text)
        known = before.first_name >= FAMILIAR
        unheard_of = not (before.word or before.capitalised) and tokens[index - 1].text.isalpha()
        if index and (known or unheard_of) and GIVEN_NAME < name[index - 1] <= THRESHOLD:
            name[index - 1], opens[index - 1 : index + 1] = name[index], (True, False)
        elif entry.place >= SURE and name[index] < SURE:
            name[index] = 0


def _mention(text: str, tokens: list[Token], confidence: float) -> Mention | None:
    words = [token for token in tokens if token.text[0].isalpha()]
    if not any(len(word.text) > 1 for word in words):
        return None
    first, last = words[0].first, words[-1].last
    untitled = text.rfind(strip_titles(text[first:last]), first, last)
    return Mention(max(first, untitled), last, round(confidence, 3))
