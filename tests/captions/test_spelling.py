import pytest

from newsface.captions.lexicon import Entry, female_share, look_up
from newsface.captions.spelling import fold, group_spellings, proper_case, same_person, strip_titles


def test_fold_drops_case_accents_and_punctuation():
    assert fold(" Renée  O’Neil-Díaz, Jr. ") == "renee oneil diaz jr"
    assert fold("SØREN WAŁĘSA") == "soren walesa"


@pytest.mark.parametrize(
    "name",
    [
        "Ilsa McConnell",
        "Ana de la Cruz",
        "Tobin O'Neil",
        "Mara Vellick-Ashgrove",
        "Tobin MacArthur",
        "Ilsa Mack",
        "Ana Machado",
        "Tobin DeSantis",
        "J.D. Drummel",
        "TJ Drummel",
        "Tobin K. Ashgrove Jr.",
        "Tobin Ashgrove III",
        "Ilsa van der Meer",
        "Ilsa Van Dyke",
        "Al Drummel",
        "Sa'id al-Masri",
        "Renée D'Amato",
        "Mara Ng",
        "Mara Le",
    ],
)
def test_case_is_restored(name):
    assert proper_case(name.upper()) == proper_case(name.lower()) == name


def test_a_source_with_case_is_believed():
    assert proper_case("Ilsa De La Macdonald") == "Ilsa De La Macdonald"
    assert proper_case("TOBIN MacVELLICK") == "Tobin MacVellick"
    assert proper_case("Ilsa DRUMMEL") == "Ilsa Drummel"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("MAYOR DRUMMEL", "DRUMMEL"),
        ("Former Lt. Gov. Ilsa Drummel, Ph.D.", "Ilsa Drummel"),
        ("Secretary of State Ilsa Drummel", "Ilsa Drummel"),
        ("President-elect Drummel", "Drummel"),
        ("U.S. Rep. Tobin Ashgrove Jr. (R)", "Tobin Ashgrove Jr."),
        ("Dean Ashgrove", "Dean Ashgrove"),
        ("Dean Ilsa Drummel", "Ilsa Drummel"),
        ("Mara King", "Mara King"),
        ("Dr. King", "King"),
        ("Mr. White", "White"),
        ("Bishop", "Bishop"),
        ("", ""),
    ],
)
def test_titles_are_stripped(text, name):
    assert strip_titles(text) == name


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("MAYOR DRUMMEL", "Ilsa Drummel"),
        ("Ilsa Drumel", "Ilsa Drummel"),
        ("Bill Ashgrove", "William K. Ashgrove"),
        ("Chris Vellick", "Christopher Vellick"),
        ("Jon Reid", "John Reed"),
        ("Ana Delacruz", "Ana de la Cruz"),
        ("Cruz", "Ana de la Cruz"),
        ("Mara Vellick Ashgrove", "Mara Vellick-Ashgrove"),
        ("Ana Ruiz", "Ana Ruiz Ortega"),
        ("J. Tobin Ashgrove", "Tobin Ashgrove"),
        ("Tobin Ashgrove Jr.", "Tobin Ashgrove"),
    ],
)
def test_one_person(one, other):
    assert same_person(one, other) and same_person(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ilsa Drummel", "Tobin Drummel"),
        ("Paul Vellick", "Paula Vellick"),
        ("Daniel Vellick", "Danielle Vellick"),
        ("Mark Vellick", "Mary Vellick"),
        ("Ana Hernandez", "Ana Fernandez"),
        ("Tobin Ashgrove Jr.", "Tobin Ashgrove Sr."),
        ("Tobin W. Ashgrove", "Tobin H. Ashgrove"),
        ("Al Drummel", "Ilsa Drummel"),
        ("Mara Li", "Mara Lu"),
        ("", "Ilsa Drummel"),
    ],
)
def test_two_people(one, other):
    assert not same_person(one, other) and not same_person(other, one)


def test_the_fullest_and_commonest_spelling_leads():
    names = ["DRUMMEL", "ILSA DRUMEL", "MAYOR DRUMMEL", "ILSA DRUMMEL", "TOBIN ASHGROVE"]
    drummel, ashgrove = group_spellings(names)
    assert drummel[0] == "ILSA DRUMMEL" and len(drummel) == 4
    assert ashgrove == ["TOBIN ASHGROVE"]


@pytest.mark.parametrize("vague", ["Vellick", "J. Vellick"])
def test_a_vague_spelling_does_not_join_two_people(vague):
    groups = group_spellings([vague, "John Vellick", "Jane Vellick", vague.upper()])
    assert groups == [[vague, vague.upper()], ["John Vellick"], ["Jane Vellick"]]


def test_father_and_son_in_one_text_stay_apart():
    assert len(group_spellings(["Tobin Ashgrove", "Tobin Ashgrove Jr."])) == 2


def test_the_lexicon_tells_names_from_words():
    assert look_up("JENNIFER").first_name > 6 > look_up("jennifer").word
    assert look_up("García").surname > 6
    assert look_up("because").word > 5 and look_up("because").surname == 0
    assert look_up("qzxvw") == look_up("") == Entry()
    assert (female_share("Mary Ann"), female_share("JOHN"), female_share("qzxvw")) == (1, 0, None)
