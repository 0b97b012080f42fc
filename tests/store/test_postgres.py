import pytest

from perildice.errors import Malformed, Unavailable
from perildice.settings import Settings
from perildice.store import config
from tests.support.databases import empty_database
from tests.support.postgres import PASSWORD, cluster
from tests.support.servers import free_port, run_here


@pytest.fixture
def either_database(tmp_path):
    return empty_database("postgresql", tmp_path)


def test_the_first_call_after_a_restart_succeeds(store):
    with store.write() as db:
        config.put(db, "a", "yes")
    cluster().restart()
    with store.read() as db:
        assert config.get(db, "a") == "yes"


def test_a_write_that_loses_its_connection_is_not_acknowledged(store):
    with pytest.raises(Unavailable), store.write() as db:
        config.put(db, "a", "yes")
        with store.read() as other:
            other.all("SELECT pg_terminate_backend(?, 10000)", (db.value("SELECT pg_backend_pid()"),))
    with store.read() as db:
        assert config.get(db, "a") is None


def test_a_database_that_has_lost_its_tables_is_an_outage(store):
    with store.write() as db:
        db.run("DROP TABLE config")
    with pytest.raises(Unavailable), store.read() as db:
        config.get(db, "a")


def test_a_null_character_is_bad_input_and_no_crash(store):
    with pytest.raises(Malformed), store.read() as db:
        config.get(db, "a\0")


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("postgresql://dice:hunter2@127.0.0.1:{closed}/x", "cannot be used"),
        ("postgresql://dice:hunter2@127.0.0.1:{port}/x", "password authentication failed"),
        (f"postgresql://dice:{PASSWORD}@127.0.0.1:{{port}}/missing", "does not exist"),
        ("postgresql://dice:a@hunter2@127.0.0.1:{port}/x", "%40"),
        ("postgresql://dice:hunter2/a@127.0.0.1:{port}/x", "%2F"),
        ("postgresql://dice:hunter2%zz@127.0.0.1:{port}/x", "%25"),
        ("mysql://dice:hunter2@127.0.0.1:{port}/x", "must look like"),
    ],
)
def test_a_wrong_address_gets_one_line_without_its_password(tmp_path, form, words):
    url = form.format(port=cluster().port, closed=free_port())
    result = run_here(Settings(data=str(tmp_path), database_url=url), "token", "x")
    assert result.exit_code == 1 and words in result.stderr and result.stderr.count("\n") == 1
    assert "hunter2" not in result.output and PASSWORD not in result.output
