"""Migrations: the .sql files in migrations/, each applied once, in order. A released file is never edited."""

import re
from collections.abc import Iterable
from importlib import resources

import sqlite_utils

from perildice.errors import Refused
from perildice.store.base import Db, Store
from perildice.store.sqlite import SqliteStore


def migrations() -> dict[str, str]:
    files = sorted((resources.files("perildice.store") / "migrations").iterdir(), key=lambda file: file.name)
    return {file.name.removesuffix(".sql"): file.read_text("utf-8") for file in files if file.name.endswith(".sql")}


def applied(db: Db) -> list[str]:
    tables = set(db.table_names())
    names = [str(row[0]) for row in db.all("SELECT * FROM migrations")] if "migrations" in tables else []
    if names and all(re.fullmatch(r"\d{3,}_\w+", name) for name in names):
        return sorted(names)
    if tables and (taken := tables & {"migrations", *layout(migrations())}):
        raise Refused(f"Another program has a table named {min(taken)} in this database. Give perildice its own.")
    return []


def refuse_if_newer(names: Iterable[str], what: str) -> None:
    if unknown := sorted(set(names) - set(migrations())):
        raise Refused(f"This {what} is from a newer perildice (it has migration {unknown[0]}). Upgrade perildice.")


def pending(db: Db) -> list[str]:
    done = applied(db)
    refuse_if_newer(done, "database")
    return [name for name in migrations() if name not in done]


def layout(names: Iterable[str]) -> dict[str, list[str]]:
    """The tables that these migrations make, oldest first, with their columns."""
    known, model = migrations(), sqlite_utils.Database(memory=True, execute_plugins=False)
    for name in sorted(names):
        model.executescript(known[name])
    tables = {table.name: [column.name for column in table.columns] for table in model.tables}
    model.close()
    return tables


def apply(db: Db, names: Iterable[str]) -> None:
    known = migrations()
    db.run("CREATE TABLE IF NOT EXISTS migrations (name TEXT PRIMARY KEY)")
    for name in sorted(names):
        for statement in re.sub("--.*", "", known[name]).split(";"):
            if statement.strip():
                db.run(statement)
        db.run("INSERT INTO migrations VALUES (?)", (name,))


def prepare(store: Store) -> bool:
    """Refuses a newer database before anything is written to it. Returns whether migrations are pending."""
    with store.read() as db:
        is_behind = bool(pending(db))
    if isinstance(store, SqliteStore):
        store.use_write_ahead_log()
    return is_behind


def migrate(store: Store) -> None:
    if prepare(store):
        with store.write() as db:
            db.lock("migrations")  # servers may start together
            apply(db, pending(db))
