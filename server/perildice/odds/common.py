"""What the odds of several games share."""

import functools
import math
import operator
from collections.abc import Iterable

from perildice.games.base import State

Chances = dict[str, float]


@functools.cache
def heads_among(coins: int) -> tuple[float, ...]:
    """The chance of each number of heads, from 0. It serves any dice that succeed half of the time."""
    return tuple(math.comb(coins, heads) / 2**coins for heads in range(coins + 1))


def expectation(chances: Iterable[float], values: Iterable[float]) -> float:
    total: float = sum(map(operator.mul, chances, values))
    return total


def settled(state: State, winners: list[str] | None = None) -> Chances:
    return {player: float(player in (winners or state.winners or [])) for player in state.players}


def between_two(state: State, first_wins: float) -> Chances:
    first, second = state.players
    first_wins = min(max(first_wins, 0.0), 1.0)  # rounding can carry a near certainty past 1
    return {first: first_wins, second: 1 - first_wins}
