"""The store on SQLite: one file in the data folder."""

import contextlib
import os
import sqlite3
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import sqlite_utils

from perildice.errors import Unavailable
from perildice.store.base import Db, Row, Store

FILE_NAME = "perildice.db"
LOCK_WAIT = 3.0  # a script resends after 5 s, so it must have its answer before then

_OUR_OWN_MISTAKES = (sqlite3.IntegrityError, sqlite3.ProgrammingError)


class SqliteDb(Db):
    for_update = ""  # a write holds the whole database

    def __init__(self, path: Path) -> None:
        self.connection = sqlite3.connect(path, LOCK_WAIT, isolation_level=None, check_same_thread=False)
        self.database = sqlite_utils.Database(self.connection, execute_plugins=False)
        self.run("PRAGMA synchronous = FULL")
        self.run("PRAGMA foreign_keys = ON")
        self.run("PRAGMA secure_delete = FAST")

    def all(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return self.connection.execute(sql, parameters).fetchall()

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self.connection.execute(sql, parameters).rowcount

    def lock(self, name: str) -> None:
        pass

    def table_names(self) -> list[str]:
        return self.database.table_names()


class SqliteStore(Store):
    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        self._idle: list[SqliteDb] = []
        self._writer = threading.Lock()
        self._lock_file: int | None = None
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self.path.exists():
            self.path.touch(mode=0o600)

    @contextmanager
    def read(self) -> Iterator[Db]:
        db = None
        try:
            db = self._take()
            yield db
        except _OUR_OWN_MISTAKES:
            raise
        except sqlite3.Error as error:
            raise Unavailable(f"The database {self.path} cannot be used: {error}.") from error
        finally:
            if db is not None:
                self._idle.append(db)

    @contextmanager
    def write(self) -> Iterator[Db]:
        with self._turn_to_write(), self.read() as db:
            assert isinstance(db, SqliteDb)
            # A deferred transaction fails, without waiting, if another writer gets in after its first read.
            db.run("BEGIN IMMEDIATE")
            try:
                yield db
                db.run("COMMIT")
            finally:
                if db.connection.in_transaction:
                    db.run("ROLLBACK")

    def use_write_ahead_log(self) -> None:
        with self._turn_to_write(), self.read() as db:
            assert isinstance(db, SqliteDb)
            db.database.enable_wal()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().connection.close()
        if self._lock_file is not None:
            os.close(self._lock_file)
            self._lock_file = None

    def _take(self) -> SqliteDb:
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        return SqliteDb(self.path)

    @contextmanager
    def _turn_to_write(self) -> Iterator[None]:
        """Writers queue here, which is far quicker than SQLite's own sleep-and-retry."""
        asked_at = time.monotonic()
        if not self._writer.acquire(timeout=LOCK_WAIT):
            raise Unavailable("The database is locked.")
        try:
            with self._file_lock():
                if time.monotonic() - asked_at > LOCK_WAIT:
                    raise Unavailable("The database is locked.")
                yield
        finally:
            self._writer.release()

    @contextmanager
    def _file_lock(self) -> Iterator[None]:
        if sys.platform == "win32":  # one process serves there
            yield
            return
        import fcntl

        if self._lock_file is None:
            self._lock_file = os.open(self.path.with_suffix(".lock"), os.O_CREAT | os.O_RDWR, 0o600)
        fcntl.flock(self._lock_file, fcntl.LOCK_EX)
        try:
            yield
        finally:
            fcntl.flock(self._lock_file, fcntl.LOCK_UN)
