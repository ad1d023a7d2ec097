import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

from ._errors import ScanTimeoutError

T = TypeVar("T")


class Call:
    """One blocking piece of work, which its time limit or a cancelled task stops from another thread."""

    def __init__(self, timeout: float | None) -> None:
        self._timeout = timeout
        self._lock = threading.Lock()
        self._stopped = False
        self._interrupt: Callable[[], None] | None = None

    def run(self, work: Callable[["Call"], T]) -> T:
        timer = threading.Timer(self._timeout or threading.TIMEOUT_MAX, self._stop)
        timer.daemon = True
        timer.start()
        try:
            return work(self)
        finally:
            timer.cancel()

    async def run_in_thread(self, work: Callable[["Call"], T]) -> T:
        try:
            # The time spent waiting for a free thread counts too.
            async with asyncio.timeout(self._timeout):
                return await asyncio.to_thread(work, self)
        except TimeoutError:
            raise self.overdue() from None
        finally:
            self._stop()

    def overdue(self) -> ScanTimeoutError:
        return ScanTimeoutError(f"no result within the timeout of {self._timeout} s")

    def raise_if_stopped(self) -> None:
        """Only a timeout has anyone left to hear this: a cancelled task has gone."""
        if self._stopped:
            raise self.overdue() from None

    @contextmanager
    def interrupted_by(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """`interrupt` must make the block return at once."""
        with self._lock:
            self.raise_if_stopped()
            self._interrupt = interrupt
        try:
            yield
        finally:
            with self._lock:
                self._interrupt = None
        self.raise_if_stopped()

    def _stop(self) -> None:
        # The process or the connection may have just ended by itself.
        with self._lock, suppress(OSError):
            self._stopped = True
            if self._interrupt:
                self._interrupt()
