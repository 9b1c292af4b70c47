"""Real processes, stopped the hard way. benchmarks/durability.py does the same 50 times."""

import os
import resource
import signal
import subprocess
import sys
import time

import pytest
from scripts import interview, sql

from newsface import NewsfaceError

PROGRAMMES = 12
OFFLINE = """
import sys

def refuse(event, details):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto", "subprocess.Popen"):
        print("reached out:", event, details, file=sys.stderr)
        raise OSError(event)

sys.addaudithook(refuse)
from newsface.cli import main
main()
"""


def start(archive, *words, **options):
    command = [sys.executable, "-m", "newsface", "--db", archive.database.path, *words]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **options)


@pytest.fixture
def folder(tmp_path):
    for number in range(PROGRAMMES):
        interview(tmp_path / f"in/talk{number:02}.vtt", topic=f"plan {number}")
    return tmp_path / "in"


def stored(archive):
    try:
        return len(archive.programmes())
    except NewsfaceError:
        return 0


def assert_whole(archive):
    assert sql(archive, "PRAGMA integrity_check") == [("ok",)]
    assert len(archive.query()) == 4 * stored(archive)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_ingest_holds_whole_programmes_and_a_rerun_finishes(empty, folder, stop):
    with start(
        empty, "ingest", folder, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        while process.poll() is None and not stored(empty):
            time.sleep(0.005)
        process.send_signal(stop)
        assert "Traceback" not in process.communicate()[1]
    assert_whole(empty)
    empty.ingest(folder)
    assert stored(empty) == PROGRAMMES
    assert_whole(empty)


def test_a_full_disk_gets_one_message_and_loses_nothing(empty, folder, sample):
    empty.ingest(folder / "talk00.vtt")

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    with start(empty, "ingest", *sample, preexec_fn=little_room) as process:
        message = process.communicate()[1]
    assert process.returncode == 1
    assert "space" in message
    assert "Traceback" not in message
    assert stored(empty) == 1
    assert_whole(empty)


def test_two_ingests_making_one_archive_lose_nothing(empty, folder):
    processes = [start(empty, "ingest", folder) for _ in range(2)]
    assert [(process.communicate()[1], process.returncode)[1] for process in processes] == [0, 0]
    assert stored(empty) == PROGRAMMES
    assert_whole(empty)


@pytest.mark.usefixtures("ingested_sample")
def test_with_the_models_in_place_a_run_reaches_out_to_nothing(tmp_path):
    environment = os.environ | {"NEWSFACE_DB": str(tmp_path / "mine.db")}
    command = [sys.executable, "-c", OFFLINE, "demo"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=environment)
    assert "reached out" not in done.stderr
    assert "Ilsa Drummel" in done.stdout
    assert list(tmp_path.iterdir()) == []
