import os
import shutil
import threading
from pathlib import Path

import pytest
from scripts import at

from newsface import Archive
from newsface.web.app import STATIC

HUGE = 10**30


def finished_job(client):
    for thread in threading.enumerate():
        if thread.name == "newsface-job":
            thread.join()
    return client.get("/api/job").json()


def test_the_description_types_every_route(client):
    routes = [
        r for path in client.get("/openapi.json").json()["paths"].values() for r in path.values()
    ]
    for route in routes:
        [answer] = [a for status, a in route["responses"].items() if status.startswith("2")]
        assert answer.get("content", {}).get("application/json", {"schema": 1})["schema"], route
    assert len(routes) > 15 and client.get("/docs").status_code == 404


def test_the_pages_name_no_other_site():
    for file in (path for path in STATIC.rglob("*") if path.is_file()):
        text = file.read_text("utf-8").replace("http://www.w3.org/2000/svg", "")
        assert "://" not in text and "innerHTML" not in text, file


def test_an_archive_that_is_not_there_is_not_made(client_of, empty):
    client = client_of(empty)
    assert client.get("/api/archive").json()["programmes"] == 0
    assert "newsface ingest" in client.get("/api/search").json()["detail"]
    assert not empty.database.path.exists()


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("programmes/9", 404),
        ("programmes/9/media", 404),
        ("programmes/1/pieces/999", 404),
        ("people/99", 404),
        ("appearances/99/face", 404),
        (f"programmes/{HUGE}", 422),
        (f"people?offset={HUGE}", 422),
        ("programmes/1/boxes?start=nan&end=1", 422),
        ("search?since=June", 400),
        ("search?person=99", 400),
        ("search?role=king", 422),
        ("search?after=1", 422),
        ("search?after=99&after=0", 200),
        ("search?said=%22%00(*&name=%25&video=%00&with=-", 200),
        (f"search?name={'a+' * 600}", 200),
        ("chart?about=NEAR(&video=~nobody-here", 200),
        ("people?name=%00", 200),
        ("suggestions?name=", 200),
        ("review?after=nan&after=1&after=1", 200),
    ],
)
def test_odd_requests_get_a_plain_answer(client, path, status):
    answer = client.get(f"/api/{path}")
    assert answer.status_code == status
    assert status == 200 or isinstance(answer.json()["detail"], str)


def test_a_programme_has_its_transcript_and_timed_boxes(client, archive):
    programme = client.get("/api/programmes/1").json()
    assert [a["text"] for a in programme["appearances"]] == [
        r["text"] for r in archive.query(all=True)
    ]
    mayor = at(archive, 15)
    [turn] = [turn for turn in programme["appearances"] if turn["id"] == mayor["id"]]
    [speaker] = [each for each in programme["speakers"] if each["number"] == turn["speaker"]]
    assert (speaker["name"], speaker["candidates"]) == ("Ilsa Drummel", mayor["candidates"])
    [track] = client.get("/api/programmes/1/boxes", params={"start": 14, "end": 16}).json()
    assert track["track"] == turn["track"]
    assert all(13 <= time <= 17 for time, *_ in track["boxes"])
    assert track["boxes"][0][1:] == pytest.approx(mayor["box"], abs=0.03)


def test_media_is_served_by_range(client, sample):
    part = client.get("/api/programmes/1/media", headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.headers["Content-Type"]) == (206, "video/mp4")
    assert part.content == sample[0].read_bytes()[100:200]


def test_only_the_ingested_recording_is_served(client, archive, sample, tmp_path):
    copy = Path(shutil.copy(sample[0], tmp_path / "moved.mp4"))
    assert client.put("/api/programmes/1/path", json={"path": str(sample[1])}).status_code == 400
    assert client.put("/api/programmes/1/path", json={"path": f'"{copy}"'}).status_code == 204
    os.utime(copy, (1, 1))
    assert client.get("/api/programmes/1/media").status_code == 200
    copy.write_bytes(copy.read_bytes() + b"another file")
    assert client.get("/api/programmes/1/media").status_code == 404
    assert client.get("/api/programmes/1/playback").json() is None
    assert client.get(f"/api/appearances/{at(archive, 15)['id']}/face").content[:2] == b"\xff\xd8"


def test_converted_pieces_are_kept_until_the_programme_goes(client, archive):
    piece = client.get("/api/programmes/1/pieces/3").content
    [kept] = archive.database.cache.rglob("*.mp4")
    assert kept.read_bytes() == piece
    archive.remove(1)
    assert not kept.exists() and client.get("/api/programmes/1/pieces/3").status_code == 404


def test_the_queue_asks_about_the_most_doubtful_and_skips_onward(client, archive):
    asked, after = [], []
    while question := client.get("/api/review", params={"after": after}).json()["question"]:
        asked.append(question)
        after = question["place"]
    priorities = [question["place"][0] for question in asked]
    assert priorities == sorted(priorities, reverse=True)
    assert len({question["appearance"]["speaker"] for question in asked}) == len(asked) == 4
    client.post(
        "/api/corrections", json={"kind": "anonymous", "target": asked[0]["appearance"]["id"]}
    )
    queue = client.get("/api/review").json()
    assert (queue["waiting"], queue["question"]) == (3, asked[1])
    [mayor] = [q for q in asked if q["appearance"]["name"] == "Ilsa Drummel"]
    assert "MAYOR ILSA DRUMMEL" in mayor["before"] and "FIRST PEOPLE" in mayor["after"]


def test_pages_answer_while_something_is_writing(client, archive):
    with Archive(archive.database.path).database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM guesses")
        for path in ("programmes", "programmes/1", "search", "chart", "people/1", "review"):
            assert client.get(f"/api/{path}").status_code == 200
        assert client.get("/api/search").json()["items"][0]["candidates"]


def test_one_job_runs_at_a_time(client, archive):
    with Archive(archive.database.path).database.writing():
        assert client.post("/api/job", json={"kind": "label"}).status_code == 202
        assert client.post("/api/job", json={"kind": "train"}).status_code == 409
    job = finished_job(client)
    assert job["state"] == "done" and "in 1 programme" in job["messages"][-1]


def test_a_job_that_fails_says_why(client_of, empty):
    client = client_of(empty)
    client.post("/api/job", json={"kind": "label"})
    job = finished_job(client)
    assert job["state"] == "failed" and "There is no archive" in job["messages"][-1]
