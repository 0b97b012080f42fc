"""The store on PostgreSQL, which several servers can share."""

import contextlib
import functools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import psycopg

from perildice.errors import Unavailable
from perildice.store.base import Conflict, Db, Row, Store


@functools.lru_cache(maxsize=1024)
def _in_psycopg_style(sql: str) -> bytes:
    return sql.replace("%", "%%").replace("?", "%s").encode()


class PostgresDb(Db):
    for_update = " FOR UPDATE"

    def __init__(self, url: str) -> None:
        self.connection = psycopg.connect(url, autocommit=True, connect_timeout=3)
        self.run("SET lock_timeout = '3s'")

    def all(self, sql: str, parameters: Sequence[object] = ()) -> list[Row]:
        return self.connection.execute(_in_psycopg_style(sql), parameters).fetchall()

    def run(self, sql: str, parameters: Sequence[object] = ()) -> int:
        return self.connection.execute(_in_psycopg_style(sql), parameters).rowcount

    def lock(self, name: str) -> None:
        self.run("SELECT pg_advisory_xact_lock(hashtextextended(?, 0))", (name,))

    def table_names(self) -> list[str]:
        return [name for (name,) in self.all("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")]


class PostgresStore(Store):
    def __init__(self, url: str) -> None:
        self._url = url
        self._idle: list[PostgresDb] = []

    @contextmanager
    def read(self) -> Iterator[Db]:
        db = None
        try:
            db = self._take()
            yield db
        except (psycopg.errors.DeadlockDetected, psycopg.errors.SerializationFailure) as error:
            raise Conflict from error
        except (psycopg.OperationalError, psycopg.InterfaceError, psycopg.InternalError) as error:
            self.close()
            raise Unavailable(f"PostgreSQL cannot be used: {str(error).splitlines()[0]}") from error
        finally:
            if db is not None and not db.connection.closed:
                self._idle.append(db)

    @contextmanager
    def write(self) -> Iterator[Db]:
        with self.read() as db:
            assert isinstance(db, PostgresDb)
            with db.connection.transaction():
                yield db

    def close(self) -> None:
        with contextlib.suppress(IndexError):
            while True:
                self._idle.pop().connection.close()

    def _take(self) -> PostgresDb:
        with contextlib.suppress(IndexError):
            return self._idle.pop()
        return PostgresDb(self._url)
