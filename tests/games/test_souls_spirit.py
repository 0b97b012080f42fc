import pytest

from perildice.errors import Malformed, Refused
from tests.games.playing import Match


def encounter(faces, **options):
    game = Match("souls-spirit", 1, options).play("Alice", "roll", dice=faces)
    assert game.state.winners == []
    return [game.view[sense] for sense in ("vision", "hearing", "belief")]


def test_above_the_level_is_clear_a_one_is_nothing_and_the_rest_is_fuzzy():
    assert encounter([1, 3, 4]) == ["nothing", "fuzzy", "clear"]


def test_at_level_one_nothing_is_fuzzy():
    assert encounter([1, 2, 4], level=1) == ["nothing", "clear", "clear"]


def test_there_is_no_level_below_one():
    with pytest.raises(Malformed, match="level"):
        encounter([1, 1, 1], level=0)


def test_each_sense_rolls_the_die_on_the_sheet():
    sheets = {"Alice": {"hearing": 20}}
    assert encounter([4, 20, 4], level=10, sheets=sheets) == ["fuzzy", "clear", "fuzzy"]
    with pytest.raises(Refused, match="A d4 cannot show 20"):
        encounter([20, 4, 4], sheets=sheets)
