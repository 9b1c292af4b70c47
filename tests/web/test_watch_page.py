import re
import shutil

import pytest
from playwright.sync_api import expect
from scripts import at
from tapes import tape

NUMBER_SHOWN = """() => {
  const context = new OffscreenCanvas(8, 4).getContext("2d");
  context.drawImage(document.querySelector("video"), 0, 0, 8, 4);
  const pixels = context.getImageData(0, 0, 8, 1).data;
  return [...Array(8).keys()].reduce((sum, bit) => sum + (pixels[4 * bit] > 128) * 2 ** bit, 0);
}"""


def wait_for_time(page, earliest, latest):
    page.wait_for_function(
        """([earliest, latest]) => {
          const { readyState, seeking, currentTime } = document.querySelector("video");
          return readyState > 1 && !seeking && currentTime >= earliest && currentTime <= latest;
        }""",
        arg=[earliest, latest],
    )


def test_hover_shows_the_names_and_evidence_jumps(visit, archive):
    mayor = at(archive, 15)
    page = visit(archive, "watch/1?t=15")
    box = page.get_by_role("group", name="Faces on screen").get_by_role("button")
    stage, drawn = page.locator(".stage").bounding_box(), box.bounding_box()
    assert (drawn["x"] - stage["x"]) / stage["width"] == pytest.approx(mayor["box"][0], abs=0.03)
    expect(box.locator(".tip")).to_be_hidden()
    box.hover()
    for candidate in mayor["candidates"]:
        expect(box.locator(".tip").get_by_text(candidate["name"])).to_be_visible()
    expect(box.locator(".tip")).to_contain_text(re.compile(r"\d+%"))
    expect(page.locator(".transcript [aria-current]")).to_contain_text("CHILDREN CAN WALK")

    page.get_by_role("list", name="Evidence for Ilsa Drummel").get_by_role("link").first.click()
    said = mayor["candidates"][0]["evidence"][0]["time"]
    wait_for_time(page, said, said + 3)


def test_the_keyboard_reaches_a_face_and_every_moment_has_a_link(visit, archive):
    page = visit(archive, "watch/1?t=45")
    box = page.get_by_role("button", name=re.compile(r"^Tobin Ashgrove\. "))
    expect(box).to_be_visible()
    page.get_by_role("link", name="Review its names").focus()
    page.keyboard.press("Tab")
    expect(box).to_be_focused()
    expect(box.locator(".tip")).to_be_visible()
    page.get_by_role("slider", name="Time").focus()
    for _ in range(6):
        page.keyboard.press("ArrowLeft")
    expect(page).to_have_url(re.compile(r"t=15$"))
    expect(page.get_by_role("region", name="Who this is")).to_contain_text("Ilsa Drummel")


def test_a_rename_can_be_undone_and_survives_a_new_ingest(visit, archive, sample):
    page = visit(archive, "watch/1?t=15")
    tag = page.locator(".box .tag")

    def rename():
        page.get_by_role("button", name="Rename…").click()
        page.keyboard.type("Ilse Drummell")
        page.keyboard.press("Enter")
        expect(tag).to_have_text("Ilse Drummell")

    rename()
    page.get_by_role("button", name="Undo").click()
    expect(tag).to_have_text("Ilsa Drummel")
    rename()
    archive.ingest(*sample, force=True)
    page.reload()
    expect(tag).to_have_text("Ilse Drummell")
    expect(page.get_by_role("region", name="Who this is")).to_contain_text("Confirmed")


def test_a_speaker_is_split(visit, archive):
    page = visit(archive, "watch/1?t=56")
    page.get_by_role("button", name="Split…").click()
    page.get_by_role("button", name="Split them off").click()
    expect(page.get_by_role("region", name="Who this is")).to_contain_text("Unnamed")
    assert (at(archive, 5)["name"], at(archive, 56)["name"]) == ("Maren Quillon", None)


def test_a_moved_recording_shows_thumbnails_until_it_is_found(visit, archive, sample, tmp_path):
    archive.relocate(1, old := shutil.copy(sample[0], tmp_path / "old.mp4"))
    new = old.rename(tmp_path / "new.mp4")
    page = visit(archive, "watch/1?t=15")
    expect(page.locator(".box img")).to_be_visible()
    page.get_by_role("button", name="Point to its new place").click()
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("does not exist")
    page.get_by_role("textbox").fill(str(new))
    page.keyboard.press("Enter")
    wait_for_time(page, 15, 15)
    expect(page.locator(".box img")).to_be_hidden()


def test_a_spliced_broadcast_is_converted_and_keeps_the_clock(visit, empty, tmp_path):
    mpeg2 = {"video": "mpeg2video", "audio": "mp2", "b": "800k"}
    parts = [
        tape(tmp_path / f"{n}.ts", 5, clock=c, first=n, **mpeg2) for n, c in ((0, 900), (125, 20))
    ]
    (tmp_path / "spliced.ts").write_bytes(b"".join(part.read_bytes() for part in parts))
    empty.ingest(tmp_path / "spliced.ts")
    page = visit(empty, "watch/1?t=8.02")
    page.wait_for_function(f"() => ({NUMBER_SHOWN})() === 200")
    assert not list(empty.database.cache.rglob("0.mp4"))
    page.keyboard.press("j")
    page.wait_for_function(f"() => ({NUMBER_SHOWN})() === 75")
    page.keyboard.press("k")
    wait_for_time(page, 3.5, 10)  # across a join
