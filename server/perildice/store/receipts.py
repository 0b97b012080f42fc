"""First replies, kept so that a repeated request changes nothing; and the rates that all servers share."""

from typing import NamedTuple

from perildice.store.base import Db

KEPT_FOR = 86_400


class Reply(NamedTuple):
    status: int
    body: str


def find(db: Db, request: str) -> Reply | None:
    row = db.one("SELECT status, body FROM receipts WHERE request = ?", (request,))
    return Reply(*row) if row else None


def add(db: Db, request: str, reply: Reply, now: float) -> None:
    db.run("INSERT INTO receipts VALUES (?, ?, ?, ?)", (request, now, reply.status, reply.body))


def spend(db: Db, name: str, seconds: float, now: float) -> float:
    """Adds to a debt that time pays off, and returns how many seconds of it there now are."""
    clear_at: float = db.value(
        """INSERT INTO rates VALUES (?, ?) ON CONFLICT (name) DO UPDATE
           SET clear_at = CASE WHEN rates.clear_at > ? THEN rates.clear_at + ? ELSE excluded.clear_at END
           RETURNING clear_at""",
        (name, now + seconds, now, seconds),
    )
    return clear_at - now
