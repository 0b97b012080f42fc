"""Kills a busy server again and again, and checks that no move is lost or doubled: python -m tests.faults.kills"""

import argparse
import os
import random
import signal
import tempfile
import time

from tests.faults.load import Load
from tests.support.databases import empty_database
from tests.support.servers import NO_RATE_LIMITS, Server


def kill_under_load(folder, kills, database_url="", tables=4):
    """Every fourth time only one worker is killed, and gunicorn replaces it."""
    rng = random.Random(1)
    with Server(folder, database_url=database_url, **NO_RATE_LIMITS) as server, Load([server], tables) as load:
        for number in range(kills):
            time.sleep(rng.uniform(0, 0.2))
            if number % 4 == 1:
                os.kill(rng.choice(server.worker_ids), signal.SIGKILL)
            else:
                server.kill()
                server.start()
            load.goes_on()
    assert "Traceback" not in server.log
    return load.parties


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--postgresql", action="store_true", help="in place of SQLite")
    chosen = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        url = empty_database("postgresql", scratch).database_url if chosen.postgresql else ""
        parties = kill_under_load(scratch, chosen.kills, url, tables=8)
    print(
        f"{chosen.kills} kills. {sum(party.move_count for party in parties)} acknowledged moves are each stored once."
        f" {sum(len(party.acknowledged) for party in parties)} records verify."
        f" {sum(party.resent for party in parties)} requests had to be sent again."
    )
