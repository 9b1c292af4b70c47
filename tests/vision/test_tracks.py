import cv2
import numpy as np
import pytest
from filming import MAYOR_FACE, dissolve, film, scene, watched

from newsface.vision.search import tiles
from newsface.weights import Weights


@pytest.fixture
def tracks(tmp_path):
    return lambda pictures, **how: watched(film(tmp_path / "v.mp4", pictures), **how).tracks


def inset(pictures, across, side=90):
    """A small box on an unchanging scene, so that a change inside it is no cut."""
    for picture in pictures:
        canvas = scene("island")[0].copy()
        left = round(across * picture.shape[1]) - 100
        head = picture[20:220, left : left + 200]
        canvas[40 : 40 + side, 60 : 60 + side] = cv2.resize(head, (side, side), None, 0, 0, 3)
        yield canvas


def test_a_track_fills_its_shot_and_no_more(tracks):
    first, second = tracks(scene("anchor") + scene("bridge")[:25] + scene("mayor"))
    spans = [first.start, first.end, second.start, second.end]
    assert spans == pytest.approx([0, 2, 3, 5], abs=0.09)
    assert second.typical_box().centre == pytest.approx(MAYOR_FACE, abs=0.03)
    assert len(second.times) == len(second.boxes) == len(second.lips["gap"]) >= 19
    assert cv2.imdecode(np.frombuffer(second.thumbnail, np.uint8), 1).shape == (112, 112, 3)


def test_scenery_has_no_faces(tracks):
    assert tracks(scene("bridge") + scene("island")) == ()


def test_wheels_are_no_faces(tracks, shared_data):
    buses = (cv2.imread(str(shared_data / f"corel1000/{number}.jpg")) for number in range(300, 330))
    found = tracks([cv2.resize(bus, (640, 360)) for bus in buses for _ in range(15)])
    assert [track for track in found if track.typical_box().centre[1] > 0.6] == []


def test_a_face_hidden_for_a_moment_is_one_track(tracks):
    pictures = list(inset(scene("mayor") * 2, 0.6))
    for picture in pictures[35:60]:
        picture[50:120, 70:140] = 90
    (track,) = tracks(pictures)
    assert (track.start, track.end) == pytest.approx((0, 4))
    assert np.diff(track.times).max() > 0.9


@pytest.mark.parametrize("frames", [0, 12])
def test_a_track_ends_when_its_box_changes_person(tracks, frames):
    one, other = list(inset(scene("mayor"), 0.6)), list(inset(scene("commuter"), 0.42))
    first, second = tracks(one + dissolve([one[-1]] * frames, [other[0]] * frames) + other)
    assert first.end <= second.start
    assert (first.end, second.start) == pytest.approx((2, 2 + frames / 25), abs=0.5)


def test_a_guest_between_two_turns_of_one_box_has_a_track(tracks):
    host, guest = list(inset(scene("mayor"), 0.6)), list(inset(scene("commuter"), 0.42))
    found = tracks(host + guest + host)
    assert [track.start for track in found] == pytest.approx([0, 2, 4], abs=0.2)


def test_a_small_face_is_found(tracks):
    pictures = [cv2.resize(p, (960, 540)) for p in inset(scene("mayor")[:25], 0.6, side=34)]
    (track,) = tracks(pictures)
    assert track.typical_box().height < 0.08


def test_tiles_overlap_and_reach_every_edge():
    found = tiles(200, 100, 55)
    assert sorted({round(tile.x) for tile in found}) == [0, 36, 72, 109, 145]
    assert sorted({round(tile.y) for tile in found}) == [0, 45]


def test_a_face_that_arrives_in_a_still_scene_is_noticed(tracks):
    (track,) = tracks([scene("island")[0]] * 75 + list(inset(scene("mayor"), 0.6)))
    assert track.start == pytest.approx(3, abs=0.4)


def test_a_photograph_reads_as_still_even_when_the_camera_moves_over_it(tracks):
    zooms = [cv2.getRotationMatrix2D((200, 150), 0, 1 + step / 300) for step in range(50)]
    (photo,) = tracks([cv2.warpAffine(scene("mayor")[0], zoom, (480, 270)) for zoom in zooms])
    (talker,) = tracks(scene("mayor"))
    assert np.nanmedian(photo.lips["motion"]) < 0.01 < np.nanmedian(talker.lips["motion"]) / 2
    assert np.std(photo.lips["gap"]) < np.std(talker.lips["gap"]) / 4


def test_the_signs_of_an_open_mouth_agree(tracks):
    (track,) = tracks(scene("commuter"))
    lips = track.lips
    assert np.corrcoef(lips["gap"], lips["dark"])[0, 1] > 0.6
    assert np.corrcoef(lips["gap"], lips["jaw"])[0, 1] > 0.6
    assert np.corrcoef(np.diff(lips["gap"]), lips["opening"][1:])[0, 1] > 0.5


def test_a_look_is_nearest_to_the_same_person(tracks):
    found = tracks(scene("mayor")[:25] + scene("warden")[:25] + scene("mayor")[25:])
    mayor, warden, again = (track.embeddings["look"].vector for track in found)
    assert mayor @ mayor == pytest.approx(1, abs=1e-3)
    assert mayor @ warden < 0.7 < 0.9 < mayor @ again


def test_identity_tells_real_people_apart_and_names_its_model(shared_data):
    weights = Weights(shared_data / "face_model")
    one, again, other = (
        watched(shared_data / f"heads/head{name}.mp4", weights, identity=True)
        .tracks[0]
        .embeddings["identity"]
        for name in ("18a", "18c", "17a")
    )
    assert one.vector @ again.vector > one.vector @ other.vector + 0.2
    assert one.model.startswith("identity-")
    assert one.model != "identity-0ba9fbfa01b5"  # SFace's own


def test_each_face_of_a_real_panel_is_one_track(shared_data):
    picture = watched(shared_data / "clips/cnn_newday_panel.mp4")
    assert len(picture.shots) == 1
    assert [track.duration for track in picture.tracks] == pytest.approx([15] * 5, abs=0.1)
