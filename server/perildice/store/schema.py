"""Migrations: the .sql files in migrations/, each applied once, in order. A released file is never edited."""

import re
from importlib import resources

from perildice.errors import Refused
from perildice.store.base import Db, Store
from perildice.store.sqlite import SqliteStore


def migrations() -> dict[str, str]:
    files = sorted((resources.files("perildice.store") / "migrations").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".sql"): file.read_text("utf-8") for file in files if file.name.endswith(".sql")}


def applied(db: Db) -> list[str]:
    if "migrations" not in db.table_names():
        return []
    return [name for (name,) in db.all("SELECT name FROM migrations ORDER BY name")]


def pending(db: Db) -> dict[str, str]:
    known, done = migrations(), applied(db)
    if unknown := [name for name in done if name not in known]:
        raise Refused(f"This database is from a newer perildice (it has migration {unknown[0]}). Upgrade perildice.")
    return {name: sql for name, sql in known.items() if name not in done}


def migrate(store: Store) -> None:
    with store.read() as db:
        if not pending(db):
            return
    if isinstance(store, SqliteStore):
        store.use_write_ahead_log()
    with store.write() as db:
        db.lock("migrations")  # servers may start together
        db.run("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
        for name, sql in pending(db).items():
            for statement in re.sub("--.*", "", sql).split(";"):
                if statement.strip():
                    db.run(statement)
            db.run("INSERT INTO migrations VALUES (?)", (name,))
