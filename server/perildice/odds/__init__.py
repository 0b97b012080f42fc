"""Exact odds at any position. The rulebook's pages say what each game's answer holds."""

from enum import Enum
from typing import Any

from perildice.errors import NotFound
from perildice.games.base import AnyGame, Json
from perildice.games.demons import DemonsState
from perildice.games.monsters import MonstersState
from perildice.games.peril import PerilState
from perildice.games.souls_fight import FightState
from perildice.games.souls_hunt import HuntState
from perildice.games.souls_spirit import SpiritState
from perildice.games.valiant import ValiantState
from perildice.odds import demons, monsters, peril, souls, valiant
from perildice.odds.common import Chances, heads_among
from perildice.odds.peril import expected_rounds
from perildice.record import Record, steps

__all__ = ["EVERYTHING", "clear_caches", "expected_rounds", "odds_at", "win_chances_through"]

_WITH_A_CHANCE_TO_WIN = (PerilState, HuntState, FightState, ValiantState)


class Sight(Enum):
    EVERYTHING = "everything"


EVERYTHING = Sight.EVERYTHING


def odds_at(game: AnyGame, state: Any, viewer: str | Sight | None = EVERYTHING) -> Json:
    """For a live match give the `viewer`, a player or None for an onlooker: the answer uses only what they can see."""
    match state:
        case PerilState():
            picks = state.picks if viewer is EVERYTHING else game.view_for(state, viewer)["picks"]
            return {"win": peril.win_chances(state, picks), "assumes": peril.ASSUMES}
        case HuntState():
            return {"win": souls.hunt_chances(state), "assumes": souls.HUNT_ASSUMES}
        case FightState():
            return {"win": souls.fight_chances(state), "assumes": souls.FIGHT_ASSUMES}
        case SpiritState():
            return {"senses": souls.spirit_chances(state), "assumes": souls.SPIRIT_ASSUMES}
        case DemonsState():
            return {"advice": demons.advice(state), "assumes": demons.ASSUMES}
        case MonstersState():
            return monsters.next_battle(state)
        case ValiantState():
            return {"win": valiant.win_chances(state), "assumes": valiant.ASSUMES}
    raise NotFound(f"{game.title} has no odds.")


def win_chances_through(record: Record) -> list[Chances] | None:
    """Each player's chance to win the match, at the start and after each move. None if the game has no such odds."""
    chances = []
    for step in steps(record):
        if not isinstance(step.state, _WITH_A_CHANCE_TO_WIN):
            return None
        chances.append(odds_at(step.game, step.state)["win"])
    return chances


def clear_caches() -> None:
    for cache in (heads_among, *peril.CACHES, *souls.CACHES, *demons.CACHES, *valiant.CACHES):
        cache.cache_clear()
