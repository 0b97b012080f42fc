"""Times the admin's pages and an erasure with 10,000 and 100,000 matches: python -m tests.web.admin.benchmark."""

import statistics
import tempfile
import time
import uuid
from pathlib import Path

from perildice.referee import moderation
from perildice.store import matches
from tests.support.club import Club
from tests.web.admin.desk import Desk

SIZES = (10_000, 100_000)
OWN_MATCHES = 500  # of the player who is erased
CROWD = 2_000
TABLES = {"tables": "code", "matches": "table_code", "results": "match_id", "moves": "match_id"}


def fill(desk, count):
    """Copies one real match, each time at a closed table of its own. Returns the player to erase."""
    first, second = desk.person("Ann"), desk.person("Bob")
    code = desk.play_out(desk.match([first, second]))
    desk.do(f"/admin/tables/{code}/close")
    regular = desk.person("Zebedee")
    with desk.club.referee.store.write() as db:
        crowd = [str(uuid.uuid4()) for _ in range(CROWD)]
        db.run_many("INSERT INTO players VALUES (?, ?, ?, '', 0, 0, 0, NULL, 0, 0, '{}')", [(p, p, p) for p in crowd])
        for table, column in TABLES.items():
            rows = db.all(f"SELECT * FROM {table} WHERE {column} LIKE ?", (f"{code}%",))
            for number in range(count):
                one = regular if number % (count // OWN_MATCHES) == 0 else crowd[number % CROWD]
                if table == "moves" and one != regular:  # they are only ever read by their match's id
                    continue
                swaps = {code: f"N{number}", first: one, second: crowd[(number + 1) % CROWD]}
                copies = [[_copy(value, swaps, number) for value in row] for row in rows]
                db.run_many(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", copies)
    return regular


def _copy(value, swaps, number):
    if isinstance(value, float):
        return value - 3600 - 300 * number
    for old, new in swaps.items() if isinstance(value, str) else ():
        value = value.replace(old, new)
    return value


def seconds(work, *arguments):
    began = time.perf_counter()
    result = work(*arguments)
    return time.perf_counter() - began, result


def measure(folder, count):
    desk = Desk(Club(folder))
    regular = fill(desk, count)
    paths = ["", "/matches", "/tables?status=closed", "/players", f"/players/{regular}", "/matches/N0-1"]
    times = {
        f"/admin{path}".replace(regular, "ID"): statistics.median(
            seconds(desk.page, f"/admin{path}")[0] for _ in range(15)
        )
        for path in paths
    }
    times["erasure: the search"], erase = seconds(moderation.plan_erasure, desk.club.referee, regular)
    times["erasure: the write"], alias = seconds(desk.change, erase)
    assert alias in desk.read(matches.load, "N0-1").head["players"]
    desk.club.close()
    return times


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        small, large = (measure(Path(scratch, str(size)), size) for size in SIZES)
    print(f"{'':28}{SIZES[0]:>10,}{SIZES[1]:>13,}   ratio")
    for name in small:
        print(f"{name:28}{small[name] * 1000:7.1f} ms{large[name] * 1000:10.1f} ms{large[name] / small[name]:8.1f}")
