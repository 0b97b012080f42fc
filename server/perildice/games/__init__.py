"""The registry of games."""

from perildice.errors import Malformed
from perildice.games.base import AnyGame
from perildice.games.peril import Peril

_ALL: list[AnyGame] = [Peril()]
GAMES: dict[str, AnyGame] = {game.id: game for game in _ALL}


def find_game(name: str) -> AnyGame:
    game = GAMES.get(name.strip().lower())
    if game is None:
        raise Malformed(f"There is no game {name[:30]!r}. The games are: {', '.join(GAMES)}.")
    return game
