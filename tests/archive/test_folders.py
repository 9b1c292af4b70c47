import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import partial

import pytest
from scripts import interview

from newsface import Archive, NewsfaceError
from newsface.reporting import Reporter
from newsface.verbs.sources import sources_in
from newsface.verbs.workers import in_order, workers_for


def test_videos_are_paired_with_their_captions(tmp_path):
    sizes = {"show.mp4": 1, "show.en.vtt": 5, "show.es.vtt": 9, "show.2.mp4": 1, "._show.mp4": 1}
    sizes |= {"sub/TAPE.MKV": 1, "sub/tape.cc3.srt": 2, "sub/tape.cc5.srt": 9, "notes.txt": 1}
    sizes |= {"radio.en-GB.srt": 3, "radio.fr.srt": 8, "late.ts": 1, "late.ts.srt": 1}
    (tmp_path / "sub").mkdir()
    for name, size in sizes.items():
        (tmp_path / name).write_text("x" * size)
    pairs = {
        (s.media and s.media.name, s.captions and s.captions.name) for s in sources_in(tmp_path, [])
    }
    assert pairs == {
        ("show.mp4", "show.en.vtt"),
        ("show.2.mp4", None),
        ("TAPE.MKV", "tape.cc5.srt"),
        ("late.ts", "late.ts.srt"),
        (None, "radio.en-GB.srt"),
    }


def test_a_bad_file_is_listed_last_and_the_rest_are_done_once(empty, newsface, tmp_path):
    for name in "ac":
        interview(tmp_path / f"in/{name}.vtt", topic=f"plan {name}")
    (tmp_path / "in/b.mp4").write_text("not a video")
    outcome = newsface(empty, "ingest", tmp_path / "in")
    assert outcome.status == 1
    assert "b.mp4 holds no video" in outcome.err.splitlines()[-1]
    statuses = [row["status"] for row in empty.ingest(tmp_path / "in")]
    assert sorted(statuses) == ["failed", "unchanged", "unchanged"]


def described(archive):
    fields = ("identifier", "title", "channel", "show", "date")
    return {row["video"]: tuple(map(row.get, fields)) for row in archive.programmes()}


def test_options_overrule_the_inventory_which_overrules_file_names(empty, tmp_path):
    archived = "BAYW_20150101_140000_Bay_Tonight"
    for name in (f"{archived}.cc5", "tape7", "tape8", "20240105 copy"):
        interview(tmp_path / f"in/{name}.vtt", topic=name)
    (tmp_path / "inventory.csv").write_text(
        "Tape inventory\nFile name;Identifier;Title;Station;Date digitised;Air date\n"
        "D:\\tapes\\tape7.vtt;T-7;Flood;KBAY;2024-01-05;1987\n"
        "tape8;T-8;;KBAY;2024-01-05;\n"
        f";{archived};New Year;;;\n"
    )
    empty.ingest(tmp_path / "in", metadata=tmp_path / "inventory.csv")
    assert described(empty) == {
        f"{archived}.cc5.vtt": (
            archived,
            "New Year",
            "BAYW",
            "Bay Tonight",
            "2015-01-01T14:00:00+00:00",
        ),
        "tape7.vtt": ("T-7", "Flood", "KBAY", None, "1987"),
        "tape8.vtt": ("T-8", None, "KBAY", None, None),
        "20240105 copy.vtt": (None,) * 5,
    }
    empty.ingest(tmp_path / "in/tape7.vtt", metadata=tmp_path / "inventory.csv", channel="Bay 2")
    empty.describe("T-7", date="1987/6/2", title="")
    assert described(empty)["tape7.vtt"] == ("T-7", None, "Bay 2", None, "1987-06-02")


@pytest.mark.parametrize(
    ("written", "date"),
    [("21/06/1998", "1998-06-21"), ("6/21/1998", "1998-06-21"), ('"June 2, 1998"', "1998-06-02")],
)
def test_inventory_dates_that_read_one_way(empty, tmp_path, written, date):
    (tmp_path / "inventory.csv").write_text(f"video,date\na.vtt,{written}\n")
    [row] = empty.ingest(interview(tmp_path / "a.vtt"), metadata=tmp_path / "inventory.csv")
    assert row["date"] == date


def test_an_ambiguous_inventory_date_stops_the_run(empty, tmp_path):
    (tmp_path / "inventory.csv").write_text("video,date\na.vtt,01/02/1998\n")
    with pytest.raises(NewsfaceError, match="line 2: '01/02/1998'"):
        empty.ingest(interview(tmp_path / "a.vtt"), metadata=tmp_path / "inventory.csv")


@pytest.fixture(scope="module")
def folder(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("folder")
    for number in range(8):
        interview(folder / f"talk{number}.vtt", topic=f"plan {number}")
    for path in sample:
        shutil.copy(path, folder)
    return folder


@pytest.fixture(scope="module")
def serial_rows(folder):
    archive = Archive(folder / "serial.db")
    archive.ingest(folder)
    return archive.query(all=True)


def test_processes_give_the_same_rows(empty, folder, serial_rows):
    empty.ingest(folder, jobs=2)
    assert empty.query(all=True) == serial_rows


def test_a_call_that_kills_its_process_fails_alone():
    calls = enumerate([partial(abs, -1), partial(os._exit, 1), *[partial(abs, -2)] * 8])
    results = []
    with workers_for(2, None) as workers:
        for _, result in in_order(workers, calls):
            try:
                results.append(result())
            except RuntimeError:
                results.append(None)
    assert results == [1, None, *[2] * 8]


@pytest.fixture
def cluster(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    address, local = f"tcp://127.0.0.1:{port}", ["--host", "127.0.0.1", "--no-dashboard"]
    local += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny"]
    with ExitStack() as stack:
        processes = []
        for words in (["scheduler", "--port", str(port)], worker, worker):
            command = [sys.executable, "-m", "dask", *words, *local]
            processes.append(
                stack.enter_context(
                    subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)
                )
            )
            stack.callback(processes[-1].kill)
        yield address, processes[1:]


def test_a_cluster_gives_the_same_rows_though_a_worker_is_killed(
    tmp_path, folder, serial_rows, cluster
):
    from distributed import Client

    address, workers = cluster
    with Client(address, timeout=120) as client:
        client.wait_for_workers(2, timeout=120)

        class Killer(Reporter):
            killed = False

            def progress(self, task, share):
                while not self.killed:
                    if busy := [worker for worker, calls in client.processing().items() if calls]:
                        os.kill(client.run(os.getpid, workers=busy[:1])[busy[0]], signal.SIGKILL)
                        self.killed = True

        archive = Archive(tmp_path / "cluster.db", reporter=Killer())
        archive.ingest(folder, cluster=address)
    assert sorted(worker.poll() is None for worker in workers) == [False, True]
    assert archive.query(all=True) == serial_rows
