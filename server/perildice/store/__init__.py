"""All SQL, in a form that SQLite and PostgreSQL both accept. Each module's functions take a `Db`."""

from perildice.errors import Refused
from perildice.settings import Settings
from perildice.store.base import Db, Store
from perildice.store.schema import migrate
from perildice.store.sqlite import SqliteStore

__all__ = ["Db", "Store", "connect", "open_store"]


def connect(settings: Settings) -> Store:
    """The store as it is, without making or migrating its tables."""
    if not settings.database_url:
        return SqliteStore(settings.folder)
    try:
        from perildice.store.postgres import PostgresStore
    except ImportError:
        raise Refused('PostgreSQL needs an extra. Install perildice again as ".[postgres]".') from None
    return PostgresStore(settings.database_url)


def open_store(settings: Settings) -> Store:
    store = connect(settings)
    migrate(store)
    return store
