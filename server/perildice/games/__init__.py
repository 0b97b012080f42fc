"""The registry of games."""

from perildice.errors import Malformed
from perildice.games.base import AnyGame
from perildice.games.demons import Demons
from perildice.games.monsters import Monsters
from perildice.games.peril import Peril
from perildice.games.souls_fight import Fight
from perildice.games.souls_hunt import Hunt
from perildice.games.souls_spirit import Spirit
from perildice.games.valiant import Valiant

_ALL: list[AnyGame] = [Peril(), Hunt(), Fight(), Spirit(), Demons(), Monsters(), Valiant()]
GAMES: dict[str, AnyGame] = {game.id: game for game in _ALL}


def find_game(name: str) -> AnyGame:
    game = GAMES.get(name.strip().lower())
    if game is None:
        raise Malformed(f"There is no game {name[:30]!r}. The games are: {', '.join(GAMES)}.")
    return game
