import cv2
import numpy as np
import pytest
from filming import SIZE, dissolve, film, scene, watched

BLACK = np.zeros((*SIZE[::-1], 3), np.uint8)


@pytest.fixture
def shots(tmp_path):
    return lambda pictures: watched(film(tmp_path / "v.mp4", pictures)).shots


def test_cuts_split_the_whole_recording(shots):
    found = shots(scene("anchor") + scene("bridge")[:15] + scene("warden"))
    assert [shot.start for shot in found] == pytest.approx([0, 2, 2.6], abs=0.09)
    assert [shot.end for shot in found] == [found[1].start, found[2].start, pytest.approx(4.6)]
    assert {(shot.kind, shot.transition) for shot in found} == {("picture", "cut")}


def test_a_short_plain_shot_between_busy_ones_is_no_dissolve(shots):
    plain = [cv2.blur(picture, (61, 61)) for picture in scene("bridge")[:25]]
    found = shots(scene("commuter") + plain + scene("anchor"))
    assert [shot.transition for shot in found] == ["cut"] * 3


def test_cuts_are_found_in_black_and_white(shots):
    pictures = scene("mayor") + scene("commuter")
    assert len(shots([picture[..., [1, 1, 1]] for picture in pictures])) == 2


@pytest.mark.parametrize("frames", [8, 15, 30, 50])
def test_a_dissolve_is_one_change_near_its_middle(shots, frames):
    before, after = scene("anchor"), scene("commuter")
    _, second = shots(before + dissolve(before[::-1][:frames], after[:frames][::-1]) + after)
    assert second.transition == "dissolve"
    assert second.start == pytest.approx(2 + frames / 50, abs=0.1 + frames / 125)


@pytest.mark.parametrize("frames", [1, 4])
@pytest.mark.parametrize("glare", [70, 255])
def test_a_flash_is_no_cut(shots, frames, glare):
    pictures = list(scene("anchor"))
    pictures[20 : 20 + frames] = [cv2.add(pictures[20], (glare,) * 3)] * frames
    assert len(shots(pictures)) == 1


def test_a_pan_that_starts_at_a_stroke_is_no_cut(shots):
    offsets = [0] * 20 + list(range(0, 600, 15))
    assert len(shots([np.roll(scene("commuter")[0], offset, 1) for offset in offsets])) == 1


def test_a_banner_coming_up_is_no_cut(shots):
    plain = scene("anchor")
    bannered = [cv2.rectangle(p.copy(), (0, 200), SIZE, (255, 255, 255), -1) for p in plain]
    assert len(shots(plain[:25] + bannered[25:])) == 1


def test_bars_black_and_snow_are_told_from_pictures(shots):
    colours = [[[1, 1, 1], [0, 1, 1], [1, 1, 0], [0, 1, 0], [1, 0, 1], [0, 0, 1], [1, 0, 0]]]
    bars = cv2.resize(np.uint8(colours) * 191, SIZE, interpolation=cv2.INTER_NEAREST)
    snow = np.random.default_rng(0).integers(0, 256, (25, 135, 160, 1), np.uint8).repeat(3, -1)
    snow = [cv2.resize(picture, SIZE) for picture in snow]
    found = shots([bars] * 25 + [BLACK] * 25 + scene("anchor")[:25] + snow + scene("mayor")[:25])
    assert [shot.kind for shot in found] == ["bars", "black", "picture", "snow", "picture"]
    assert [shot.start for shot in found] == pytest.approx([0, 1, 2, 3, 4], abs=0.13)


def test_a_fade_through_black_keeps_the_black_apart(shots):
    before, after, black = scene("mayor"), scene("warden"), [BLACK] * 20
    fades = dissolve(before[30:], black) + black + dissolve(black, after[:20])
    found = shots(before[:30] + fades + after[20:])
    assert [shot.kind for shot in found] == ["picture", "black", "picture"]
