from contextlib import closing

import pytest

from perildice.store import open_store


@pytest.fixture
def store(either_database):
    with closing(open_store(either_database)) as opened:
        yield opened
