"""The words that stand around a name without being part of it."""

from __future__ import annotations

import re

from newsface.captions.folding import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


SHORT_TITLES = _words("""
    mr mrs ms mx dr prof sen rep gov gen col lt sgt capt cpt maj cpl pvt pfc spc adm cmdr cdr brig
    rev fr msgr sec secy amb pres det insp supt atty hon rt asst dep ald cllr ofc
""")
TITLES = SHORT_TITLES | _words("""
    mister miss missus madam madame sir dame lord lady doctor professor president senator
    representative congressman congresswoman congressmember governor mayor councilman councilwoman
    councilmember councillor councilor alderman alderwoman assemblyman assemblywoman commissioner
    supervisor superintendent secretary undersecretary minister premier chancellor ambassador
    speaker leader chairman chairwoman chairperson chair director administrator treasurer
    comptroller attorney prosecutor solicitor judge justice magistrate sheriff deputy chief officer
    trooper constable detective inspector agent general colonel major captain lieutenant sergeant
    corporal private admiral commander brigadier reverend pastor father sister brother rabbi imam
    bishop archbishop cardinal monsignor pope ayatollah sheikh sheik king queen prince princess
    emperor dean principal coach nurse spokesman spokeswoman spokesperson correspondent reporter
    anchor analyst editor honorable honourable ceo
""")
# These are also given names, so they count as titles only before a full name.
_ALSO_GIVEN = _words("dean major justice")
# These belong to a title only when one follows: Prime Minister, Former State Senator.
_BEFORE_TITLES = _words("""
    the former ex then late retired ret acting interim vice prime assistant associate senior first
    second 1st 2nd staff master rear state us u s city county district police fire house senate
    majority minority press foreign defense defence treasury special surgeon republican democratic
    right most crown executive managing political white supreme court
""")
_AFTER_TITLES = re.compile(r"(elect|designate|emeritus|ret|of (state|defen[sc]e|staff|police))\b")
_CREDENTIAL = re.compile(
    r"(?:\s*\([^()]*\)|[,\s]\s*(?:ph\.? ?d|m\.?d|esq|r\.?n|d\.?d\.?s|m\.?p\.?h|ed\.d|cpa|mp|"
    r"[ocm]be|[qk]c|[rd]-[a-z.]{2,})\.?)$",
    re.I,
)


def strip_titles(text: str) -> str:
    """`Former Gov. Ilsa Drummel, Ph.D.` is `Ilsa Drummel`. The last word is always kept."""
    text = text.strip(" ,")
    while (credential := _CREDENTIAL.search(text)) and credential.start():
        text = text[: credential.start()].rstrip(" ,")
    words = text.split()
    start = position = 0
    while position < len(words) - 1:
        parts = fold(words[position]).split()
        rest = fold(" ".join(words[position : position + 2]))
        if position == start > 0 and (more := _AFTER_TITLES.match(rest)):
            start = position = min(position + len(more[0].split()), len(words) - 1)
        elif _is_title(parts, len(words) - position - 1, position > 0):
            start = position = position + 1
        elif _BEFORE_TITLES.issuperset(parts):
            position += 1
        else:
            break
    return " ".join(words[start:])


def _is_title(parts: list[str], words_after: int, follows_title: bool) -> bool:
    rest = [part for part in parts if part not in _BEFORE_TITLES and not _AFTER_TITLES.match(part)]
    if not rest or not TITLES.issuperset(rest):
        return False
    return words_after > 1 or follows_title or rest[0] not in _ALSO_GIVEN
