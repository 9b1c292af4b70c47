import re
from dataclasses import replace

from playwright.sync_api import expect
from scripts import at, interview, names, write_vtt

from newsface.naming.model import Model

MARKUP = "<img src=x onerror=alert(1)><b>Eve"
PAGES = ["", "watch/1?t=15", "search?said=bridge", "people", "people/1", "review", "corrections"]
TWO_NAMES = [
    ("SPEAKER_01", "I'm Mara Vellick. Piet Harrowgate and Anna Lindqvist both run the ferry."),
    ("SPEAKER_02", "We have been running out of money, and the boats will have to stop."),
]


def standing(archive):
    return [row["kind"] for row in reversed(archive.corrections()) if not row["undone"]]


def test_a_search_lists_soundbites_that_play_from_their_moment(visit, archive):
    archive.describe(1, date="1998-06-21")
    page = visit(archive, "search")
    page.keyboard.type("drummel")
    page.get_by_label("Said").fill("shop")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"/search\?name=drummel&said=shop$"))
    found = page.get_by_role("region", name="Soundbites")
    expect(found.locator("mark")).to_have_text("SHOPS")
    expect(page.get_by_role("link", name=re.compile(r"21 Jun 1998: 9\ss in"))).to_be_visible()
    with page.expect_download() as saved:
        found.get_by_role("link", name="CSV").click()
    assert saved.value.path().read_text("utf-8").count("\n") == 2
    found.get_by_role("button", name="Play Ilsa Drummel").press("Enter")
    page.wait_for_function("() => document.querySelector('dialog video')?.currentTime > 11.6")
    expect(page.locator("dialog .box")).to_be_visible()


def test_doubtful_matches_are_set_apart_and_near_names_offered(visit, archive, tmp_path):
    strict = replace(Model.shipped("labeler"), threshold=0.999)
    (tmp_path / "strict.json").write_text(strict.to_json(), "utf-8")
    archive.label(tmp_path / "strict.json")
    page = visit(archive, "search?name=Drummel")
    expect(page.get_by_role("region", name="Doubtful")).to_contain_text("Perhaps Ilsa Drummel")
    expect(page.get_by_role("region", name="Soundbites")).to_have_count(0)
    archive.label()
    visit(archive, "search?name=Drumel").get_by_role("link", name="Ilsa Drummel").click()
    expect(page.get_by_role("region", name="Soundbites")).to_contain_text("THIS BRIDGE")


def test_a_round_of_review_by_keyboard_with_undo(visit, archive):
    page = visit(archive, "review")

    def press(key, waiting):
        page.keyboard.press(key)
        expect(page.locator("header.page")).to_contain_text(f"{waiting} speaker")
        expect(page.locator(".question[aria-busy]")).to_have_count(0)

    press("s", 3)
    press("u", 4)
    press("a", 3)
    press("y", 2)
    page.keyboard.press("n")
    page.keyboard.type("Sam Ayles")  # its letters are answers too, outside the dialog
    press("Enter", 1)
    press("1", 0)
    expect(page.get_by_role("heading", name="Nobody is left to review")).to_be_visible()
    assert standing(archive) == ["anonymous", "named", "rename", "confirm"]
    press("u", 1)
    press("u", 2)
    assert standing(archive) == ["anonymous", "named"] and "Sam Ayles" not in names(archive.query())


def test_the_second_name_has_a_key(visit, empty, tmp_path):
    empty.ingest(write_vtt(tmp_path / "a.vtt", *TWO_NAMES))
    asked = empty.browse.review(None, None)["question"]["appearance"]
    page = visit(empty, "review")
    page.keyboard.press("2")
    expect(page.locator("header.page")).to_contain_text("1 answered")
    assert empty.appearance(asked["id"])["name"] == asked["candidates"][1]["name"]


def test_people_are_merged_and_linked_and_it_can_be_undone(visit, archive):
    [mayor] = archive.people("Drummel")
    page = visit(archive, f"people/{mayor['id']}")
    page.get_by_role("button", name="Add an authority link…").click()
    page.keyboard.type("Q42")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="wikidata.org/entity/Q42")).to_be_visible()
    page.get_by_role("button", name="Merge…").click()
    page.keyboard.type("ashg")
    page.get_by_role("radio", name="Tobin Ashgrove").check()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Tobin Ashgrove")
    expect(page.get_by_role("region", name="Spellings")).to_contain_text("Ilsa Drummel")
    visit(archive, "corrections").get_by_role("button", name="Undo: Ilsa Drummel is merged").click()
    expect(page.locator("li.undone")).to_have_count(1)
    assert at(archive, 15)["name"] == "Ilsa Drummel"


def test_training_starts_from_the_page(visit, archive):
    archive.correct("confirm", at(archive, 15)["id"])
    page = visit(archive, "corrections")
    page.get_by_role("button", name="Train and relabel").click()
    expect(page.get_by_role("region", name="Teach the model")).to_contain_text("in 1 programme.")
    expect(page.get_by_role("progressbar")).to_be_hidden()
    assert [model["in_use"] for model in archive.labelers()] == [False, True]


def test_an_empty_archive_says_how_to_fill_it_and_then_shows_it(visit, empty, tmp_path):
    page = visit(empty, "people")
    expect(page.locator("main")).to_contain_text("newsface ingest")
    empty.ingest(interview(tmp_path / "a.vtt"))
    expect(page.get_by_role("link", name="Renée Okondé")).to_be_visible()
    expect(visit(empty, "watch/1").locator("main")).to_contain_text("captions only")
    expect(visit(empty, "watch/9").get_by_role("alert")).to_contain_text("not in the archive")


def test_markup_stays_text_and_no_page_overflows_a_phone(visit, archive):
    archive.correct("rename", at(archive, 15)["id"], MARKUP)
    archive.describe(1, title=MARKUP, channel=MARKUP * 4, date="1998")
    for path in PAGES:
        page = visit(archive, path)
        page.set_viewport_size({"width": 320, "height": 640})
        expect(page.locator("main")).to_contain_text(MARKUP)
        expect(page.locator("main b, img[src=x]")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 320, path


def test_the_printed_link_lets_a_browser_in(visit, archive):
    page = visit(archive, "people?token=twelve+letters", token="twelve letters")
    expect(page).to_have_url(re.compile(r"/people$"))
    expect(page.get_by_role("link", name="Tobin Ashgrove")).to_be_visible()
