import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from perildice.errors import Refused
from perildice.store import config, connect, open_store, schema


def test_servers_that_start_together_migrate_once(either_database):
    together = threading.Barrier(6)

    def start(number):
        together.wait()
        with closing(open_store(either_database)) as store, store.write() as db:
            config.put(db, f"server {number}", "up")
            return schema.applied(db)

    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(start, range(6))) == [list(schema.migrations())] * 6


def test_an_earlier_schema_is_brought_up_to_date_with_its_rows(either_database):
    with closing(connect(either_database)) as store, store.write() as db:
        schema.apply(db, ["001_core"])
        config.put(db, "kept", "yes")
    with closing(open_store(either_database)) as store, store.read() as db:
        assert (schema.pending(db), config.get(db, "kept")) == ([], "yes")
        assert set(db.table_names()) == {"migrations", *schema.layout(schema.migrations())}


def test_a_migration_that_fails_leaves_nothing_of_itself(either_database, store, monkeypatch):
    known = schema.migrations() | {"900_bad": "CREATE TABLE half (a TEXT); INSERT INTO nowhere VALUES (1);"}
    monkeypatch.setattr(schema, "migrations", lambda: known)
    with pytest.raises(Exception, match="nowhere"):
        schema.migrate(store)
    with store.read() as db:
        assert "half" not in db.table_names() and schema.pending(db) == ["900_bad"]


def test_a_database_from_a_newer_release_is_refused_untouched(either_database):
    with closing(connect(either_database)) as store:
        with store.write() as db:
            schema.apply(db, [])
            db.run("INSERT INTO migrations VALUES ('999_future')")
        with pytest.raises(Refused, match="newer perildice"):
            schema.migrate(store)
        with store.read() as db:
            assert db.table_names() == ["migrations"]
