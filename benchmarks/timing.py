"""What a whole command costs."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

NEWSFACE = [sys.executable, "-m", "newsface"]


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    megabytes: float  # at the peak, of its largest process


def cost_of(*command):
    with tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(
            list(map(str, command)), stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        if status:
            errors.seek(0)
            raise SystemExit(errors.read())
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
