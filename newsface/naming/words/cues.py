"""What the wording round one mention says about who is speaking.

A cue looks at one mention. It counts for a speaker where the mention stands in one of the cue's
places: in the speaker's own turn, in the turn before it, and so on. Each cue and place is one
feature, whose weight is learned. Cues are listed from the most telling to the least.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from newsface.naming.words.references import is_subject
from newsface.naming.words.script import Spoken

Test: TypeAlias = Callable[[Spoken], float]


@dataclass(frozen=True)
class Cue:
    name: str
    test: Test
    reasons: dict[str, str]  # for each place, what it shows; empty if it speaks against the name


CUES: list[Cue] = []


def cue(**reasons: str) -> Callable[[Test], Test]:
    def register(test: Test) -> Test:
        CUES.append(Cue(test.__name__.replace("_", "-"), test, reasons))
        return test

    return register


def _any(phrases: str, before: str = r"\b", after: str = r"\b") -> Callable[[str], bool]:
    choices = re.sub(r";\s*", "|", phrases).replace("|\n    ", "|")
    pattern = re.compile(f"{before}(?:{choices}){after}")
    return lambda words: pattern.search(words) is not None


_SPEECH = """says?; said; tells?; told; explain(?:s|ed); add(?:s|ed); spoke; speak(?:s|ing);
    talk(?:s|ed); insist(?:s|ed); argue[sd]; warn(?:s|ed); recall(?:s|ed); remember(?:s|ed);
    believe[sd]; thinks; admit(?:s|ted); acknowledge[sd]; respond(?:s|ed); replied; testified;
    describe[sd]; announced; defend(?:s|ed); agree[sd]; disagree[sd]; put it; had this; asked;
    react(?:s|ed); denied; urged; claim(?:s|ed); addressed; concede[sd]; complain(?:s|ed)"""
_says = _any(_SPEECH, r"^(?:, [^.]*?, |of (?:\S+ ){1,6}?|(?!will|would|to |not)\S+ )?")
_said_by = _any("says; said; according to; asked; explains", after="(?: \\w+){0,3}$")
_pronoun = _any("he; she; his; her; he's; she's; him")
_opens_address = _any(
    """^; ,; --; ^(?:and|so|but|now|well|okay|ok|all right|yes|yeah|no|hey|hi|hello); thanks;
    thank you; much; welcome; morning; evening; afternoon; ahead; ask you; to you; with you""",
    before="",
    after="$",
)
_closes_address = _any(
    r"""$; [,.?]; --; (?:what|how|why|do|did|are|can|let me|let's|thanks?|you|your|welcome|good|
    tell)\b""",
    before="^",
    after="",
)
_the_holder = _any(r"(?:the|an?|his|her|their) (?:\S+ ){0,2}\S+ ,", after="$")  # of an office
_you = _any("you; your; you're; you've")
_thanks = _any("thanks?; appreciate")
_greets = _any(
    """welcome; good (?:morning|evening|afternoon); hello; hi; (?:good|great|nice) to (?:see|have);
    for (?:joining|being|coming)"""
)
_i_am = _any("i'm; i am; my name is; my name's; call me", after=" ?,?$")
_this_is = _any("this is; here's; here is; meet; that's", after="(?: \\S+){0,4}$")
_that_was = _any("that was; that's; that is; you heard; heard from", "^(?:and |so )?")
_station = _any(
    r"news\w*; cnn; nbc; abc; cbs; bbc; itn; itv; pbs; npr; fox; channel \w+; [kw][a-z]{2,3} ?\d+"
)
_on_staff = _any(
    r"""correspondent; reporter; meteorologist; our(?: own)?; editor; colleague;
    (?:news|cnn|nbc|abc|cbs|bbc|itn|pbs|npr|fox|newshour|\d+|[kw][a-z]{2,3})(?:'s|s')""",
    after=" ?,?$",
)
_reports = _any(
    r"""reports?; reporting; has (?:the|our|this|that|a|some) (?:\w+ )?(?:story|report|details|
    latest|look|update|more); has (?:more|details); is (?:live|there|standing by|following);
    live; (?:takes|shows|tells|brings) us; explains; narrates; begins; looks at;
    picks up""",
    r"^(?:, |of (?:\S+ ){1,5}?|in (?:\S+ ){1,3}?|\S+ )?",
)
_turns_to = _any(
    r"""(?:turn|go|get|over|back|out|now|next|first|start|begin|check in)(?: \w+){0,2} (?:to|with);
    bring in; (?:more|report|story|hear|view|perspective)(?: \w+){0,3} from; report by"""
)
_joins = _any(
    """join(?:s|ing)? (?:us|me); joined (?:\\w+ ){0,3}by; with (?:us|me); (?:is|are) here;
    our guests?; here (?:now|to|with); (?:spoke|talked|sat down|speak|talk) (?:with|to)"""
)
_listen = _any(
    """listen; watch; take a look; here's (?:what|how); here (?:he|she) is; had (?:this )?to say;
    this is what; said this; excerpts?"""
)
_described = _any(
    """(?:is|was) (?:a|an|the|with|one|now); , (?:a|an|the|who); of; runs; heads; owns; works;
    lives; leads; teaches; directs; has (?:been|lived|worked)""",
    "^",
)
_absent = _any(
    """died; dead; death; killed; murder(?:ed)?; late; funeral; body; shot; arrested; charged;
    suspect; gunman; missing; sentenced; convicted"""
)
_declines = _any("declined?; refused?; statement; tweet(?:ed|s)?; wrote; writes; spokes\\w+")
_about = _any("of; about; against; for; on; by; that; like; than; under; to; with", after="$")
_later = _any("coming up; later; still ahead; after the break; tomorrow; when we come back")


def _near(mention: Spoken, words: int = 4) -> str:
    return " ".join([*mention.before.split()[-words:], "_", *mention.after.split()[:words]])


def _whole(mention: Spoken) -> str:
    return f"{mention.before} _ {mention.after}"


def _late(mention: Spoken) -> float:
    """1 in a turn's last sentence, fading with each sentence that follows."""
    return 0.6**mention.remaining


def _early(mention: Spoken) -> float:
    return 0.5**mention.sentence


def is_address(mention: Spoken) -> bool:
    """The name is said to its owner: "Ilsa, what now?" or "Thank you, Mayor Drummel."."""
    if mention.form == "pronoun" or not (
        _opens_address(mention.before) and _closes_address(mention.after)
    ):
        return False
    whole = _whole(mention)
    asks = whole.endswith("?")
    if _pronoun(mention.after[:20]) and not _you(whole) and not (asks and mention.form == "given"):
        return False
    if mention.form != "full" or _you(whole) or _thanks(whole):
        return True
    return asks and not _the_holder(mention.before)


@cue(own="says their own name", before="", after="")
def self_introduction(mention: Spoken) -> float:
    return _i_am(mention.before) and not mention.after.startswith("'s")


@cue(own="signs off", before="", after="")
def sign_off(mention: Spoken) -> float:
    brief = len(mention.before.split()) <= 8 and len(mention.after.split()) <= 9
    placed = brief and mention.form == "full" and mention.remaining <= 1
    named = _opens_address(mention.before) and _station(mention.after[:25])
    return placed and named and not mention.following.endswith("?")


@cue(own="", before="spoken to just before", after="")
def called_on(mention: Spoken) -> float:
    return is_address(mention) * _late(mention)


@cue(own="", before="asked a question by name")
def questioned(mention: Spoken) -> float:
    asks = mention.after.endswith("?") or mention.following.endswith("?")
    return asks and is_address(mention)


@cue(before="", after="answered by name")
def answered(mention: Spoken) -> float:
    return is_address(mention) * _early(mention)


@cue(own="", before="", after="thanked by name")
def thanked(mention: Spoken) -> float:
    whole = _whole(mention)
    return _thanks(f"{whole} {mention.following[:20]}") and not _greets(whole)


@cue(own="", before="greeted by name", after="greeted in return")
def greeted(mention: Spoken) -> float:
    return _greets(_whole(mention)) and is_address(mention)


@cue(own="", before="handed over to", earlier="handed over to earlier", after="named as reporter")
def hand_over(mention: Spoken) -> float:
    return _reports(mention.after) or _turns_to(mention.before[-45:])


@cue(own="", before="introduced as a colleague", earlier="introduced as a colleague")
def on_staff(mention: Spoken) -> float:
    return _on_staff(mention.before)


@cue(own="", before="introduced as a guest", earlier="introduced as a guest")
def guest(mention: Spoken) -> float:
    return _joins(_whole(mention)) or _joins(mention.following[:30])


@cue(before="quoted just before", after="quoted straight afterwards", earlier="quoted earlier")
def quoted(mention: Spoken) -> float:
    return mention.form != "pronoun" and (_says(mention.after) or _said_by(mention.before))


@cue(before='"he said" or "she said" just before', after="quoted afterwards")
def quoted_by_pronoun(mention: Spoken) -> float:
    return (mention.form == "pronoun" and _says(mention.after)) * _late(mention)


@cue(before="still the subject when the turn ends")
def carried_on(mention: Spoken) -> float:
    return _pronoun(mention.following) * _late(mention)


@cue(before="their words are announced")
def clip_announced(mention: Spoken) -> float:
    return _listen(f"{_whole(mention)} {mention.following}") * _late(mention)


@cue(own="", before="presented by name", after="presented afterwards")
def presented(mention: Spoken) -> float:
    return _this_is(mention.before)


@cue(after="identified afterwards")
def referred_back(mention: Spoken) -> float:
    return _that_was(mention.before) * _early(mention)


@cue(first="introduced with a description", after_first="described afterwards", earlier="described")
def described(mention: Spoken) -> float:
    return mention.form == "full" and _described(mention.after)


@cue(
    before="the subject of the sentence before",
    first="the subject just before they first speak",
    earlier="the subject a little earlier",
)
def acts(mention: Spoken) -> float:
    return is_subject(mention.after) * _late(mention) * mention.mention.confidence


@cue(after="the subject of the next sentence", after_first="the subject of the next sentence")
def acts_next(mention: Spoken) -> float:
    return is_subject(mention.after) * _early(mention) * mention.mention.confidence


@cue(before="referred to just before", after="referred to afterwards")
def referred_to(mention: Spoken) -> float:
    return 0 if mention.by_name else mention.mention.confidence


@cue(own="")
def spoken_of(mention: Spoken) -> float:
    """The turn opens with a "he" or "she" that is this person."""
    return (mention.form == "pronoun") * _early(mention) * mention.mention.confidence


@cue(before="named with a title", after="named with a title")
def titled(mention: Spoken) -> float:
    return bool(mention.title)


@cue(before="", after="", earlier="")
def talked_about(mention: Spoken) -> float:
    return mention.after.startswith("'s") or (_about(mention.before) and not is_address(mention))


@cue(before="", after="", earlier="")
def dead_or_accused(mention: Spoken) -> float:
    return _absent(_near(mention))


@cue(before="", after="")
def not_in_person(mention: Spoken) -> float:
    return _declines(_near(mention, 6))


@cue(before="", earlier="")
def trailed(mention: Spoken) -> float:
    return _later(_whole(mention))


@cue(own="", first="introduced in full just before", after_first="named in full afterwards")
def in_full(mention: Spoken) -> float:
    return mention.form == "full"


@cue(after="named straight afterwards", after_first="named straight afterwards")
def named_first(mention: Spoken) -> float:
    return _early(mention)


@cue(before="named just before", first="named just before they first speak")
def named_last(mention: Spoken) -> float:
    return _late(mention)


@cue(own="", before="named just before", first="named before they first speak", after="named next")
def named(mention: Spoken) -> float:
    return mention.by_name


_unnamed = _any(
    r"""(?:an?|one|another|this|some|many|other) (?:\S+ ){0,3}?(?:spokes\w+|officials?|
    witness(?:es)?|
    residents?|neighbou?rs?|m[ae]n|wom[ae]n|passengers?|survivors?|shoppers?|drivers?|protesters?|
    voters?|parents?|students?|prosecutors?|attorneys?|lawyers?|experts?|officers?|people)""",
    after=r" (?:\S+ ){0,4}?(?:" + re.sub(r";\s*", "|", _SPEECH) + r"|held)\b",
)


def someone_else(sentence: str) -> bool:
    """It quotes a person by no name, as in "A police spokesman said", and so leads into theirs."""
    return _unnamed(sentence) and not re.search(r"spokes\w+ (, )?<name>", sentence)


def _indices(*tests: Test) -> set[int]:
    return {index for index, each in enumerate(CUES) if each.test in tests}


# Cues that show a person to take part in the programme, and cues that lead into their words.
TAKES_PART = _indices(
    self_introduction, sign_off, questioned, thanked, greeted, hand_over, on_staff, guest
)
LEADS_IN = _indices(quoted, quoted_by_pronoun, clip_announced)
