"""What tests share: a club in the simulated region, and real servers."""

import pytest

pytest.register_assert_rewrite("tests.support.club", "tests.support.servers")
