"""Exact odds on request."""

import copy

from perildice.errors import Refused
from perildice.menus.visit import MORE_BUTTONS, Visit, command
from perildice.odds import odds_at
from perildice.screens.model import Button, buttons
from perildice.screens.odds import odds_in_words


@command("odds", "chances", "advice")
def odds(visit: Visit, rest: str) -> None:
    stage, player = visit.stage, visit.player.id
    if not stage.table.live_match:
        raise Refused("There are odds only while a match is being played.")
    game, state, names = stage.table.game, copy.deepcopy(stage.state), stage.names

    def answer() -> str:
        found = odds_at(game, state, player)
        if player in found.get("advice", ()):  # nine other hands would bury their own
            found["advice"] = {player: found["advice"][player]}
        return odds_in_words(game, found, names)

    visit.later(answer)
    visit.reopen = True


def _button(visit: Visit) -> list[Button]:
    return buttons("Odds") if visit.table and visit.table.live_match else []


MORE_BUTTONS.append(_button)
