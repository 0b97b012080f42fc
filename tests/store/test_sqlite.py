import os
import shutil
from contextlib import closing

import pytest

from perildice.errors import Unavailable
from perildice.settings import Settings
from perildice.store import config, open_store


@pytest.fixture
def either_database(tmp_path):
    return Settings(data=str(tmp_path / "data"))


def put(store, name):
    with store.write() as db:
        config.put(db, name, "yes")


def test_the_folder_and_all_its_files_are_for_their_owner_alone(either_database):
    before = os.umask(0)
    try:
        either_database.folder.mkdir()
        with closing(open_store(either_database)) as store:
            put(store, "a")
            modes = {path.name: path.stat().st_mode & 0o777 for path in either_database.folder.iterdir()}
    finally:
        os.umask(before)
    assert modes == {f"perildice.{ending}": 0o600 for ending in ("db", "db-wal", "db-shm", "lock", "next")}
    assert either_database.folder.stat().st_mode & 0o777 == 0o700


def test_a_write_whose_file_is_deleted_before_its_commit_is_not_acknowledged(store):
    with pytest.raises(Unavailable, match="deleted"), store.write() as db:
        config.put(db, "a", "yes")
        store.path.unlink()
    with pytest.raises(Unavailable):
        put(store, "b")
    assert not store.path.exists()


@pytest.mark.parametrize("without_the_log", [False, True])
def test_a_file_put_in_the_databases_place_is_not_written_to(store, tmp_path, without_the_log):
    put(store, "a")
    shutil.copy(store.path, tmp_path / "copy")
    before = (tmp_path / "copy").read_bytes()
    (tmp_path / "copy").replace(store.path)
    if without_the_log:
        store.path.with_name("perildice.db-wal").unlink()
    with pytest.raises(Unavailable, match="replaced"):
        put(store, "b")
    store.close()
    assert store.path.read_bytes() == before


def test_moves_in_a_deleted_log_are_saved_and_no_more_are_taken(store, tmp_path):
    put(store, "a")
    store.path.with_name("perildice.db-wal").unlink()
    with pytest.raises(Unavailable, match="restart"):
        put(store, "b")
    (tmp_path / "after a kill").mkdir()
    shutil.copy(store.path, tmp_path / "after a kill")
    with closing(open_store(Settings(data=str(tmp_path / "after a kill")))) as again, again.read() as db:
        assert (config.get(db, "a"), config.get(db, "b")) == ("yes", None)


def test_a_new_database_in_a_lost_ones_place_gets_none_of_its_log(either_database, store):
    put(store, "old")
    store.path.unlink()
    with closing(open_store(either_database)) as new:
        put(store, "new")
        with new.read() as db:
            assert (config.get(db, "old"), config.get(db, "new")) == (None, "yes")
    assert store.path.with_name("perildice.db-wal.orphan").stat().st_size


def test_a_file_that_is_no_database_is_refused_untouched(either_database):
    either_database.folder.mkdir()
    (either_database.folder / "perildice.db").write_text("a shopping list" * 100)
    with pytest.raises(Unavailable, match="not a database"):
        open_store(either_database)
    assert (either_database.folder / "perildice.db").read_text() == "a shopping list" * 100
