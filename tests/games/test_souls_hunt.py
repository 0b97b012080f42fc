import pytest

from perildice.errors import Refused
from tests.games.playing import Match


def hunt(faces, **sheet):
    game = Match("souls-hunt", 1, {"sheets": {"Alice": sheet}})
    for move, face in zip(["stalk", "pounce", "kill"], faces, strict=False):
        game.play("Alice", move, dice=[face])
    return game


@pytest.mark.parametrize(
    ("faces", "result"), [([2], "stalk_failed"), ([1, 1], "pounce_failed"), ([1, 2, 1], "kill_failed")]
)
def test_the_first_failure_ends_the_hunt_and_is_named(faces, result):
    game = hunt(faces)
    assert (game.view["result"], game.state.winners) == (result, [])


def test_the_steps_come_in_order():
    hunt([]).refuses("next step is to stalk", "Alice", "kill")
    hunt([1]).refuses("next step is to pounce", "Alice", "eat")
    hunt([1, 2, 2]).refuses("eat it or store it", "Alice", "stalk")


def test_a_catch_is_won_only_when_it_is_eaten_or_stored():
    game = hunt([1, 2, 2], hp=2)
    assert (game.view["result"], game.state.over) == ("caught", False)
    game.play("Alice", "store")
    assert (game.state.winners, game.view["prey"], game.view["hp"]) == (["Alice"], "stored", {"Alice": 2})


@pytest.mark.parametrize(("sheet", "hp"), [({"hp": 1}, 2), ({}, 3), ({"hp": 5}, 5), ({"hp": 5, "max_hp": 9}, 6)])
def test_eating_brings_one_hp_up_to_the_maximum(sheet, hp):
    game = hunt([1, 2, 2], **sheet).play("Alice", "eat")
    assert (game.state.winners, game.view["prey"], game.view["hp"]) == (["Alice"], "eaten", {"Alice": hp})


def test_the_dead_do_not_hunt():
    with pytest.raises(Refused, match="Ash is at 0 HP"):
        hunt([], name="Ash", hp=0)
