"""Television's set phrases. All but SLATE match the text that `plain` gives."""

from __future__ import annotations

import re
from functools import lru_cache

from rapidfuzz.distance import Hamming

from newsface.captions.spelling import fold

# A name goes on the wrong face if one of these is missed, so one misread letter is forgiven.
KEY_WORDS = ("reporting", "courtesy", "telephone", "executive", "storyful")


@lru_cache(maxsize=8192)
def plain(text: str) -> str:
    """Lower case, with no punctuation."""
    return " ".join(
        next((key for key in KEY_WORDS if Hamming.distance(word, key) <= 1), word)
        for word in fold(text).split()
    )


def _any(choices: str) -> str:
    """A pattern for any of these, whose spaces the reader may have lost."""
    spaced = (" ?".join(choice.split()) for choice in choices.split(","))
    return "(?:" + "|".join(spaced) + ")"


OFF_SCREEN = re.compile(
    r"\b"
    + _any("""
        voice of(?! america), voice over, on the (tele)?phone, on (tele)?phone,
        (by|via) (tele)?phone, on the line$, ^phone$, ^telephone$, phoner,
        phone (interview|call), ^caller, audio only, audio of, ^audio$, off camera, read by,
        narrated by, voiced by, voz de, (por|via|al) telefono, via telefonica,
        (au|par) telephone, voix de, am telefon, stimme von, (por|ao) telefone, voce di,
        aan de telefoon
    """)
    + r"\b"
)

# Whoever has such a banner may well be heard over pictures of other people.
NARRATING = re.compile(
    r"\b" + _any("reporting, reports, narrator, narrating, translator, interpreter") + r"$"
)

_DAY = "(mon|tues|wednes|thurs|fri|satur|sun)day"
_MONTH = (
    "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|e|y|ust|t?ember|ober|t)?"
)
WHEN = re.compile(
    "(?:"
    + _any(rf"""
        earlier, today, tonight, yesterday, overnight, this, last, morning, afternoon, evening,
        night, week, weekend, month, year, moments, minutes, hours, days, ago, live, now, right,
        recorded, previously, file, archive, footage, video, pictures, library, {_DAY},
        {_MONTH}, \d+(st|nd|rd|th)?(?!\d), [ap] m, [ecmp][sd]?t, gmt, local, time, en vivo,
        en direct
    """)
    + " ?)+"
)

# A line that ends so is completed by the name that follows, which is then not a banner.
LEADS_ON = re.compile(
    r"with$|\b"
    + _any("""
        by, of, for, to, from, against, about, and, on, vs, featuring, starring,
        remembering, remembers, honou?ring, presents, next, coming up, still ahead, tomorrow,
        missing, wanted, suspect, in memoriam, con, avec, mit, von, par, por
    """)
    + "$"
)

HEADLINE_VERB = re.compile(
    _any("""
        says, said, speaks, dies, dead, resigns, quits, faces, wins, loses, tests, meets,
        visits, announces, responds, denies, calls, warns, holds, makes, takes, gets, is, has,
        will, to, arrested, charged, indicted, sentenced, convicted, acquitted, found, pleads,
        fired, named, testifies, defends, slams, returns, signs, vows, urges, addresses, admits,
        apologi[sz]es, steps, drops, launches, leads, under, accused, released, hospitali[sz]ed,
        arrest, seek, identify, mourn, praise, sue
    """)
    + r"\b"
)

# In "Jane Doe Elected Mayor" the last word is a role, but the one before it is a verb.
MAYBE_VERB = re.compile(
    "(?!"
    + _any("""
        retired, united, licensed, registered, associated, acting, managing, founding, marketing,
        contributing, housing, \\w+ss, \\w+ics, \\w+ions, news, sports, sales, arts, us, texas,
        kansas
    """)
    + r"\b)(\w+(s|ed|ing)|new|next|now|made|chosen|sworn|may|could|set)\b"
)

# Words that make a name beside them the owner of a picture.
_SOURCES = _any("""
        courtesy, credits?, sources?, photos?, images?, video, footage, pictures?, via, getty,
        storyful, reuters, afp, ap, shutterstock, youtube, facebook, instagram, twitter, tiktok,
        copyright, cortesia, fuente, foto, quelle, fonte
    """)
SOURCE_WORD = re.compile(rf"\b{_SOURCES}\b")
SOURCE = re.compile(
    _any("""
        (photo |video |image |footage )?(courtesy|credit)( of)?, source, photos?, getty images,
        via storyful, (photo|video|images?) (by|from), (special )?thanks
    """)
)

CREW = re.compile(
    "(?!executive director|(executive|senior|associate) editor)"  # these are guests
    + _any("executive, senior, associate, assistant, series, line, technical, video, film, floor")
    + "? ?"
    + _any(r"""
        producers?, directors?, editors?, cameras?, camera operators?, cameraman, audio, sound,
        lighting, graphics, make up, music, writers?, research(ers?)?, photography,
        videographers?, editing, production \w+, director of photography, stage manager,
        engineers?, crew
    """)
)

# "Jane Doe Supporter" is somebody else.
RELATION = re.compile(
    r"\b"
    + _any("""
        supporters?, voters?, fans?, friend, family, campaign, spokes(man|woman|person), aide,
        advis[eo]r, biographer, accuser, victim, neighbou?r, attorney$, lawyer$, juror, staffer,
        ally, critic, donor, impersonator, surrogate, mother, father, sister, brother, son,
        daughter, wife, husband, widow
    """)
    + r"\b"
)

SLATE = re.compile(
    r"(?i)trt\b|"
    + _any(r"""
        runs?, running time, length, duration, (air|rec|record)? date, slug, title, tape, reel,
        take, episode, program(me)?, show, client, producer, director, editor, reporter, camera,
        photog\w*, audio, ch\.? \d, outcue
    """)
    + r"\s*[:#]"
)
