"""Shows the steps of a long command on stderr: a line each, and on a terminal a bar under the current one."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from hybrid.cli.terminal import say
from hybrid.progress import listening

_QUIET_SECONDS = 15.0  # in a log, how long a step runs between lines on how far it has come


@contextmanager
def steps() -> Iterator[Callable[[str], None]]:
    """Gives the `progress(step)` that builds and evaluations take. Print nothing else until it ends."""
    shown = _Bars() if sys.stderr.isatty() else _Lines()
    with closing(shown), listening(shown.advance):
        yield shown.begin


class _Lines:
    def __init__(self) -> None:
        self._started = self._said = time.monotonic()

    def begin(self, step: str) -> None:
        self._said = time.monotonic()
        say(f"{self._said - self._started:6.1f} s  {step}")

    def advance(self, done: int, total: int) -> None:
        if time.monotonic() - self._said > _QUIET_SECONDS and done < total:
            self.begin(f"  {done / total:.0%}")

    def close(self) -> None:
        """Lines stay."""


class _Bars(_Lines):
    """The bar holds no text of the user's, so rich never gets to read any as markup."""

    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        super().__init__()
        console = Console(stderr=True)
        self._bar = progress.Progress(
            progress.TextColumn(" " * 9),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeRemainingColumn(compact=True),
            console=console,
            disable=not console.is_interactive,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._bar.add_task("", total=None)

    def begin(self, step: str) -> None:
        self.close()
        super().begin(step)
        self._bar.remove_task(self._task)
        self._task = self._bar.add_task("", total=None)  # it pulses until the step reports a total
        self._bar.start()

    def advance(self, done: int, total: int) -> None:
        self._bar.update(self._task, completed=done, total=total)

    def close(self) -> None:
        if self._bar.live.is_started:
            self._bar.stop()
