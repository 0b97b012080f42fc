"""The database fails under a real server. Nothing is acknowledged meanwhile, and play resumes by itself."""

import contextlib
import resource
import shutil
import sqlite3
import uuid

import pytest
import requests

from tests.faults.load import Party, as_typed
from tests.support.servers import NO_RATE_LIMITS, Caller, Server, wait_until


@contextlib.contextmanager
def full_disk(server):
    """The kernel refuses to write beyond a file's first pages, as it does when there is no room."""

    def limit(size):
        for worker in server.worker_ids:
            resource.prlimit(worker, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    limit(4096)
    yield
    limit(resource.RLIM_INFINITY)


@contextlib.contextmanager
def locked_database(server):
    with contextlib.closing(sqlite3.connect(server.folder / "data/perildice.db", 30, isolation_level=None)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        yield


@contextlib.contextmanager
def lost_database(server):
    (server.folder / "data").rename(server.folder / "elsewhere")
    assert requests.get(f"{server.url}/healthz").status_code == 503
    yield
    (server.folder / "elsewhere").rename(server.folder / "data")


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("outages"), workers=1, **NO_RATE_LIMITS) as running:
        yield running


@pytest.mark.parametrize("outage", [full_disk, locked_database, lost_database])
def test_a_move_in_an_outage_is_refused_clearly_and_made_once_afterwards(shared, outage):
    party = Party([shared], *shared.credentials()).sit_down()
    while party.next_move()[0] != party.hud.id:
        party.step()
    (player, move), click, logged = party.next_move(), str(uuid.uuid4()), len(shared.log)
    version = party.api("get", f"/tables/{party.code}")["version"]
    with outage(shared):
        for _ in range(10):
            reply = party.hud.command(as_typed(move), id=click)
            assert not reply.is_final and "cannot save just now" in reply.find("trouble")[0]
        refused = Caller(shared.url, party.token).post("/tables", {"game": "peril"})
        assert (refused.status_code, refused.json()["error"]["code"]) == (503, "unavailable")
    assert party.api("get", f"/tables/{party.code}")["version"] == version
    assert party.hud.command(as_typed(move), id=click).is_final
    party.note(player, move)
    party.check()
    assert shared.log[logged:].count("\n") < 6 and "Traceback" not in shared.log


def test_a_deleted_database_takes_no_moves_until_a_backup_is_restored_in_its_place(tmp_path):
    with Server(tmp_path, **NO_RATE_LIMITS) as server:
        party = Party([server], *server.credentials()).sit_down()
        party.step()
        assert server.run("backup", tmp_path / "backup").returncode == 0
        shutil.rmtree(tmp_path / "data")
        for _ in range(6):
            assert Caller(server.url, party.token).post("/tables", {"game": "peril"}).status_code == 503
        assert not (tmp_path / "data").exists()
        assert server.run("restore", tmp_path / "backup").returncode == 0
        wait_until(lambda: requests.get(f"{server.url}/healthz").ok)
        party.play_out()
        server.kill()
        server.start()
        party.check()
