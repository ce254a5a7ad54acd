"""Timing whole processes, from start to exit, and calls within this one."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from tangora.errors import TangoraError

_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float


def cost_of(*command: object, env: Mapping[str, str] = _ONE_THREAD) -> Cost:
    """Run a command, which must succeed. Linux only."""
    with tempfile.NamedTemporaryFile() as report:
        # A child's peak memory starts at its parent's, so a small program does the counting.
        timed = ["/usr/bin/time", "-o", report.name, "-f", "%U %S %M", *map(str, command)]
        start = time.perf_counter()
        done = subprocess.run(timed, env={**os.environ, **env}, capture_output=True)
        wall_seconds = time.perf_counter() - start
        if done.returncode:
            raise TangoraError(done.stderr.decode())
        user, system, kilobytes = map(float, report.read().split())
    return Cost(user + system, wall_seconds, kilobytes / 1000)


def tangora_cost(*arguments: object, env: Mapping[str, str] = _ONE_THREAD) -> Cost:
    return cost_of(Path(sys.executable).with_name("tangora"), *arguments, env=env)


def call_seconds(call: Callable[..., object], *arguments: object) -> float:
    """CPU time, on all of this process's threads."""
    start = time.process_time()
    call(*arguments)
    return time.process_time() - start
