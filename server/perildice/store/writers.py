"""The queue in which SQLite's writers wait, which is far quicker than its own sleep-and-retry."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from perildice.errors import Unavailable

LOCK_WAIT = 3.0  # a script resends after 5 s, so it must have its answer before then
JAMMED_WAIT = 0.05  # once a wait has been in vain, more of them would only take up every thread


class Writers:
    """Threads queue on a lock, and processes on two files beside the database."""

    def __init__(self, database: Path) -> None:
        self._database = database
        self._threads = threading.Lock()
        self._held_since: float | None = None
        self._files: list[int] = []

    @contextmanager
    def turn(self) -> Iterator[None]:
        """A file lock has no time limit, so the one thread that waits for it may be stuck. The others give up."""
        asked_at = time.monotonic()
        if not self._threads.acquire(timeout=max(JAMMED_WAIT, (self._held_since or asked_at) + LOCK_WAIT - asked_at)):
            raise Unavailable("The database is locked.")
        self._held_since = time.monotonic()
        try:
            with self._among_processes():
                if time.monotonic() - asked_at > LOCK_WAIT:
                    raise Unavailable("The database is locked.")
                yield
        finally:
            self._held_since = None
            self._threads.release()

    def close(self) -> None:
        while self._files:
            os.close(self._files.pop())

    @contextmanager
    def _among_processes(self) -> Iterator[None]:
        if sys.platform == "win32":  # one process serves there
            yield
            return
        import fcntl

        if not self._files:
            try:
                paths = [self._database.with_suffix(ending) for ending in (".next", ".lock")]
                self._files = [os.open(path, os.O_CREAT | os.O_RDWR, 0o600) for path in paths]
            except OSError as error:
                folder = self._database.parent
                raise Unavailable(f"The data folder {folder} cannot be used: {error.strerror}.") from error
        # Whoever waits holds the first lock, so that a busy worker cannot take the second again before they wake.
        next_in_line, writing = self._files
        fcntl.flock(next_in_line, fcntl.LOCK_EX)
        fcntl.flock(writing, fcntl.LOCK_EX)
        fcntl.flock(next_in_line, fcntl.LOCK_UN)
        try:
            yield
        finally:
            fcntl.flock(writing, fcntl.LOCK_UN)
