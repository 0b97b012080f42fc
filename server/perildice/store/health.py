"""What the metrics and `doctor` read."""

from perildice.store import presence
from perildice.store.base import Db


def open_tables(db: Db) -> dict[str, int]:
    rows = db.all("SELECT status, COUNT(*) FROM tables WHERE status IN ('forming', 'playing') GROUP BY status")
    return {"forming": 0, "playing": 0} | dict(rows)


def scripts_present(db: Db, now: float) -> dict[str, int]:
    rows = db.all("SELECT role, COUNT(*) FROM presence WHERE seen_at > ? GROUP BY role", (now - presence.FRESH_FOR,))
    return {"hud": 0, "die": 0} | dict(rows)


def matches_begun(db: Db) -> dict[str, int]:
    return dict(db.all("SELECT measure, SUM(total) FROM days WHERE measure <> 'players' GROUP BY measure"))


def clock_lag(db: Db, now: float) -> float:
    due_at: float = db.value("SELECT MIN(due_at) FROM tables WHERE due_at <= ?", (now,)) or now
    return now - due_at


def latest_time(db: Db) -> float:
    """Of anything that has been stored as having happened."""
    columns = (("receipts", "at"), ("matches", "started_at"), ("kits", "created_at"), ("tokens", "created_at"))
    return float(max(db.value(f"SELECT MAX({column}) FROM {table}") or 0 for table, column in columns))


def refused_at(db: Db, reason: str) -> float:
    return float(db.value("SELECT at FROM refusals WHERE reason = ?", (reason,)) or 0)


def postgres_time(db: Db) -> float:
    return float(db.value("SELECT EXTRACT(EPOCH FROM clock_timestamp())"))


def sqlite_damage(db: Db) -> str | None:
    verdict: str = db.value("PRAGMA quick_check(1)")
    return None if verdict == "ok" else " ".join(verdict.split())


def set_probe(db: Db, name: str, answer: str | None) -> None:
    if answer is None:
        db.run("DELETE FROM config WHERE name = ?", (f"probe {name}",))
    else:
        db.run("INSERT INTO config VALUES (?, ?)", (f"probe {name}", answer))


def probe(db: Db, name: str) -> str | None:
    answer: str | None = db.value("SELECT value FROM config WHERE name = ?", (f"probe {name}",))
    return answer
