import signal
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import requests

from tests.faults.kills import kill_under_load
from tests.support.servers import Caller, Server, wait_until


def test_kills_under_load_lose_and_double_nothing(tmp_path):
    parties = kill_under_load(tmp_path, kills=3)
    assert all(party.resent for party in parties)


def test_a_stop_answers_the_move_in_hand_and_leaves_one_whole_file(tmp_path):
    with Server(tmp_path, workers=1) as server, ThreadPoolExecutor(1) as background:
        ann = Caller(server.url, server.credentials()[1])
        code, path = ann.make_table(), tmp_path / "data" / "perildice.db"
        with closing(sqlite3.connect(path, isolation_level=None)) as holder:
            holder.execute("BEGIN IMMEDIATE")  # keeps the move waiting in the server
            moving = background.submit(ann.move, code, "add_bot")  # on a connection that is open already
            wait_until(lambda: moving.running() and requests.get(f"{server.url}/healthz").ok)
            server.process.send_signal(signal.SIGTERM)
            wait_until(server.port_is_free)
        assert len(moving.result()["players"]) == 2
        assert server.process.wait(30) == 0
        assert not path.with_name("perildice.db-wal").exists()
        server.start()
        assert len(ann.table(code)["players"]) == 2
        server.stop(signal.SIGINT)
        assert server.process.returncode == 0 and "Traceback" not in server.log
