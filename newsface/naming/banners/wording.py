"""Find the name in one line of overlaid text, and say how far the line reads as a name banner."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from newsface.captions.lexicon import look_up
from newsface.captions.spelling import TITLES, fold, proper_case, strip_titles
from newsface.captions.titles import SHORT_TITLES
from newsface.naming.banners import phrases
from newsface.naming.banners.kinds import FAMILIAR, kind_of

LONGEST_NAME = 6  # words
LONGEST_ROLE = 6
LONGEST_LINE = 18
SUREST = 0.9995
TITLED = 3.0  # log odds that a title, party or degree adds
PICKED_OUT = 3.0
POOREST_FIT = 0.3
UNMARKED_SPLIT = 0.9  # nothing but colour or weight parts the name from the role

PARTY = re.compile(
    r"\(\s*[A-Za-z]{1,3}\.?(\s*[-–,/]\s*[A-Za-z. ]+\d*)?\s*\)"  # (D), (R-Ohio)
    r"|(?<=[ ,])[DRI] ?[-–] ?[A-Z][A-Za-z.]+$"
)
ASIDE = re.compile(r"(?<= )([\"“'‘(][\w. -]+[\"”'’)])(?= )|^[\"“]\w+[\"”](?= \w+ \w)")
DEGREES = re.compile(
    r"((,\s*|\s)(?i:ph\.? ?d|m\.? ?d|esq|r\.?n|cpa|m\.?p|msp|mep|[kq]c|[ocm]be|\(?ret\.?\)?)\.?"
    r"|,\s*(?!D\.C\.|U\.S\.|N\.[A-Z]\.)([A-Z]{1,2}[a-z]?\. ?){2,}[A-Z]?"  # any dotted letters
    r")+(?=$|\s*[,|])"
)
HANDLE = re.compile(r"\s*@\w+")
GENERATION = re.compile(r"(?i),?\s+(jr|sr|ii|iii|iv)\b\.?")
SEPARATOR = re.compile(r"(\s*(?:[|•·/\\,:;()►▶▸»]|\s[-–—]+\s|\s?[–—]\s?)[\s|]*)")
NAME_WORD = re.compile(r"[^\W\d_]+([.'’ʻ`-][^\W\d_]+)*['’.]?")
SHORTENED = re.compile(r"[A-Za-z]{3,5}\.")
NEVER_IN_A_NAME = re.compile(
    r"(?i)['’]s$|^(and|of|for|with|vs\.?|from|at|by|via|is|on|fmr|co\.|\w{3,}\.)$"
)
JOINING = re.compile(r"\b(for|to|with|by|against|about|on|as|vs|from)\b|\b(and( \w+)?|of)$")


@dataclass(frozen=True)
class Wording:
    name: str
    shown: str
    role: str | None  # the rest of the line
    described: float  # the probability that the rest says who this is
    log_odds: float  # that the name is a person's
    fit: float  # the probability that the rest of the line suits a banner


def tidy(text: str) -> str:
    """Drop bullets, and undo the reader's habitual slips."""
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"^[^\w\"“'‘(@]+|[^\w\"”'’).?!:&,-]+$", "", text)
    text = re.sub(r"^[Il1] (?=\w\w+\.? \w)", "", text)
    text = re.sub(r"(?<=\w\w|[.)]\)|\w[.)]) [Il1] (?=\w\w|\()", _bar_or_word, text)
    text = re.sub(r"(?<=[a-z]{3})(?=[A-Z]{4})", " ", text)
    return " ".join(map(_mend_word, text.split()))


def _bar_or_word(match: re.Match[str]) -> str:
    return " | " if " " in match.string[: match.start()] else match[0]


def _mend_word(word: str) -> str:
    if len(re.findall(r"[A-Z]", word)) >= 3 and not re.search(r"[a-km-z2-9]|\d\d", word):
        return re.sub(r"(?<=[A-Z])[l1](?=[A-Z])", "I", word.replace("0", "O"))
    if re.search(r"[a-z]{2}", word) and not re.search(r"[2-9]|\d\d", word):
        word = re.sub(r"(?<=[a-z])[I1](?=[a-z]|$)", "l", re.sub(r"^0", "O", word))
        return re.sub(r"^Me(?=[A-Z])", "Mc", re.sub(r"(?<=[A-Za-z])0", "o", word))
    return word


@lru_cache(maxsize=8192)
def read_wording(line: str) -> Wording | None:
    """The likeliest way to read a line as a name, with or without a role. None if there is none."""
    shown = tidy(line)
    if len(shown.split()) > LONGEST_LINE or shown.endswith(("?", "!", ":")) or shown[:1] == "©":
        return None
    plain, letters = DEGREES.subn("", HANDLE.sub("", shown))
    plain, parties = PARTY.subn(", ", plain)
    plain, lettered = ASIDE.sub("", plain), bool(letters or parties)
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
    return max(
        readings,
        key=lambda each: each.fit * probability(each.log_odds + each.described),
        default=None,
    )


def _readings(
    shown: str, before: str, words: Sequence[str], after: str, lettered: bool
) -> Iterator[Wording]:
    """Every run of words that could be the name, with the rest as its role."""
    marked = _marked_before(before) * _marked_after(after)
    for first, last in combinations(range(len(words) + 1), 2):
        run, head, tail = words[first:last], " ".join(words[:first]), " ".join(words[last:])
        name = " ".join(run)
        if not _name_shaped(run) or (len(run) > 2 and strip_titles(name) != name):
            continue
        titled = bool(head) and (
            strip_titles(f"{head} {name}") == name or (len(run) > 1 and SHORTENED.fullmatch(head))
        )
        head = "" if titled else head
        if len(run) == 1 and (
            before or head or tail or (after[:1] == "," and not titled) or fold(name) in TITLES
        ):
            continue
        fit = marked * _unmarked_before(head, run) * _unmarked_after(tail, run)
        if fit < POOREST_FIT:
            continue
        odds = log_odds(kind_of(GENERATION.sub("", name)).person)
        if len(run) == 1 and look_up(name).surname > max(FAMILIAR, look_up(name).word):
            odds = max(odds, -1.0)
        odds += TITLED * bool(lettered or titled) * (1 if len(run) > 1 else 0.5)
        # Any long line has some run of words that looks a little like a name.
        odds -= PICKED_OUT * bool(before or head or (tail and not _case_differs(tail, run)))
        rests = [rest.strip(" |•·/\\,:;()-–—") for rest in (before, head, tail, after)]
        role = ", ".join(rest.replace(" | ", ", ") for rest in rests if rest) or None
        described = max((kind_of(rest).describes for rest in rests if rest), default=0.0)
        yield Wording(_written(name), _as_shown(shown, name), role, described, odds, fit)


def _name_shaped(words: Sequence[str]) -> bool:
    last = words[-1]
    if len(words) > 2 and not GENERATION.match(f" {last}"):
        # A change of case ends the name, as in "Ana Ruiz CNN Reporter"; but not in "Ana RUIZ".
        station = last.isupper() and len(last) <= 4 and not words[-2].isupper()
        run_on = last.istitle() and all(word.isupper() and len(word) > 2 for word in words[:2])
        if station or run_on or (fold(last) in TITLES and look_up(last).surname < FAMILIAR):
            return False
    return (
        len(words) <= LONGEST_NAME
        and len("".join(words)) > 2
        and all(NAME_WORD.fullmatch(word) and not NEVER_IN_A_NAME.search(word) for word in words)
        and fold(words[0]) not in SHORT_TITLES
        and not (last.islower() and (words[0].islower() or look_up(last).word))
        and max(map(len, fold(last).split()), default=0) > 1
    )


def _marked_before(text: str) -> float:
    """How well what stands before a separator suits a banner: "Guest |", but not "Courtesy:"."""
    label = phrases.plain(text)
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
    if phrases.HEADLINE_VERB.match(label) or (mark == "/" and phrases.SOURCE_WORD.search(label)):
        return 0.0
    if phrases.WHEN.fullmatch(label):  # or an age
        return 0.9
    kind = kind_of(text)
    if mark == ":":
        return 0.6 * kind.role**2
    if mark == "/":
        return kind.describes
    if mark == ",":
        doubt = min(
            each.other + 0.1 * each.place + 0.7 * each.person
            for each in (kind, kind_of(text.split(",")[1]))
        )
        return 1 - doubt * (1.0 if " " in label else 0.15)
    return 1 - 0.15 * kind.other - 0.3 * kind.person


def _unmarked_before(head: str, name: Sequence[str]) -> float:
    """ "Fire Chief Ana Ruiz", but not "Police Seek Ana Ruiz"."""
    if not head:
        return 1.0
    label = phrases.plain(head)
    verbs = (phrases.MAYBE_VERB, phrases.HEADLINE_VERB)
    has_verb = any(verb.match(word) for verb in verbs for word in label.split()[:-1])
    if has_verb or JOINING.search(label) or phrases.SOURCE_WORD.match(label):
        return 0.0
    ends_in_title = not strip_titles(f"{head.split()[-1]} Ana Ruiz").removesuffix("Ana Ruiz")
    role = kind_of(head).role * (ends_in_title or kind_of(head.split()[-1]).role)
    return role * (1.0 if ends_in_title or _case_differs(head, name) else UNMARKED_SPLIT)


def _unmarked_after(tail: str, name: Sequence[str]) -> float:
    if not tail:
        return 1.0
    label, kind = phrases.plain(tail), kind_of(tail)
    if phrases.NARRATING.fullmatch(label):
        return 1.0
    if phrases.SOURCE_WORD.match(label) or phrases.HEADLINE_VERB.match(label):
        return 0.0
    if _case_differs(tail, name) and not tail[0].islower():
        return 1 - 0.7 * kind.other - 0.3 * kind.place - 0.5 * kind.person
    if (
        phrases.RELATION.search(label)
        or tail[0].islower()
        or re.match(r"(on|in|at|as|for) ", label)
    ):
        return 0.0
    if phrases.MAYBE_VERB.match(label):
        return 0.0
    if len(name) > 2 and kind_of(f"{name[-1]} {tail.split()[0]}").place > 0.5:
        return 0.0  # "Ana Ruiz White House Reporter"
    # Where the break is in doubt, most names have two words.
    return (
        UNMARKED_SPLIT ** max(1, len(name) - 1) * kind.role**2 * (label.count(" ") < LONGEST_ROLE)
    )


def _case_differs(rest: str, name: Sequence[str]) -> bool:
    return name[-1].isupper() != rest.isupper() and len(rest) > 4


def _written(name: str) -> str:
    """Mixed case is the banner's own spelling, and is kept."""
    words = name.split()
    words[-1] = words[-1].capitalize() if words[-1].islower() else words[-1]
    name = " ".join(words)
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
