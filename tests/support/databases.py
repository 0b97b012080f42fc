"""A pytest plugin that runs a test on each kind of database."""

import pytest

from perildice.settings import Settings
from tests.support.postgres import cluster

KINDS = ("sqlite", "postgresql")


def empty_database(kind, folder):
    return Settings(data=str(folder), database_url=cluster().new_database() if kind == "postgresql" else "")


@pytest.fixture(params=KINDS)
def either_database(request, tmp_path):
    """The Settings of a database that has no tables yet."""
    return empty_database(request.param, tmp_path / "data")
