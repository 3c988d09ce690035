"""Time calls and processes."""

import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

HYBRID = str(Path(sys.executable).with_name("hybrid"))
_TURN, _LEAD_IN = 100, 5

# A process inherits its parent's peak memory, so the command is started from a small process of its own.
_LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
code = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(code)
"""


class Cost(NamedTuple):
    seconds: float
    memory: int  # peak resident bytes


class Contender(NamedTuple):
    call: Callable[[Any], Sequence[object]]  # gives the hits
    inputs: Sequence[Any]


def run(*command: object) -> Cost:
    words = list(map(str, command))
    done = subprocess.run([sys.executable, "-c", _LAUNCHER, *words], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"`{' '.join(words)}` failed:\n{done.stderr}")
    seconds, peak = done.stdout.split()
    return Cost(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024))


def race(contenders: Mapping[str, Contender], timed: int) -> dict[str, np.ndarray]:
    """Seconds for each of a contender's last `timed` inputs. The others warm it up; none is asked twice.

    The contenders take turns, so that a slow spell of the machine falls on all of them. Each turn opens with
    a few untimed inputs: the first finds the caches full of the last contender, and would be the p99.
    """
    starts = range(0, timed, _TURN)
    early = slice(len(starts) * _LEAD_IN, -timed)
    _warm_up({name: Contender(call, inputs[early]) for name, (call, inputs) in contenders.items()})
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for turn, start in enumerate(starts):
        for name, (call, inputs) in contenders.items():
            for each in inputs[turn * _LEAD_IN :][:_LEAD_IN]:
                call(each)
            for each in inputs[-timed:][start : start + _TURN]:
                started = perf_counter()
                call(each)
                times[name].append(perf_counter() - started)
    return {name: np.array(seconds) for name, seconds in times.items()}


def _warm_up(contenders: Mapping[str, Contender]) -> None:
    """In turns as well, or a JVM compiles for the last contender alone, and again when the timing starts."""
    answered = dict.fromkeys(contenders, 0)
    for start in range(0, max(len(inputs) for _, inputs in contenders.values()), _TURN):
        for name, (call, inputs) in contenders.items():
            answered[name] += sum(bool(call(each)) for each in inputs[start : start + _TURN])
    for name, (_, inputs) in contenders.items():
        if answered[name] < len(inputs) / 2:
            sys.exit(f"{name} finds nothing for most queries, so its time would mean nothing.")
