import functools

import icepool
import pytest

from tests.games.playing import Match
from tests.games.test_valiant import contest, throw
from tests.odds.checking import assert_agrees_with_simulation, assert_is_the_mean_of, chances


@functools.cache
def successes(coins):
    return (coins @ icepool.Die([0, 1])).map({coins: coins + 1})


@functools.cache
def extended(mine, theirs):
    if min(mine, theirs) <= 0:
        return mine > 0
    margins = (successes(mine) - successes(theirs)).reroll([0], depth="inf")
    return sum(margins.probability(by) * extended(mine + min(by, 0), theirs - max(by, 0)) for by in margins)


def test_nine_coins_beat_eleven_as_often_as_the_rulebook_says():
    assert chances(contest(9, 11))["Alice"] == pytest.approx(0.157345, abs=5e-7)


@pytest.mark.parametrize(("alice", "bob"), [(1, 1), (1, 2), (7, 1), (2, 7), (6, 5)])
def test_contests_agree_with_icepool(alice, bob):
    opposed = (successes(alice) - successes(bob)).reroll([0], depth="inf").probability(">", 0)
    assert chances(contest(alice, bob, mode="opposed"))["Alice"] == pytest.approx(float(opposed))
    assert chances(contest(alice, bob))["Alice"] == pytest.approx(float(extended(alice, bob)))


@pytest.mark.parametrize("difficulty", [1, 3, 5, 6, 7])
def test_a_simple_test_agrees_with_icepool(difficulty):
    game = Match("valiant", 1, {"mode": "simple", "difficulty": difficulty, "pools": {"Alice": 5}})
    assert chances(game)["Alice"] == pytest.approx(float(successes(5).probability(">=", difficulty)))


@pytest.mark.parametrize("mode", ["opposed", "extended"])
def test_coins_already_thrown_count(mode):
    game = throw(contest(3, 4, mode=mode), Bob=2)
    assert_is_the_mean_of(game, [throw(game.fork(), Alice=heads) for heads in (0, 1, 1, 1, 2, 2, 2, 3)])
    assert_agrees_with_simulation(game, runs=500)
