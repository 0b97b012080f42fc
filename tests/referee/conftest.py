import pytest

from tests.support.desk import Desk


@pytest.fixture
def desk(either_database):
    made = Desk(either_database)
    yield made
    made.close()
