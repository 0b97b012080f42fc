"""Fires whatever is due. Every worker ticks; a table's deadline is checked again under its lock, so it fires once."""

import functools
import logging
import threading
from collections.abc import Callable, Sequence

from perildice.errors import Unavailable
from perildice.referee.change import Change
from perildice.referee.referee import Referee
from perildice.store import Db, config, tables
from perildice.table import clocks
from perildice.table.model import Moment

TICK_EVERY = 0.25
HEARTBEAT_EVERY = 1.5
WATCH_AHEAD = 2 * clocks.LONGEST_GRACE  # an outage before then leaves enough time, so an idle server writes nothing
TABLES_PER_TICK = 200
CHORES_EVERY = 60.0

log = logging.getLogger(__name__)

Chore = Callable[[Referee], None]


def tick(referee: Referee) -> None:
    now = referee.clock()
    with referee.store.read() as db:
        if not tables.due(db, now + WATCH_AHEAD, 1):
            return
        due = tables.due(db, now, TABLES_PER_TICK)
        beat_at = _time(db, "heartbeat_at")
    if now - beat_at >= HEARTBEAT_EVERY:
        referee.change(_beat)
    for code, _ in due:
        try:
            referee.change(functools.partial(_tick_table, code))
        except Unavailable:
            raise
        except Exception:  # one broken table must not stop the others' clocks
            log.exception("table %s failed to tick", code)


def _time(db: Db, name: str) -> float:
    return float(config.get(db, name) or 0)


def _beat(change: Change) -> None:
    change.db.lock("heartbeat")
    if change.now - _time(change.db, "heartbeat_at") > clocks.OUTAGE:
        config.put(change.db, "resumed_at", repr(change.now))
    config.put(change.db, "heartbeat_at", repr(change.now))


def _tick_table(code: str, change: Change) -> None:
    table = change.find_table(code)
    due_at = clocks.due_at(table) if table else None
    if table is None or due_at is None or due_at > change.now:
        return

    def step(moment: Moment) -> None:
        clocks.tick(table, moment, _time(change.db, "resumed_at"))
        clocks.settle(table, moment)

    change.run(table, step)


def keep_ticking(referee: Referee, stop: threading.Event, chores: Sequence[Chore] = ()) -> None:
    chores_at = referee.clock()
    failing = False
    while not stop.wait(TICK_EVERY):
        try:
            tick(referee)
            if referee.clock() - chores_at >= CHORES_EVERY:
                chores_at = referee.clock()
                for chore in chores:
                    chore(referee)
            failing = False
        except Unavailable as error:
            if not failing:
                log.error("clocks are stopped: %s", error)
            failing = True
        except Exception:
            log.exception("a tick failed")
