"""From a position to words and buttons. Screens read tables and change nothing."""

import importlib

from perildice.games import GAMES
from perildice.screens.presenter import AnyPresenter

# Each game's screens are the PRESENTER of the module that is named after it.
PRESENTERS: dict[str, AnyPresenter] = {
    game: importlib.import_module(f"{__name__}.{game.replace('-', '_')}").PRESENTER for game in GAMES
}
