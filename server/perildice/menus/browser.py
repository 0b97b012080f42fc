"""The way from a HUD to a browser, and a newcomer's quickest way to a match."""

from perildice.errors import Refused
from perildice.games import GAMES
from perildice.menus import challenges, home
from perildice.menus.visit import MORE_BUTTONS, Visit, command
from perildice.referee import rates
from perildice.screens.model import Button, Dialog, buttons
from perildice.store import sessions
from perildice.table.moves import AddBot, Start

LINKS = rates.per_minute(6, "sign-in links")


def _wears_the_script(visit: Visit) -> bool:
    """A die is somebody else's object, so a sign-in link never passes through one."""
    return visit.kit is not None and visit.die_table is None


@command("play in browser", "browser")
def play_in_browser(visit: Visit, rest: str) -> None:
    if not _wears_the_script(visit):
        raise Refused("Ask for that link from your own HUD: touch it, then choose More.")
    change, player = visit.change, visit.player.id
    change.spend(f"links {player}", LINKS)
    path = sessions.make_link(change.db, "player", change.now, player, visit.kit)
    change.needs_receipt = False  # a receipt would store the link; a resend gets a new one
    visit.link("Play in your browser. This link signs you in, so keep it to yourself.", path)


@command("practice", "practise")
def practice(visit: Visit, rest: str) -> Dialog | None:
    """A new table, a bot for company, and the start, in one step."""
    game = GAMES[home.read_game(rest or "peril")]
    if game.sheet_kind:
        opened = home.new_table(visit, game.id)
        return challenges.challenge(visit, "bot") if game.max_players > 1 else opened
    table = home.open_table(visit, game.id, {})
    visit.act(AddBot(), table)
    visit.act(Start(), table)
    visit.lines.clear()  # they describe a table that has not started
    return None


def _button(visit: Visit) -> list[Button]:
    return buttons("Play in Browser") if _wears_the_script(visit) else []


MORE_BUTTONS.append(_button)
