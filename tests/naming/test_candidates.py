import re

from newsface.naming.candidates import could_be, resolve_mentions
from newsface.records import Mention


def meant(marked):
    """Who each [name] is taken to be."""
    text = marked.replace("[", "").replace("]", "")
    spans = [match.span(1) for match in re.finditer(r"\[(.*?)\]", marked)]
    mentions = [Mention(a - 2 * n - 1, b - 2 * n - 1) for n, (a, b) in enumerate(spans)]
    people, resolved = resolve_mentions(text, mentions)
    return [people[person] for person, _ in resolved]


def test_surname_given_name_and_slips_are_one_person():
    text = "MAYOR [DRUMMEL] IS HERE. [ILSA DRUMMEL], HELLO. [ILSA], WHY? SO SAYS [DRUMMELL]."
    assert meant(text) == ["Ilsa Drummel"] * 4


def test_two_people_with_one_surname_stay_apart():
    text = "[TOBIN DRUMMEL] WON. [DRUMMEL] SMILED. [MARY DRUMMEL] LOST. [DRUMMEL] WEPT."
    assert meant(text) == ["Tobin Drummel"] * 2 + ["Mary Drummel"] * 2


def test_mrs_is_not_the_man_of_that_name():
    assert meant("[JOHN DRUMMEL] WON. MRS. [DRUMMEL] SMILED.") == ["John Drummel", "Drummel"]


def test_two_offices_are_two_people():
    text = "FIRST LADY [MARY DRUMMEL] WAVED. PRESIDENT [DRUMMEL] SPOKE."
    assert meant(text) == ["Mary Drummel", "Drummel"]


def test_a_couple_share_their_surname():
    assert meant("[JIM] AND [MARY DRUMMEL] FARM HERE.") == ["Jim Drummel", "Mary Drummel"]


def test_a_short_form_finds_a_colleague_but_not_an_official():
    assert meant("[JAMES REEDE] REPORTS. [JIM]?") == ["James Reede"] * 2
    assert meant("SECRETARY [JAMES REEDE] RESIGNED. [JIM]?") == ["James Reede", "Jim"]


def test_a_given_name_reaches_far_only_for_a_host():
    later = " AND SO ON." * 1000 + " THANKS, [MARA]."
    assert meant("[MARA VELLICK] WON." + later)[1] == "Mara"
    assert meant("I'M [MARA VELLICK]." + later)[1] == "Mara Vellick"


def test_a_name_never_given_in_full_stands_by_itself():
    assert meant("[ASHGROVE] RAN. [MARA VELLICK] SAW [ASHGROVE].") == [
        "Ashgrove",
        "Mara Vellick",
        "Ashgrove",
    ]


def test_either_part_of_a_name_could_be_its_owner():
    assert could_be("Ilsa", "Ilsa Drummel")
    assert could_be("Ilsa Drummel", "Drummel")
    assert not could_be("Ilsa Drummel", "Tobin Drummel")
