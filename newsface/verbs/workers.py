"""Where perceiving runs: in this process, in a pool of processes, or on a Dask cluster."""

from __future__ import annotations

import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context, parent_process
from typing import Any, Protocol, TypeVar

from newsface.errors import NewsfaceError

Key = TypeVar("Key")
Call = Callable[[], Any]
AHEAD = 3  # calls queued for each worker, so that one long recording leaves none idle
CONNECTION_SECONDS = 20


class Workers(Protocol):
    @property
    def window(self) -> int:
        """How many calls to keep under way."""

    def start(self, call: Call) -> Call:
        """Begin the call, and give a function that waits for its result."""


def in_order(
    workers: Workers, calls: Iterable[tuple[Key, Call | None]]
) -> Iterator[tuple[Key, Call]]:
    """Results come in the order asked, so that an archive is the same however it was made."""
    started: deque[tuple[Key, Call]] = deque()
    for key, call in calls:
        started.append((key, workers.start(call) if call else lambda: None))
        while len(started) >= workers.window:
            yield started.popleft()
    yield from started


@dataclass
class Here:
    window: int = 1

    def start(self, call: Call) -> Call:
        return call


class Pool:
    """A worker that dies breaks the pool, so each call caught in that is tried again alone."""

    def __init__(self, size: int) -> None:
        self.window = size * AHEAD
        self._size = size
        self._executor = _executor(size)

    def start(self, call: Call) -> Call:
        try:
            future = self._executor.submit(call)
        except BrokenExecutor:
            self._executor = _executor(self._size)
            future = self._executor.submit(call)
        return lambda: self._result(future, call)

    def _result(self, future: Future, call: Call) -> Any:
        wait([future])
        if not isinstance(future.exception(), BrokenExecutor):
            return future.result()
        with _executor(1) as alone:
            return alone.submit(call).result()

    def close(self) -> None:
        processes = list((self._executor._processes or {}).values())  # no public way before 3.14
        self._executor.shutdown(wait=False, cancel_futures=True)
        for process in processes:
            process.terminate()


def _executor(size: int) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(size, get_context("spawn"), initializer=_follow_parent)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def wait_for_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=wait_for_parent, daemon=True).start()


class Cluster:
    """The scheduler gives a lost worker's calls to the others."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise NewsfaceError(
                "--cluster needs Dask. Install newsface with its `cluster` extra."
            ) from error
        try:
            self._client = Client(address, timeout=CONNECTION_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise NewsfaceError(
                f"Cannot reach a Dask scheduler at {address}: {error}. Check that it is running."
            ) from error

    @property
    def window(self) -> int:
        return AHEAD * max(1, sum(self._client.nthreads().values()))

    def start(self, call: Call) -> Call:
        return self._client.submit(call, pure=False).result

    def close(self) -> None:
        self._client.close()


@contextmanager
def workers_for(jobs: int, cluster: str | None) -> Iterator[Workers]:
    if cluster is None and jobs <= 1:
        yield Here()
        return
    workers = Cluster(cluster) if cluster else Pool(jobs)
    try:
        yield workers
    finally:
        workers.close()
