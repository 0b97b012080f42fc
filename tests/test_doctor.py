import shutil
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from perildice.settings import Settings
from perildice.store import connect, open_store, presence, receipts, schema
from tests.support.servers import free_port, run_here


def problems(settings, *arguments):
    """Each with the line after it, which says what to do."""
    result = run_here(settings, "doctor", *arguments)
    lines = [*result.stdout.splitlines(), ""]
    found = [f"{line} {lines[number + 1]}" for number, line in enumerate(lines) if line.startswith("PROBLEM")]
    assert result.exit_code == bool(found)
    return "\n".join(found)


def change(settings, work):
    with closing(open_store(settings)) as store, store.write() as db:
        work(db)


@pytest.fixture
def installed(tmp_path):
    settings = Settings(data=str(tmp_path / "data"))
    open_store(settings).close()
    return settings


def test_a_fresh_install_is_healthy_before_and_after_its_first_start(either_database):
    assert problems(either_database) == ""
    assert not either_database.folder.exists()
    open_store(either_database).close()
    assert problems(either_database) == ""


@pytest.mark.parametrize(("name", "mode"), [("perildice.db", 0o644), (".", 0o777)])
def test_data_that_others_can_get_at_is_a_problem(installed, name, mode):
    (installed.folder / name).chmod(mode)
    assert "chmod 700" in problems(installed)


def test_a_file_in_the_folders_place_is_a_problem(tmp_path):
    (tmp_path / "file").touch()
    assert "is a file" in problems(Settings(data=str(tmp_path / "file")))


def test_a_nearly_full_disk_is_a_problem(installed, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5 * 2**20))
    assert "only 5 MB" in problems(installed)


@pytest.mark.parametrize(
    "sign",
    [
        lambda db: receipts.add(db, "r", receipts.Reply(200, ""), time.time() + 3600),
        lambda db: presence.note_refusal(db, "wrong_clock", time.time()),
    ],
    ids=["behind its own data", "far from a script's"],
)
def test_a_wrong_clock_is_a_problem(installed, sign):
    change(installed, sign)
    assert "set-ntp" in problems(installed)


def test_a_newer_schema_is_a_problem_and_an_older_one_is_left_as_it_is(installed, tmp_path):
    change(installed, lambda db: db.run("INSERT INTO migrations VALUES ('999_future')"))
    assert "Upgrade" in problems(installed)
    old = Settings(data=str(tmp_path / "old"))
    with closing(connect(old)) as store:
        with store.write() as db:
            schema.apply(db, ["001_core"])
        assert problems(old) == ""
        with store.read() as db:
            assert schema.applied(db) == ["001_core"]


def test_a_damaged_database_is_a_problem(installed):
    with (installed.folder / "perildice.db").open("r+b") as file:
        file.seek(5 * 4096)
        file.write(b"\xff" * 3 * 4096)
    assert "estore a backup" in problems(installed)


def test_a_postgresql_that_does_not_answer_is_a_problem(tmp_path):
    url = f"postgresql://dice@127.0.0.1:{free_port()}/dice"
    assert "PostgreSQL is running" in problems(Settings(data=str(tmp_path), database_url=url))


def test_the_address_must_reach_this_server_and_not_a_copy_of_it(server, tmp_path):
    own, copy = Settings(data=str(server.folder / "data")), Settings(data=str(tmp_path / "copy"))
    assert problems(own, "--url", server.url) == ""
    run_here(own, "backup", tmp_path / "backup")
    run_here(copy, "restore", tmp_path / "backup")
    assert "something other than this server" in problems(copy, "--url", server.url)


def test_the_kits_address_is_the_one_checked(installed, tmp_path):
    url = f"http://127.0.0.1:{free_port()}"
    run_here(installed, "kit", "--url", url, "--out", tmp_path / "kit")
    assert f"{url} cannot be reached" in problems(installed)
