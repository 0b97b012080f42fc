"""From a position to words and buttons. Screens read tables and change nothing."""

import importlib
import importlib.util

from perildice.games import GAMES
from perildice.screens.presenter import AnyPresenter

# Each game's screens are the PRESENTER of the module that is named after it.
_MODULES = {game: f"{__name__}.{game.replace('-', '_')}" for game in GAMES}
PRESENTERS: dict[str, AnyPresenter] = {
    game: importlib.import_module(module).PRESENTER
    for game, module in _MODULES.items()
    if importlib.util.find_spec(module)
}
