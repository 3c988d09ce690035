"""The table of results."""

import os
import platform
import re
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

_VERDICTS = {True: "yes", False: "**no**", None: ""}
_PACKAGES = ("hybrid", "numpy", "faiss-cpu", "lancedb", "bm25s", "onnxruntime")


@dataclass(frozen=True)
class Row:
    what: str
    ours: str
    against: str
    result: str
    goal: str
    holds: bool | None  # None if there is no goal

    def __str__(self) -> str:
        cells = (self.what, self.ours, self.against, self.result, self.goal, _VERDICTS[self.holds])
        return f"| {' | '.join(cells)} |"


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 1 else f"{seconds:.1f} s"


def faster(what: str, ours: float, peer: str, theirs: float, goal: float) -> Row:
    ratio = theirs / ours
    result = f"{ratio:.2f}x faster" if ratio >= 1 else f"{1 / ratio:.2f}x slower"
    wanted = f"{goal:g}x faster" if goal > 1 else "no slower"
    return Row(what, duration(ours), f"{peer}: {duration(theirs)}", result, wanted, ratio >= goal)


def within(what: str, ours: float, baseline: str, theirs: float, goal: float, show=duration) -> Row:
    ratio = ours / theirs
    return Row(
        what, show(ours), f"{baseline}: {show(theirs)}", f"{ratio:.2f}x", f"at most {goal:g}x", ratio <= goal
    )


def gigabytes(size: float) -> str:
    return f"{size / 1e9:.2f} GB"


def under(what: str, size: float, goal: float) -> Row:
    return Row(what, gigabytes(size), "", "", f"under {goal / 1e9:g} GB", size < goal)


def table(rows: list[Row]) -> str:
    return "\n".join(
        ["| what | hybrid | against | result | goal | holds |", "|---" * 6 + "|", *map(str, rows)]
    )


def conditions() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    limits = [f"{name}={value}" for name, value in os.environ.items() if name.endswith("_NUM_THREADS")]
    return (
        f"{model[1] if model else platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}; "
        + ", ".join([f"{name} {version(name)}" for name in _PACKAGES] + limits)
    )
