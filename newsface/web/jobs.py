"""Long work, one job at a time, while the pages go on answering."""

from __future__ import annotations

import logging
from collections.abc import Callable
from copy import copy
from threading import Lock, Thread

from newsface.archive import Archive
from newsface.errors import NewsfaceError
from newsface.reporting import Reporter, counted
from newsface.web.shapes import Job

Work = Callable[[Archive, Job], object]


class _Progress(Reporter):
    def __init__(self, job: Job) -> None:
        self._job = job

    def tell(self, message: str) -> None:
        self._job.messages.append(message)

    def progress(self, task: str, share: float) -> None:
        self._job.task, self._job.share = task, share


class Jobs:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._lock = Lock()
        self.latest: Job | None = None

    def start(self, work: Work) -> Job | None:
        """None while another is running."""
        with self._lock:
            if self.latest and self.latest.state == "running":
                return None
            self.latest = job = Job()
        # Work is stored a programme at a time, so stopping midway is safe.
        Thread(target=self._run, args=(job, work), name="newsface-job", daemon=True).start()
        return job

    def _run(self, job: Job, work: Work) -> None:
        archive = copy(self._archive)
        archive.reporter = _Progress(job)
        try:
            work(archive, job)
            job.share, job.state = 1.0, "done"
        except Exception as error:
            if not isinstance(error, NewsfaceError):
                logging.getLogger(__name__).exception("The job failed.")
            job.messages.append(str(error))
            job.state = "failed"


def train(archive: Archive, job: Job) -> None:
    job.step = "Training"
    training = archive.train()
    job.messages += training.describe()
    if training.in_use:
        label(archive, job)


def label(archive: Archive, job: Job) -> None:
    job.step, job.share = "Relabelling", 0.0
    counts = archive.label()
    job.messages.append(
        f"Named {counts['named']:,} of {counted(counts['appearances'], 'appearance')} "
        f"in {counted(counts['programmes'], 'programme')}."
    )
