"""Whether two words could be one first name, or one surname. All words here are folded."""

from __future__ import annotations

import re
from functools import lru_cache

from newsface.captions.lexicon import look_up

FAMILIAR = 4.7  # two names as common as this are two names, not one and a slip
ONE_SLIP_FROM = 5  # letters
TWO_SLIPS_FROM = 9
OPPOSITE_SHARES = 0.8

# Short forms that are not simply the start of the name.
_SHORT_FORMS = """
    abraham:abe albert:bert alexander:sandy,sasha,xander alexandra:sandy,sasha,lexi
    andrew:andy,drew anthony:tony antonio:tony barbara:barb,babs benjamin:benny,benji
    bernard:bernie catherine:cathy,kate,katie charles:charlie,chuck,chas christina:tina
    cynthia:cindy daniel:danny david:dave,davy deborah:debbie donald:donnie dorothy:dot,dottie
    edward:eddie,ted,ned,teddy elizabeth:liz,lizzie,beth,betsy,betty,libby eugene:gene
    francis:frank francisco:paco,frank frederick:freddie gabrielle:gabby gerald:jerry,gerry
    harold:hal,harry henry:hank,harry howard:howie jacob:jake jacqueline:jackie
    james:jim,jimmy,jamie jennifer:jenny jerome:jerry john:jack,johnny jose:pepe joseph:joe,joey
    judith:judy katherine:kate,katie,kathy,katy kathleen:kathy,kate,katie kathryn:kate,katie,kathy
    kenneth:kenny lawrence:larry leonard:len,lenny manuel:manny margaret:maggie,meg,peggy,marge
    martin:marty michael:mike,mickey,mick nathan:nate nathaniel:nate nicholas:nick,nicky
    nicole:nikki patricia:patty,patti,trish,tricia patrick:paddy randall:randy randolph:randy
    rebecca:becky,becca richard:dick,rick,ricky,richie robert:bob,bobby,robbie ronald:ronnie
    rudolph:rudy samuel:sammy sandra:sandy stephen:steve susan:sue,susie terrence:terry
    theodore:ted,teddy theresa:terry,tess thomas:tom,tommy timothy:timmy victoria:vicky,vicki,tori
    virginia:ginny walter:wally william:bill,billy,willie zachary:zack
"""
_FORMS = [frozenset(re.split("[:,]", forms)) for forms in _SHORT_FORMS.split()]
_SOUNDS = [
    (re.compile(letters), sound)
    for letters, sound in (
        ("^mac", "mc"),
        ("ph|(?<=e)v(?=[ea]n)", "f"),
        ("sch", "sh"),
        ("c(?=[eiy])|z", "s"),
        ("ck|c(?!h)|q|ch(?=r)", "k"),
        ("(?<=[^sc])h|(?<=[^aeiou])e$", ""),
        ("(?<=.)(ey|ie|ei|ee|ea|y)", "i"),
        ("ou", "u"),
        (r"(.)\1", r"\1"),
        ("(?<=...)[aeiou](?=[nlrd]$)", "e"),
    )
]


@lru_cache(maxsize=1 << 14)
def sound(word: str) -> str:
    """The same for spellings that a captioner cannot tell apart by ear: Reid and Reed."""
    for letters, replacement in _SOUNDS:
        word = letters.sub(replacement, word)
    return word


def same_first_name(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if short == long or (len(short) == 1 and long.startswith(short)):
        return True
    if any(short in forms and long in forms for forms in _FORMS):
        return True
    first, second = look_up(short), look_up(long)
    shortened = long.startswith(short) and len(long) - len(short) > 1
    if first.female_share is not None and second.female_share is not None:
        opposite = abs(first.female_share - second.female_share) >= OPPOSITE_SHARES
        if opposite and not (shortened and len(long) - len(short) > 3):  # Sam may be Samantha
            return False
    familiar = min(first.first_name, second.first_name) >= FAMILIAR
    return shortened or sound(one) == sound(other) or (not familiar and _slip(one, other))


def same_surname(one: str, other: str) -> bool:
    if one == other or (min(len(one), len(other)) > 3 and sound(one) == sound(other)):
        return True
    return _slip(one, other) and min(look_up(one).surname, look_up(other).surname) < FAMILIAR


def _slip(one: str, other: str) -> bool:
    from rapidfuzz.distance import OSA

    length = max(len(one), len(other))
    allowed = (length >= ONE_SLIP_FROM) + (length >= TWO_SLIPS_FROM)
    return min(OSA.distance(one, other), OSA.distance(sound(one), sound(other)) + 1) <= allowed
