import socket

import pytest

from newsface.errors import NewsfaceError
from newsface.web.server import Server

TOKEN = "a token of some length"
CONFIRM = {"kind": "confirm", "target": 2}


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:9", "[::1]:8000"])
def test_loopback_names_are_answered(client, host):
    assert client.get("/api/archive", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize("host", ["news.example", "localhost.example", "a@localhost", "", "[::1"])
@pytest.mark.parametrize("path", ["/", "/api/archive", "/static/main.js"])
def test_other_names_are_refused(client, host, path):
    assert client.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("origin", ["http://news.example", "http://localhost:81", "null"])
def test_another_site_cannot_correct(client, archive, origin):
    assert (
        client.post("/api/corrections", json=CONFIRM, headers={"Origin": origin}).status_code == 403
    )
    assert archive.corrections() == []
    own = {"Origin": "http://localhost"}
    assert client.post("/api/corrections", json=CONFIRM, headers=own).status_code == 201


def test_another_site_may_link_to_a_page_but_not_embed_a_face(client):
    foreign = {"Sec-Fetch-Site": "cross-site"}
    assert client.get("/watch/1", headers=foreign).status_code == 200
    assert client.get("/api/appearances/1/face", headers=foreign).status_code == 403


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/api/archive", "/api/nothing"])
def test_every_answer_carries_the_policy(client, path):
    policy = client.get(path).headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "unsafe" not in policy


@pytest.mark.parametrize("path", ["/", "/openapi.json", "/api/programmes/1/media", "/?token=wröng"])
def test_a_token_guards_everything(client_of, archive, path):
    client = client_of(archive, token=TOKEN)
    assert client.get(path).status_code == 401
    assert client.get(path, headers={"Authorization": "Bearer wrong"}).status_code == 401
    assert client.get(path, headers={"Authorization": f"Bearer {TOKEN}"}).status_code == 200


def test_the_link_swaps_its_token_for_a_cookie(client_of, archive):
    client = client_of(archive, token=TOKEN)
    sent = client.get("/watch/1", params={"t": 5, "token": TOKEN}, follow_redirects=False)
    assert sent.headers["Location"] == "/watch/1?t=5"
    assert "HttpOnly" in sent.headers["Set-Cookie"] and TOKEN not in sent.headers["Set-Cookie"]
    assert client.get("/api/archive").status_code == 200


def test_beyond_loopback_a_token_is_made(empty, monkeypatch):
    monkeypatch.setattr("newsface.web.server.is_loopback", lambda address: False)
    server = Server(empty, "127.0.0.1", 0)
    server.stop()
    server.run()
    assert len(server.link.partition("?token=")[2]) >= 32


def test_a_short_token_is_refused(empty):
    with pytest.raises(NewsfaceError, match="too easy to guess"):
        Server(empty, "127.0.0.1", 0, "1234")


def test_a_taken_port_is_one_message(newsface, empty):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = newsface(empty, "serve", "--port", taken.getsockname()[1])
    assert outcome.status == 1 and "another --port" in outcome.err


def test_a_file_that_is_no_archive_is_refused_at_once(newsface, empty):
    empty.database.path.write_text("Not a database, though it is long enough to look at. " * 5)
    assert "not a newsface archive" in newsface(empty, "serve", "--port", 0).err
