"""The leaderboard in the HUD, and keeping oneself off it."""

from perildice.games import GAMES
from perildice.menus.home import game_buttons, read_game
from perildice.menus.visit import MORE_BUTTONS, Visit, command
from perildice.referee import Change
from perildice.screens.dialogs import MENU
from perildice.screens.model import Button, Dialog, buttons
from perildice.screens.names import label
from perildice.store import standings
from perildice.store.players import Player
from perildice.store.standings import PERIOD_TITLES, Standing
from perildice.text import counted, cut

PLACES = 5
NAME_BYTES = 30


def set_listed(change: Change, player: Player, listed: bool) -> str:
    player.unlisted = not listed
    change.changed_player(player)
    return "You are shown on the leaderboards." if listed else "You are hidden from the leaderboards and have no page."


def _read_choice(visit: Visit, typed: str) -> tuple[str, str]:
    """A game, a period, both in that order, or neither."""
    typed, period = typed.lower(), "all"
    for name, title in PERIOD_TITLES.items():
        if ending := next((words for words in (title.lower(), name) if f" {typed}".endswith(f" {words}")), None):
            typed, period = typed.removesuffix(ending).strip(), name
            break
    return read_game(typed) if typed else visit.table.game_id if visit.table else "peril", period


def _figures(standing: Standing) -> str:
    return f"{counted(standing.wins, 'win')} of {standing.matches} ({standing.win_rate:.0%})"


@command("leaderboard", "top")
def leaderboard(visit: Visit, rest: str) -> Dialog:
    game, period = _read_choice(visit, rest)
    db, player, board = visit.change.db, visit.player, standings.game_board(game, period, visit.change.now)
    places = [
        f"{place}. {cut(label(standing.person), NAME_BYTES)}: {_figures(standing)}"
        for place, standing in enumerate(standings.top(db, board, PLACES), 1)
    ]
    lines = [f"{GAMES[game].title}, {PERIOD_TITLES[period].lower()}", *(places or ["Nobody has finished a match yet."])]
    if own := standings.own(db, board, player.id, player.person):
        lines.append(f"You: {_figures(own)}, streak {own.streak}, best {own.best_streak}")
    offered = [Button(title, f"leaderboard {game} {name}") for name, title in PERIOD_TITLES.items() if name != period]
    offered += [Button("Other Game", "leaderboard games"), Button("Whole List", f"web leaderboard {game} {period}")]
    return Dialog("\n".join(lines), [*offered, *buttons("Show Me" if player.unlisted else "Hide Me"), MENU])


@command("leaderboard games")
def choose_game(visit: Visit, rest: str) -> Dialog:
    return Dialog("Which game's leaderboard?", [*game_buttons("leaderboard"), MENU])


@command("web leaderboard")
def web_leaderboard(visit: Visit, rest: str) -> None:
    game, period = _read_choice(visit, rest)
    visit.link("The whole leaderboard", f"/leaderboard?game={game}&period={period}")


@command("hide me", "opt out")
def hide_me(visit: Visit, rest: str) -> None:
    visit.tell(set_listed(visit.change, visit.player, False))


@command("show me", "opt in")
def show_me(visit: Visit, rest: str) -> None:
    visit.tell(set_listed(visit.change, visit.player, True))


MORE_BUTTONS.append(lambda visit: buttons("Leaderboard"))
