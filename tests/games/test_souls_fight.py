import pytest

from perildice.errors import Refused
from tests.games.playing import Match, played_out


def fight(quest=False, **bob):
    """Alice has 3 ATK dice and otherwise a new sheet."""
    return Match("souls-fight", 2, {"quest": quest, "sheets": {"Alice": {"atk": 3}, "Bob": bob}})


def struck(hits, **options):
    return fight(**options).play("Alice", "roll", dice=[4, 5, 6]).play("Alice", "strike", hits=hits)


def surrendered():
    return struck(0).play("Bob", "roll", dice=[6, 6]).play("Bob", "surrender")


def test_the_first_player_opens_and_a_turn_begins_with_one_roll():
    game = fight()
    game.refuses("not your turn", "Bob", "roll")
    game.refuses("Roll first", "Alice", "strike", hits=0)
    game.refuses("Roll first", "Alice", "surrender")
    game.play("Alice", "roll", dice=[1, 2, 3]).refuses("rolled already", "Alice", "roll")


def test_a_strike_sends_no_more_hits_than_the_dice_from_four_up():
    game = fight().play("Alice", "roll", dice=[3, 4, 6])
    game.refuses("0 to 2 hits", "Alice", "strike", hits=3)
    game.refuses("how many hits", "Alice", "strike")
    assert game.play("Alice", "strike", hits=1).view["incoming"] == 1


def test_with_no_success_an_empty_strike_passes_and_no_eva_dice_answer_it():
    game = fight().play("Alice", "roll", dice=[1, 2, 3]).play("Alice", "strike").play("Bob", "roll", dice=[4, 1])
    assert (game.view["hp"]["Bob"], game.view["successes"]) == (3, 1)


def test_each_eva_die_up_to_three_cancels_a_hit_and_the_rest_cost_hp():
    game = struck(3, eva=3, hp=5).play("Bob", "roll", dice=[3, 4, 6, 1, 1])
    assert game.facts("evaded") == {"faces": [3, 4, 6], "incoming": 3, "evaded": 1, "lost": 2, "hp": 3}


def test_spare_evasions_do_not_heal():
    assert struck(1, eva=2).play("Bob", "roll", dice=[1, 1, 6, 6]).view["hp"]["Bob"] == 3


def test_the_fight_ends_at_one_hp_with_no_attack_in_reply():
    game = struck(3).play("Bob", "roll", dice=[6])
    assert (game.view["hp"], game.state.winners, game.view["dead"]) == ({"Alice": 3, "Bob": 1}, ["Alice"], [])


def test_on_a_quest_the_fight_goes_on_to_death():
    assert not struck(2, quest=True).play("Bob", "roll", dice=[6, 1, 1]).state.over
    game = struck(3, quest=True, hp=1).play("Bob", "roll", dice=[6])
    assert (game.view["hp"]["Bob"], game.view["dead"], game.state.winners) == (0, ["Bob"], ["Alice"])


def test_outside_a_quest_nobody_fights_at_one_hp():
    with pytest.raises(Refused, match="Ash is at 1 HP"):
        fight(name="Ash", hp=1)


def test_accepting_a_surrender_wins():
    fight().refuses("Nobody has surrendered", "Alice", "accept")
    game = surrendered().play("Alice", "accept")
    assert (game.state.winners, game.view["dishonoured"]) == (["Alice"], None)


def test_hits_on_a_surrendered_fighter_land_at_once_and_are_dishonourable():
    game = surrendered().play("Alice", "roll", dice=[4, 4, 4]).play("Alice", "strike", hits=1)
    assert game.facts("struck")["dishonourable"]
    assert (game.view["hp"]["Bob"], game.due, game.view["dishonoured"]) == (2, ["Alice"], "Alice")
    game.refuses("You have surrendered", "Bob", "roll")


def test_only_one_fighter_can_surrender():
    surrendered().play("Alice", "roll", dice=[1, 1, 1]).refuses("surrendered already", "Alice", "surrender")


def test_a_fighter_who_leaves_loses():
    assert struck(2).play("Alice", "leave").state.winners == ["Bob"]


def test_suggestions_end_a_fight_in_which_neither_can_land_a_hit():
    eel = {"atk": 1, "eva": 20}
    assert played_out("souls-fight", 2, {"sheets": {"Alice": eel, "Bob": eel}}, seed=1, whim=0).state.surrendered
