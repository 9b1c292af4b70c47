"""The naming stages on invented scripts, with the shipped models. Names are in [brackets]."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pytest

from newsface.captions.transcript import Transcript
from newsface.conclusions import TABLE_1, Appearance, Banner, Cast, Speaker, Story
from newsface.naming.bags import make_bags
from newsface.naming.labeler import decide
from newsface.naming.model import SHIPPED_FOR, Model
from newsface.naming.readers import Reader, Readers
from newsface.naming.roles import find_roles
from newsface.naming.turns import caption_turns
from newsface.naming.words.cues import CUES
from newsface.naming.words.script import NAME, read_script
from newsface.pipeline import NamingSettings
from newsface.records import Box, Captions, Cue, Mention, Overlay, Picture, Programme

BOX = Box(0.4, 0.2, 0.2, 0.4)
SECONDS = 10  # for each turn

NEWSCAST = """
1: >>> Good evening, I'm [Mara Vellick]. The old pier closed today. [Tobin Ashgrove] has the story.
2: >> The pier has stood since the days of [Edwin Harrow], who died in 1931. Engineers found rot \
under the deck on Monday. Mayor [Ilsa Drummel] says the town had no choice.
3: >> I think we did the right thing. I could never forgive myself if a child fell through.
2: >> The repairs will take two years, and shops along the front fear for the summer trade.
4: >> I don't know what we're going to do, you know. It's really hard for us.
2: >> The council meets again on Friday. [Tobin Ashgrove], Channel 6 News, Dunmore.
1: >>> Now to the ferry strike. Joining us is [Owen Pellam], who heads the crew's union. \
Mr. [Pellam], what do your members want?
5: >> Well, [Mara], I think we want a fair wage, and I don't believe that is too much to ask.
1: >> And if the company refuses?
5: >> Then I'm afraid we stay out, and I think people understand why.
1: >> [Owen Pellam], thank you for joining us.
"""


def captions_of(script, tags=True):
    cues, mentions, offset = [], [], 0
    for number, line in enumerate(script.strip().splitlines()):
        tag, marked = line.split(": ", 1)
        for count, match in enumerate(re.finditer(r"\[(.*?)\]", marked)):
            first = offset + match.start() - 2 * count
            mentions.append(Mention(first, first + len(match[1])))
        text = re.sub(r"[][]", "", marked).upper()
        label = f"SPEAKER_{tag}" if tag.isdigit() else tag
        cues.append(Cue(number * SECONDS, (number + 1) * SECONDS, text, label if tags else None))
        offset += len(text) + 1
    return Captions(tuple(cues), tuple(mentions))


@dataclass
class Named:
    roles: list
    tables: tuple
    bags: list  # these three are for each appearance
    verdicts: list
    names: list


def run(script, tags=True, faces=(), banners=(), overlays=(), advert=None, pitch=None, **settings):
    """Each turn is an appearance, and a track of the same number; `faces` are added after them."""
    captions = captions_of(script, tags) if script else None
    transcript = Transcript.of(captions)
    turns = caption_turns(captions, transcript)
    filmed = bool(faces or banners or overlays)
    appearances = [
        Appearance(t.start, t.end, t.speaker, True, *((n, BOX) if filmed else ()))
        for n, t in enumerate(turns)
    ] + list(faces)
    speakers = (Speaker(pitch),) * (max(each.speaker for each in appearances) + 1)
    cast = Cast(speakers, tuple(appearances), turns)
    edges = [0, *(turn.start for turn in turns[1:] if turn.marks_story), 999]
    stories = [Story(*edges[n : n + 2], n == advert) for n in range(len(edges) - 1)]
    programme = Programme(999, Picture(16 / 9, overlays=tuple(overlays)), captions=captions)
    naming = NamingSettings(**settings)
    roles = find_roles(transcript, cast, stories, banners)
    tables, bags = make_bags(programme, transcript, cast, stories, roles, banners, naming)
    verdicts = decide(bags, Model.shipped(SHIPPED_FOR[naming.bags]))
    owners = sorted((index, n) for n, bag in enumerate(bags) for index in bag.appearances)
    assert [index for index, _ in owners] == list(range(len(appearances)))
    own = [verdicts[n] for _, n in owners]
    return Named(
        [roles[each.speaker] for each in appearances],
        tables,
        [bags[n] for _, n in owners],
        own,
        [verdict.guesses[0].name if verdict.accepted else None for verdict in own],
    )


def banner(track, name, role_line=None, confidence=0.97):
    start = track * SECONDS
    return Banner(start, start + 4, track, name, name.upper(), role_line, confidence)


def listed(candidates):
    return {candidate.name for candidate in candidates}


def test_a_newscast_is_named_from_its_words():
    anchor, reporter, guest = "Mara Vellick", "Tobin Ashgrove", "Owen Pellam"
    assert run(NEWSCAST).names == [
        *(anchor, reporter, "Ilsa Drummel", reporter, None, reporter),
        *(anchor, guest, anchor, guest, anchor),
    ]


def test_roles_come_from_the_words():
    assert run(NEWSCAST).roles[:3] == ["anchor", "reporter", "subject"]


def test_evidence_quotes_the_sentence_and_says_why():
    first = run(NEWSCAST).verdicts[2].guesses[0].evidence[0]
    assert first.text == "MAYOR ILSA DRUMMEL SAYS THE TOWN HAD NO CHOICE."
    assert (first.source, first.reason) == ("caption", "quoted just before")
    assert 10 < first.time < 20


def test_without_voices_a_name_carries_to_the_next_answer():
    named = run(NEWSCAST, tags=False)
    assert [named.verdicts[turn].guesses[0].name for turn in (2, 7, 9)] == [
        "Ilsa Drummel",
        *["Owen Pellam"] * 2,
    ]
    assert named.names[4] is None


def test_a_turn_given_to_the_wrong_voice_does_not_take_that_name():
    misheard = NEWSCAST.replace("5: >> Well", "1: >> Well")
    assert run(misheard).verdicts[7].guesses[0].name == "Owen Pellam"


def test_a_tag_that_is_a_name_names_its_speaker():
    named = run(NEWSCAST.replace("4: ", "Dr. Petra Lindqvist: ").replace("1: ", "MARA: "))
    assert (named.names[4], named.names[0]) == ("Petra Lindqvist", "Mara Vellick")


@pytest.mark.parametrize("tag", ["Announcer", "Speaker 4", "UNIDENTIFIED MAN", "Shop Owner", "S4"])
def test_other_tags_are_not_names(tag):
    assert run(NEWSCAST.replace("4: ", f"{tag}: ")).names[4] is None


def test_candidates_stay_within_their_story():
    named = run(NEWSCAST)
    assert "Owen Pellam" not in listed(named.bags[2].candidates) | listed(named.tables[2])


def test_an_advert_gives_no_candidates():
    named = run(NEWSCAST, advert=1)
    assert "Owen Pellam" not in {name for bag in named.bags for name in listed(bag.candidates)}
    assert named.tables[7] == ()


def test_a_banner_overrules_the_words_in_all_of_a_speakers_appearances():
    named = run(NEWSCAST, banners=[banner(9, "Caspar Reede")])
    assert named.names[7] == named.names[9] == "Caspar Reede"
    (shown,) = (each for each in named.bags[7].candidates if each.on_banner)
    assert not shown.in_captions
    assert shown.evidence[0].source == "banner"


def test_a_banner_and_the_captions_give_one_candidate():
    named = run(
        NEWSCAST.replace("[Ilsa Drummel]", "[Drummel]"), banners=[banner(2, "Ilsa Drummel")]
    )
    (shown,) = (each for each in named.bags[2].candidates if "Drummel" in each.name)
    assert (shown.name, shown.on_banner, shown.in_captions) == ("Ilsa Drummel", True, True)


def test_a_banner_names_a_face_in_a_silent_clip():
    named = run("", faces=[Appearance(0, 4, 0, False, 0, BOX)], banners=[banner(0, "Ilsa Drummel")])
    assert (named.names, named.roles) == (["Ilsa Drummel"], [None])


@pytest.mark.parametrize("bags", ["speaker", "face"])
def test_a_silent_face_is_not_named_by_words_or_a_headline(bags):
    headline = Overlay(10, 20, "ILSA DRUMMEL SHUTS PIER", BOX, 1.0)
    silent = Appearance(15, 20, 5, False, 11, BOX)
    named = run(NEWSCAST, faces=[silent], overlays=[headline], bags=bags)
    assert (named.verdicts[-1].guesses, named.roles[-1]) == ((), None)


def test_a_role_line_decides_a_role_that_has_no_words():
    faces = [Appearance(n * SECONDS, n * SECONDS + 9, n, True, n, BOX) for n in range(3)]
    lines = ["Evening Anchor", "Political Correspondent", "Mayor of Dunmore"]
    banners = [banner(n, "Ilsa Drummel", line) for n, line in enumerate(lines)]
    assert run("", faces=faces, banners=banners).roles == ["anchor", "reporter", "subject"]


def test_settings_choose_where_candidates_come_from():
    shown = [banner(2, "Caspar Reede")]
    assert run(NEWSCAST, banners=shown, candidates="captions").names[2] == "Ilsa Drummel"
    assert set(run(NEWSCAST, banners=shown, candidates="banners").names) == {"Caspar Reede", None}


def test_table_1_by_hand():
    overlay = Overlay(21, 25, "ILSA DRUMMEL | MAYOR", BOX, 1.0)
    table = run(NEWSCAST, overlays=[overlay], pitch=230).tables[2]
    rows = {candidate.name: candidate.features for candidate in table}
    assert all(tuple(row) == TABLE_1 for row in rows.values())
    mayor, founder = rows["Ilsa Drummel"], rows["Edwin Harrow"]
    assert (mayor["name-rank"], mayor["face-name-order"], mayor["utter-name"]) == (1, -1, 0)
    assert (mayor["vocr-similarity"], mayor["vocr-present"]) == (1, 1)
    assert 0 < mayor["face-name-dist"] < founder["face-name-dist"] < SECONDS
    assert founder["vocr-similarity"] < 0.6
    assert founder["gender-match"] < -0.9 < 0.9 < rows["Mara Vellick"]["gender-match"]
    assert mayor["type-match"] > 0.5 > rows["Tobin Ashgrove"]["type-match"]


def test_the_papers_system_has_a_bag_for_each_face_and_eight_features():
    named = run(NEWSCAST, bags="face")
    assert all(len(bag.appearances) == 1 and not bag.rivals for bag in named.bags)
    assert all(tuple(each.features) == TABLE_1 for bag in named.bags for each in bag.candidates)
    assert named.verdicts[2].guesses[0].name == "Ilsa Drummel"


def script_of(words):
    captions = captions_of(f"1: {words}")
    transcript = Transcript.of(captions)
    return read_script(transcript, caption_turns(captions, transcript))


def test_sentences_do_not_end_at_titles_or_initials():
    (sentences,) = script_of(">> Dr. [J. Reede] left the U.S. today (coughs). Why?").sentences
    assert [each.words for each in sentences] == [
        ["dr", NAME, "left", "the", "u.s.", "today", "."],
        ["why", "?"],
    ]


@pytest.mark.parametrize(
    ("words", "holds", "fails"),
    [
        ("My name is [Ilsa Drummel].", "self-introduction", "sign-off"),
        ("I'm [Ilsa Drummel]'s brother.", "talked-about", "self-introduction"),
        ("[Tobin Ashgrove], Channel 6 News.", "sign-off", "called-on"),
        ("Senator [Reede], why now?", "questioned", "quoted"),
        ("[Caspar Reede], a senator, said no.", "quoted", "called-on"),
        ("Thank you, [Tobin].", "thanked", "greeted"),
        ("Our [Tobin Ashgrove] has the story.", "hand-over", "guest"),
        ("[Ilsa Drummel] joins us now.", "guest", "quoted"),
        ("I met [Ilsa Drummel]. She said no.", "quoted-by-pronoun", "quoted"),
        ("[Edwin Harrow] died on Monday.", "dead-or-accused", "described"),
    ],
)
def test_cues(words, holds, fails):
    mention = script_of(words).spoken[-1]
    held = {cue.name for cue in CUES if cue.test(mention)}
    assert holds in held
    assert fails not in held


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("[John Reede] met [Peter Harrow]. He spoke.", "John Reede"),
        ("[John Reede] met [Mary Drummel]. She spoke.", "Mary Drummel"),
        ("Mayor [Mary Drummel] lost. [John Reede] won. The mayor spoke.", "Mary Drummel"),
        ("[John Reede] won. She spoke.", None),
    ],
)
def test_references(words, meant):
    script = script_of(words)
    found = [script.people[each.person] for each in script.spoken if not each.by_name]
    assert found == ([meant] if meant else [])


def test_a_reader_by_hand_and_through_a_file(tmp_path):
    hidden = np.array([[1.0, -1.0], [2.0, 0.0], [0.0, 0.0]])
    reader = Reader(["a", "b"], [hidden, np.array([[1.0], [5.0], [-3.0]])])
    blank = replace(reader, layers=[np.zeros((3, 1))])
    Readers(*[blank] * 6, reader).save(tmp_path / "readers.npz")
    loaded = Readers.load(tmp_path / "readers.npz").link
    assert loaded([{"a": 1, "b": 1, "unknown": 9}, {}])[:, 0] == pytest.approx([0.5, 0.0474], 0.01)
    assert loaded([]).shape == (0, 1)
