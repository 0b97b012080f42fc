"""The menu itself, help, and finding or making a table."""

from perildice.errors import Refused
from perildice.games import GAMES, find_game
from perildice.games.base import Json
from perildice.menus import invitations
from perildice.menus.visit import MORE_BUTTONS, STARTERS, Visit, command
from perildice.referee import nearness
from perildice.screens import PRESENTERS, boards, dialogs
from perildice.screens.dialogs import MENU
from perildice.screens.limits import COMMAND_CHANNEL, paged
from perildice.screens.model import Button, Dialog, buttons
from perildice.screens.presenter import Stage, confirm, read_page
from perildice.table.model import Table
from perildice.table.moves import Join, LeaveTable

MOST_TABLES_OFFERED = 3
_COMMAND_LIST = f"""Type /{COMMAND_CHANNEL} and then any button's name. For example:
/{COMMAND_CHANNEL} new peril, /{COMMAND_CHANNEL} join CODE, /{COMMAND_CHANNEL} watch CODE, /{COMMAND_CHANNEL} start, \
/{COMMAND_CHANNEL} board, /{COMMAND_CHANNEL} leave
/{COMMAND_CHANNEL} pick 3 7 12, /{COMMAND_CHANNEL} quick pick, /{COMMAND_CHANNEL} roll, /{COMMAND_CHANNEL} roll 2d6+1"""


@command("menu")
def menu(visit: Visit, rest: str = "") -> Dialog:
    table, player = visit.table, visit.player.id
    if not (visit.die_table or _in_a_match(visit)) and (offer := invitations.offer_for(visit.change.db, visit.player)):
        return offer.dialog
    if table and visit.die_table and not table.seat_or_queued(player):
        offered = [Button("Join", f"join {table.code}"), *buttons("Get a HUD")[: visit.has_gift]]
        offered += buttons("Venue")[: table.is_staff(player)] + buttons("Board", "More", "Help")
        return Dialog(dialogs.main_menu(visit.stage, player).prompt, offered)
    if table:
        return dialogs.main_menu(visit.stage, player)
    return nearby_menu(visit) or Dialog(
        "No table is near you. Make one, or join one anywhere by its code.", _home_buttons()
    )


def nearby_menu(visit: Visit) -> Dialog | None:
    place = visit.actor.place
    near = nearness.tables_near(visit.change.db, place, visit.change.now) if place else []
    near = [table for table in near if table.takes_newcomers][:MOST_TABLES_OFFERED]
    if not near:
        return None
    joins = [Button(f"Join {table.code}" if len(near) > 1 else "Join", f"join {table.code}") for table in near]
    return Dialog("\n".join(["Near you:", *map(_summary, near)]), [*joins, *_home_buttons()])


def _summary(table: Table) -> str:
    hosted = f", hosted by {Stage(table).names(table.host)}" if table.host else ""
    status = "playing now" if table.live_match else f"{len(table.seats)} seated"
    return f"{table.game.title} at table {table.code}{hosted}: {status}."


def _home_buttons() -> list[Button]:
    return buttons("New Table", "Join by Code", "Watch", "More", "Help")


@command("cancel", "close menu")
def cancel(visit: Visit, rest: str) -> None:
    visit.reopen = True


@command("more")
def more(visit: Visit, rest: str) -> Dialog:
    offered = [button for provide in MORE_BUTTONS for button in provide(visit)]
    return Dialog("What would you like?", paged(offered, read_page(rest), "more", [MENU]))


@command("help", "?")
def help_(visit: Visit, rest: str) -> Dialog:
    game = visit.table.game if visit.table else GAMES["peril"]
    text = f"{game.title}\n{PRESENTERS[game.id].help}"
    return Dialog(text, [MENU, *buttons("Commands", "Full Rules")])


@command("commands")
def commands(visit: Visit, rest: str) -> None:
    visit.tell(_COMMAND_LIST)
    visit.reopen = True


@command("full rules")
def full_rules(visit: Visit, rest: str) -> None:
    game = visit.table.game if visit.table else GAMES["peril"]
    visit.link(f"The rules of {game.title}", f"/rules/{game.id.partition('-')[0]}")


def game_buttons(command_words: str) -> list[Button]:
    return [Button(PRESENTERS[game].label or GAMES[game].title, f"{command_words} {game}") for game in PRESENTERS]


def read_game(typed: str) -> str:
    by_label = {button.label.lower(): button.command.strip() for button in game_buttons("")}
    return find_game(by_label.get(typed.lower(), typed)).id


@command("new table", "new")
def new_table(visit: Visit, rest: str) -> Dialog | None:
    if not rest:
        return Dialog("Which game?", [*game_buttons("new"), MENU])
    game = read_game(rest)
    if game in STARTERS:
        return STARTERS[game](visit)
    open_table(visit, game, {})
    return None


def open_table(visit: Visit, game: str, options: Json) -> Table:
    """Makes a table with the player as its host."""
    if visit.die_table:
        raise Refused("The die has its own table. Wear a HUD to make another.")
    if _in_a_match(visit):
        raise Refused("You are in a match. Leave it first: Table, then Leave.")
    table = visit.change.new_table(visit.player.id, game, options, visit.actor.place)
    sit_down(visit, table)
    return table


def sit_down(visit: Visit, table: Table) -> None:
    _get_up(visit, unless_at=table)
    if table.seat_or_queued(visit.player.id):
        visit.change.show_table(visit.player, table)
    else:
        visit.act(Join(), table)
    visit.tell(boards.whole_board(Stage(table), visit.player.id))


def _in_a_match(visit: Visit, other_than: Table | None = None) -> bool:
    table = visit.change.table_shown_to(visit.player)
    return table is not None and table is not other_than and Stage(table).is_playing(visit.player.id)


def _get_up(visit: Visit, unless_at: Table | None) -> None:
    table = visit.change.table_shown_to(visit.player)
    if table and table is not unless_at and not table.closed and table.seat_or_queued(visit.player.id):
        visit.act(LeaveTable(), table)


def _table_named(visit: Visit, code: str) -> Table:
    table = visit.change.table(code)
    if table.closed:
        raise Refused(f"Table {table.code} has closed.")
    if visit.die_table and table is not visit.die_table:
        raise Refused("The die has its own table. Wear a HUD to go to another.")
    return table


def _default_code(visit: Visit) -> str:
    place = visit.actor.place
    near = nearness.tables_near(visit.change.db, place, visit.change.now) if place else []
    return visit.table.code if visit.table else near[0].code if near else ""


@command("join by code")
def join_by_code(visit: Visit, rest: str) -> Dialog | None:
    return (
        join(visit, rest) if rest else Dialog("Type the table's code. Its players see it on their HUDs.", typed="join")
    )


@command("join")
def join(visit: Visit, rest: str) -> Dialog | None:
    code, sure = rest.removesuffix(" yes") or _default_code(visit), rest.endswith(" yes")
    if not code:
        return join_by_code(visit, "")
    table = _table_named(visit, code)
    if not sure and _in_a_match(visit, other_than=table):
        return confirm("You are in a match at another table. Give it up?", "Leave and join", f"join {table.code}")
    sit_down(visit, table)
    return None


@command("watch")
def watch(visit: Visit, rest: str) -> Dialog | None:
    code = rest or _default_code(visit)
    if not code:
        return Dialog("Type the code of the table to watch.", typed="watch")
    table = _table_named(visit, code)
    if table.private and not (table.seat_or_queued(visit.player.id) or table.is_staff(visit.player.id)):
        raise Refused("That table is private. To watch it, ask one of its players for the link to its web board.")
    if _in_a_match(visit):
        raise Refused("You are in a match. Leave it first: Table, then Leave.")
    _get_up(visit, unless_at=table)
    visit.change.show_table(visit.player, table)
    visit.tell(boards.whole_board(Stage(table), visit.player.id))
    return None


@command("leave")
def leave(visit: Visit, rest: str) -> Dialog | None:
    stage = visit.stage
    if stage.is_playing(visit.player.id) and rest.lower() != "yes":
        return confirm("Leave the table? You will be out of this match.", "Leave now", "leave")
    if stage.table.seat_or_queued(visit.player.id):
        visit.act(LeaveTable())
    elif visit.player.table_code == stage.table.code:
        visit.change.show_table(visit.player, None)
    visit.tell(f"You have left table {stage.table.code}.")
    return None
