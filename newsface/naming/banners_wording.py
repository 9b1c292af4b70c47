"""Find the name in one line of overlaid text, and say how far the line reads as a name banner."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from newsface.captions.spelling import fold, proper_case, strip_titles
from newsface.naming import banners_phrases as phrases
from newsface.naming.banners_kinds import kind_of

LONGEST_NAME = 6  # words
LONGEST_LINE = 18
SUREST = 0.9995
TITLED = 3.0  # log odds that a title, party or degree adds
UNMARKED_SPLIT = 0.85  # nothing but colour or weight parts the name from the role

PARTY = re.compile(
    r"\(\s*[A-Za-z]{1,4}\.?(\s*[-–,/]\s*[A-Za-z. ]+\d*)?\s*\)|(?<=[ ,])[DRI] ?[-–] ?[A-Z][A-Za-z.]+$"
)
ASIDE = re.compile(r"(?<= )([\"“'‘(][\w. -]+[\"”'’)])(?= )|^[\"“]\w+[\"”](?= \w+ \w)")
DEGREES = re.compile(
    r"(?i)((,\s*|\s)(ph\.? ?d|m\.? ?d|esq|d\.?d\.?s|d\.?v\.?m|r\.?n|cpa|mph|m\.?p|msp|mep|[kq]c|"
    r"[ocm]be|\(?ret\.?\)?)\.?)+(?=$|\s*[,|])"
)
GENERATION = re.compile(r"(?i),?\s+(jr|sr|ii|iii|iv)\b\.?")
SEPARATOR = re.compile(r"(\s*(?:[|•·/\\,:;()►▶▸»]|\s[-–—]+\s|\s?[–—]\s?)[\s|]*)")
NAME_WORD = re.compile(r"[^\W\d_]+([.'’ʻ`-][^\W\d_]+)*['’.]?")
POSSESSIVE = re.compile(r"(?i)['’]s\b")
NEVER_IN_A_NAME = {"and", "of", "for", "with", "vs", "vs.", "from", "at", "by", "via", "is"}
JOINING = re.compile(r"\b(for|to|with|by|against|about|and|on|as|vs)( \w+)?$|\bof$")


@dataclass(frozen=True)
class Wording:
    name: str
    shown: str
    role: str | None  # the rest of the line
    described: float  # the probability that the rest says who this is
    log_odds: float


def tidy(text: str) -> str:
    """Drop bullets, and undo the reader's habitual slips."""
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"^[^\w\"“'‘(@]+|[^\w\"”'’).?!:&,-]+$", "", text)
    text = re.sub(r"(?<=\w\w|[.)]\)|\w[.)]) [Il1] (?=\w\w)", _bar_or_word, text)
    return " ".join(map(_mend_word, text.split()))


def _bar_or_word(match: re.Match[str]) -> str:
    return " | " if " " in match.string[: match.start()] else match[0]


def _mend_word(word: str) -> str:
    if len(re.findall(r"[A-Z]", word)) >= 3 and not re.search(r"[a-km-z2-9]|\d\d", word):
        return re.sub(r"(?<=[A-Z])[l1](?=[A-Z])", "I", word.replace("0", "O"))
    if re.search(r"[a-z]{2}", word) and not re.search(r"[2-9]|\d\d", word):
        word = re.sub(r"(?<=[a-z])[I1](?=[a-z]|$)", "l", re.sub(r"^0", "O", word))
        return re.sub(r"(?<=[A-Za-z])0", "o", word)
    return word


@lru_cache(maxsize=8192)
def read_wording(line: str) -> Wording | None:
    """The likeliest way to read a line as a name, with or without a role. None if there is none."""
    shown = tidy(line)
    if len(shown.split()) > LONGEST_LINE or shown.endswith(("?", "!", ":")) or shown[:1] == "©":
        return None
    plain = DEGREES.sub("", PARTY.sub(" | ", ASIDE.sub("", shown)))
    lettered = plain != ASIDE.sub("", shown)
    plain = re.sub(r"(?<=\w\w\.)(?=[A-Z][A-Za-z])|(?<=\b[A-Z]\.)(?=[A-Z]\w\w)", " ", plain)
    plain = GENERATION.sub(r" \1", plain)
    pieces = SEPARATOR.split(plain.strip(" |,"))
    readings = [
        reading
        for index in range(0, min(len(pieces), 6), 2)
        for reading in _readings(
            shown,
            "".join(pieces[:index]),
            pieces[index].split(),
            "".join(pieces[index + 1 :]),
            lettered,
        )
    ]
    return max(readings, key=lambda reading: reading.log_odds, default=None)


def _readings(
    shown: str, before: str, words: Sequence[str], after: str, lettered: bool
) -> Iterator[Wording]:
    """Every run of words that could be the name, with the rest as its role."""
    marked = _marked_before(before) * _marked_after(after)
    for first in range(len(words)):
        for last in range(first + 1, min(first + LONGEST_NAME, len(words)) + 1):
            run, head, tail = words[first:last], " ".join(words[:first]), " ".join(words[last:])
            if not _name_shaped(run) or (len(run) == 1 and tail):
                continue
            name = " ".join(run)
            if strip_titles(name) != name and len(run) > 2:
                continue
            titled = bool(head) and strip_titles(f"{head} {name}") == name
            fit = marked * (1.0 if titled else _unmarked_before(head, run))
            fit *= _unmarked_after(tail, run)
            if fit < 0.02 or (len(run) == 1 and head and not titled):
                continue
            person = kind_of(GENERATION.sub("", name)).person
            odds = log_odds(person) + TITLED * (lettered or titled)
            rests = [
                rest.strip(" |•·/\\,:;()-–—") for rest in (before, head * (not titled), tail, after)
            ]
            role = ", ".join(rest.replace(" | ", ", ") for rest in rests if rest) or None
            kinds = [kind_of(rest) for rest in rests if rest]
            described = max([kind.role + 0.7 * kind.body for kind in kinds], default=0.0)
            odds = log_odds(fit * probability(odds))
            yield Wording(_written(name), _as_shown(shown, name), role, described, odds)


def _name_shaped(words: Sequence[str]) -> bool:
    ends = words[0][0].isupper() or words[0].islower() == words[-1].islower()
    return (
        all(NAME_WORD.fullmatch(word) and not POSSESSIVE.search(word) for word in words)
        and ends
        and not NEVER_IN_A_NAME.intersection(word.lower() for word in words)
        and len("".join(words)) > 2
        and not words[-1].islower()
        and len(fold(words[-1]).replace(" ", "")) > 1
    )


def _marked_before(text: str) -> float:
    """How well what stands before a separator suits a banner: "Guest |", but not "Courtesy:"."""
    label = fold(text)
    if not label:
        return 1.0
    if phrases.SOURCE_WORD.search(label) or phrases.LEADS_ON.search(label):
        return 0.0
    kind = kind_of(text)
    if ":" in text:
        return 0.0 if phrases.CREW.fullmatch(label) else 0.7 * kind.role
    if phrases.WHEN.fullmatch(label) or (len(label) <= 5 and "|" in text):  # a logo, run together
        return 0.95
    return 0.95 * kind.role + 0.6 * kind.body


def _marked_after(text: str) -> float:
    label, mark = fold(text), text.strip()[:1]
    if not label:
        return 1.0
    if mark == "/" and phrases.SOURCE_WORD.search(label):
        return 0.0
    if phrases.WHEN.fullmatch(label):
        return 0.7
    kind = kind_of(text)
    if mark == ":":
        return 0.6 * kind.role**2
    if mark == "/":
        return kind.role + 0.7 * kind.body
    if mark == ",":
        return kind.role + kind.body + 0.8 * kind.place + 0.3 * kind.person + label.isdigit()
    return 1 - 0.35 * kind.other - 0.3 * kind.person


def _unmarked_before(head: str, name: Sequence[str]) -> float:
    """ "Fire Chief Ana Ruiz", but not "Police Seek Ana Ruiz"."""
    if not head:
        return 1.0
    label = fold(head)
    if JOINING.search(label) or phrases.SOURCE_WORD.match(label):
        return 0.0
    ends_in_title = not strip_titles(f"{head.split()[-1]} Ana Ruiz").removesuffix("Ana Ruiz")
    role = kind_of(head).role * (ends_in_title or kind_of(head.split()[-1]).role)
    return role * (1.0 if ends_in_title or _case_differs(head, name) else UNMARKED_SPLIT)


def _unmarked_after(tail: str, name: Sequence[str]) -> float:
    if not tail:
        return 1.0
    label, kind = fold(tail), kind_of(tail)
    if phrases.NARRATING.fullmatch(label):
        return 1.0
    if phrases.SOURCE_WORD.match(label) or phrases.HEADLINE_VERB.match(label):
        return 0.0
    if _case_differs(tail, name) and not tail[0].islower():
        return kind.role + kind.body + kind.place / 2
    if (
        phrases.RELATION.search(label)
        or tail[0].islower()
        or re.match(r"(on|in|at|as|for) ", label)
    ):
        return 0.0
    return UNMARKED_SPLIT * kind.role**2


def _case_differs(rest: str, name: Sequence[str]) -> bool:
    return name[-1].isupper() != rest.isupper() and len(rest) > 4


def _written(name: str) -> str:
    """Mixed case is the banner's own spelling, and is kept."""
    words = name.split()
    if any(word.isupper() and len(word.replace(".", "")) > 2 for word in words) or name.isupper():
        name = proper_case(name)
    return re.sub(r" ([JS])[Rr]$", r" \1r.", name)


def _as_shown(line: str, name: str) -> str:
    """The part of the line between bars that holds the name, with its titles and party."""
    surname = max(name.split(), key=len)
    return next((part.strip() for part in line.split("|") if surname in part), line)


def log_odds(probability: float) -> float:
    probability = min(max(probability, 1 - SUREST), SUREST)
    return math.log(probability / (1 - probability))


def probability(log_odds: float) -> float:
    return 1 / (1 + math.exp(-log_odds))
