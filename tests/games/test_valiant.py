import pytest

from perildice.errors import Refused
from tests.games.playing import Match


def contest(alice=4, bob=4, **options):
    return Match("valiant", 2, {"pools": {"Alice": alice, "Bob": bob}, **options})


def throw(game, **heads):
    for player, count in heads.items():
        game.play(player, "throw", dice=[2] * count + [1] * (game.state.pools[player] - count))
    return game


def test_the_loser_of_a_round_drops_the_difference():
    assert throw(contest(9, 11), Alice=4, Bob=7).view["pools"] == {"Alice": 6, "Bob": 11}


def test_all_heads_is_worth_one_more():
    assert throw(contest(6, 7), Alice=6, Bob=6).view["pools"] == {"Alice": 6, "Bob": 6}


def test_either_side_may_throw_first_but_only_once_a_round():
    game = throw(contest(), Bob=2)
    game.refuses("thrown already", "Bob", "throw")
    assert (game.due, game.state.round) == (["Alice"], 1)


@pytest.mark.parametrize(("lethal", "wounded"), [(False, []), (True, ["Bob"])])
def test_at_no_coins_a_side_is_defeated_and_in_a_lethal_contest_wounded(lethal, wounded):
    game = throw(contest(4, 2, lethal=lethal), Alice=4, Bob=0)
    assert (game.state.winners, game.view["pools"]["Bob"], game.view["wounded"]) == (["Alice"], 0, wounded)


def test_an_opposed_contest_goes_to_more_successes_and_a_tie_is_thrown_again():
    game = throw(contest(mode="opposed", lethal=True), Alice=2, Bob=2)
    assert game.due == ["Alice", "Bob"]
    throw(game, Alice=0, Bob=4)
    assert (game.state.winners, game.view["pools"], game.view["wounded"]) == (["Bob"], {"Alice": 4, "Bob": 4}, [])


@pytest.mark.parametrize(("heads", "difficulty", "winners"), [(2, 2, ["Alice"]), (2, 3, []), (3, 4, ["Alice"])])
def test_a_simple_test_needs_as_many_successes_as_its_difficulty(heads, difficulty, winners):
    game = Match("valiant", 1, {"mode": "simple", "difficulty": difficulty, "pools": {"Alice": 3}})
    game.refuses("no other side", "Alice", "stop")
    assert throw(game, Alice=heads).state.winners == winners


@pytest.mark.parametrize(("mode", "players"), [("simple", 2), ("opposed", 1), ("extended", 1)])
def test_a_simple_test_is_for_one_and_a_contest_for_two(mode, players):
    with pytest.raises(Refused, match=f"not {players}"):
        Match("valiant", players, {"mode": mode})


def test_when_both_stop_the_contest_is_drawn():
    game = contest().play("Bob", "stop")
    game.refuses("offered to stop already", "Bob", "stop")
    assert game.play("Alice", "stop").state.winners == []


@pytest.mark.parametrize("thrower", ["Alice", "Bob"])
def test_either_sides_throw_withdraws_an_offer(thrower):
    game = throw(contest().play("Bob", "stop"), **{thrower: 1}).play("Alice", "stop")
    assert (game.state.over, game.view["offers"]) == (False, ["Alice"])


def test_a_pool_is_added_up_from_the_sheet_and_by_default_is_brawn_arms_and_gear():
    sheet = {"brawn": 3, "presence": 4, "skills": {"Arms": 2, "Poetry": 1}, "gear": {"Armour": 2}}
    options = {
        "sheets": {"Alice": sheet, "Bob": sheet},
        "pools": {"Bob": {"attribute": "Presence", "skills": ["poetry"]}},
    }
    view = Match("valiant", 2, options).view
    assert view["pools"] == {"Alice": 7, "Bob": 5}
    assert view["sums"] == {"Alice": "Brawn 3 + Arms 2 + Armour 2 = 7", "Bob": "Presence 4 + Poetry 1 = 5"}


def test_a_pool_finds_its_player_in_any_case_and_one_for_an_absent_player_is_ignored():
    assert Match("valiant", 2, {"pools": {"ALICE ": 9, "Zed": 11}}).view["pools"] == {"Alice": 9, "Bob": 4}
