"""The ways in which broadcasters open and close a story.

Patterns are matched against a script's sentences: lower case, with punctuation as words.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from newsface.records import Floats

_FILLER = r"^((and|but|well|all right|okay|so|now) (, )?)?"
_GREETING = r"good (morning|afternoon|evening)|welcome (back|to)|we're back|back (now )?with"
_THANKS = r"\bthank(s| you)\b"
TEASER = re.compile(
    _FILLER
    + r"(still (to come|ahead)|coming up|up next|next up|(just |straight )?ahead (,|on|this)|"
    r"when we (come|return)|after (the|this) break|next (,|on)|later (,|on|in th))"
)
BREAK_AHEAD = re.compile(
    r"be (right )?back|stay (with us|tuned|right there)|don't go (away|anywhere)|keep it here|"
    r"after (this|these messages|(the|a) (short |quick )?break)\W*$|"
    r"when we (come (right )?back|return)|(is|'s|,) next\W*$|ahead\W*$|"
    r"take a (quick |short )?break|in (just )?a moment\W*$"
)
RESUMES = re.compile(_FILLER + f"({_GREETING})")

_OPENING = {
    "turns-to": _FILLER
    + r"((we )?(turn|turning|move|moving|switching)\b|on to|now (,|to|for|a|an|the)\b|"
    r"finally|next\b|in other|other (news|top)|elsewhere|overseas|also (tonight|today|this|new)|"
    r"we (begin|start|go|end|close|look|focus|continue|lead)|first (,|up|tonight|to)|"
    r"our (lead|top|next)|back to (?!you)|let's (turn|move|begin|start|take you)|"
    r"breaking|developing|new (this|tonight|at|details)|happening now|"
    r"(in|to) (sports?|business|health|politics|weather)|on wall street|a (new|second) look)",
    "billed": r"\b(now|next|first|finally|lead|again|more|begin|update)\b.{0,40}\btonight\b|"
    r"\bnow (to|for|on)\b|\b(story|stories|series|segment|report|look at)\b|\band to <name>",
    "greets": RESUMES.pattern,
    "teases": TEASER.pattern,
    "aside": _FILLER + r"(meanwhile|meantime|in the meantime|back (here|home|in))",
    "dated": r"\b(today|tonight|this (morning|week|weekend|evening)|overnight|yesterday|(mon|tues|"
    r"wednes|thurs|fri|satur|sun)day)\b",
    "introduces": r"^(an?|there's an?|there (is|are)|police|authorities|officials|new|more than)\b",
    "places": r"^(in|to|from|at) (\S+ ){1,4},",
    "refers-back": r"^(he|she|they|his|her|their|it|its|that|those|these|this|him)\b",
    "continues": r"^(and|but|so|because|or|also|then|still|however|yet|which)\b",
    "answers": r"^(well|yes|yeah|no|oh|right|okay|ok|sure|absolutely|exactly|i|you|my)\b",
    "addresses": r"^((mr|ms|mrs|dr|senator) )?<name> ,|, <name> [.?]$",
    "asks": r"\?$",
    "thanks": _THANKS,
    "lists": r" , .+ , (and|plus) .{8,}$",
    "recaps": r"^(again|once again|recapping|to recap)\b",
    "personal": r"\b(i|you|me|my|your)\b",
    "full-stop": r"[.?]\W*$",
}
_CLOSING = {
    "signs-off": r"<name> (, )?(\S+ ){0,3}(news|cnn|bbc|itv|reporting)\b( ,( \S+){1,5})? \.$|"
    r"(news|reporting|\b(in|from) (\S+ ){1,3}), (i'm )?<name> \.$",
    "thanks": _THANKS,
    "thanks-someone": rf"{_THANKS}.*(<name>|both|all|gentlemen|joining|being)|<name>.*{_THANKS}",
    "farewell": r"good ?night|that's (it|all)\b|see you|for watching|leave it there",
    "breaks": BREAK_AHEAD.pattern,
    "hands-over": r"<name> (\S+ ){0,6}(reports|has|explains|joins|"
    r"is (live|here|in|at)|takes|looks)\b|"
    r"(here's|joined by|joining (us|me)|with (us|me))\b|listen|take a look",
    "teases": TEASER.pattern,
    "lists": r" , .+ , (and|plus) .{8,}$",
    "hands-back": r"^<name> [.?]$|back to you",
    "asks": r"\?$",
    "opened": f"{_OPENING['turns-to']}|{RESUMES.pattern}",
    "full-stop": r"[.?]\W*$",
}
_TALK = re.compile(r"\b(i|me|my|you|your|think|know|mean|yeah|really|just|so)\b")
LONG_SENTENCE = 25  # words


def phrase_signs(sentences: Sequence[str]) -> dict[str, Floats]:
    """For each sentence, how it opens, and how the ones before it closed."""

    def found(pattern: str) -> Floats:
        search = re.compile(pattern).search
        return np.array([bool(search(sentence)) for sentence in sentences], float)

    signs = {f"next-{name}": found(pattern) for name, pattern in _OPENING.items()}
    closing = {name: found(pattern) for name, pattern in _CLOSING.items()}
    signs |= {f"last-{name}": _from(values, -1) for name, values in closing.items()}
    for name in ("signs-off", "thanks", "thanks-someone", "farewell", "opened", "teases"):
        signs[f"earlier-{name}"] = np.maximum(_from(closing[name], -2), _from(closing[name], -3))
    signs["next-signs-off"] = closing["signs-off"]
    signs["next-farewell"] = closing["farewell"]
    signs["soon-hands-over"] = np.max([_from(closing["hands-over"], k) for k in range(1, 5)], 0)
    for name in ("thanks", "personal", "turns-to"):
        signs[f"soon-{name}"] = _from(signs[f"next-{name}"], 1)
    # A script speaks of others; talk speaks of you and me.
    talk = np.array([len(_TALK.findall(sentence)) for sentence in sentences], float)
    words = np.array([sentence.count(" ") + 1 for sentence in sentences], float)
    for side, steps in (("next", range(3)), ("last", range(-3, 0))):
        counts, total = (sum(_from(values, step) for step in steps) for values in (talk, words))
        signs[f"{side}-talk"] = np.minimum(1.0, 8 * counts / (total + 5))
    length = np.minimum(words / LONG_SENTENCE, 1.0)
    return signs | {"next-length": length, "last-length": _from(length, -1)}


def _from(values: Floats, step: int) -> Floats:
    """Each sentence gets the value of the one `step` after it."""
    return np.pad(values, abs(step))[abs(step) + step :][: len(values)]
