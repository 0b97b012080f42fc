"""Several of one thread's writes in one SQLite transaction, since a commit costs about as much as a move."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

from perildice.errors import Unavailable
from perildice.store.base import Db


class SharedCommit:
    """The transaction begins with the first write. Once the database has failed, every write in it has."""

    def __init__(self, transaction: Callable[[], AbstractContextManager[Db]]) -> None:
        self._transaction, self._open = transaction, ExitStack()
        self._db: Db | None = None
        self._failure: Unavailable | None = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error:
            self._undo(error)
        else:
            self.commit()

    @contextmanager
    def write(self) -> Iterator[Db]:
        with self._watched():
            db = self._db = self._db or self._open.enter_context(self._transaction())
            db.run("SAVEPOINT one_write")
            try:
                yield db
            except BaseException:
                db.run("ROLLBACK TO one_write")  # fails if SQLite has undone the whole transaction by itself
                raise
            db.run("RELEASE one_write")

    def commit(self) -> None:
        with self._watched():
            self._db = None
            self._open.close()

    @contextmanager
    def _watched(self) -> Iterator[None]:
        if self._failure:
            raise self._failure
        try:
            yield
        except (sqlite3.Error, Unavailable) as error:
            self._failure = Unavailable(str(error))
            self._undo(self._failure)
            raise self._failure from error

    def _undo(self, error: BaseException) -> None:
        self._db = None
        self._open.__exit__(type(error), error, None)
