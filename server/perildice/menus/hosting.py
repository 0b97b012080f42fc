"""The Table menu: starting, house rules, bots and the host's controls."""

from collections.abc import Callable

from perildice.errors import Refused
from perildice.games.base import Move
from perildice.menus import nearby
from perildice.menus.home import game_buttons, read_game
from perildice.menus.visit import Visit, command
from perildice.screens import boards, house_rules
from perildice.screens.dialogs import MENU
from perildice.screens.limits import paged
from perildice.screens.model import Button, Dialog, buttons
from perildice.screens.presenter import confirm, is_yes, read_page
from perildice.table import moves
from perildice.table.model import Seat


@command("table")
def table_menu(visit: Visit, rest: str = "") -> Dialog:
    stage, player = visit.stage, visit.player.id
    table = stage.table
    labels = ["Leave", "Web Board"]
    if table.acts_as_host(player):
        labels += ["Resume" if table.paused else "Pause"] if table.live_match else ["House Rules", "Add Bot"]
        labels += ["Unlock" if table.locked else "Lock", "Make Public" if table.private else "Make Private"]
        labels += ["Remove", "Hand Over"]
    labels += ["Venue"] * table.is_staff(player)
    host = f"The host is {stage.names(table.host)}." if table.host else ""
    rules = f"House rules: {house_rules.describe(table.game_id, table.options)}."
    return Dialog(f"Table {table.code}. {host}\n{rules}\n{boards.seated(stage)}", [*buttons(*labels), MENU])


@command("board", "status")
def board(visit: Visit, rest: str) -> None:
    visit.tell(boards.whole_board(visit.stage, visit.player.id))
    visit.reopen = visit.stage.table.live_match is not None


@command("web board")
def web_board(visit: Visit, rest: str) -> None:
    visit.link("The live board, and the replay afterwards", visit.stage.table.board_path)


@command("start")
def start(visit: Visit, rest: str) -> Dialog | None:
    stage = visit.stage
    table = stage.table
    if table.live_match:
        raise Refused("The match has started already.")
    if not table.acts_as_host(visit.player.id) or table.game.sheet_kind:
        visit.act(moves.Ready())
    elif is_yes(rest):
        visit.act(moves.Start())
    else:
        table.game.check_seats(sum(not seat.away for seat in table.seats), table.game.read_options(table.options))
        question = "\n".join(
            filter(None, [f"Start {table.game.title}?", boards.likely_length(table), boards.seated(stage)])
        )
        return confirm(question, "Start now", "start")
    return None


def _simple(move: Move, *spellings: str) -> None:
    command(*spellings)(lambda visit, rest: visit.act(move))


_simple(moves.Ready(), "ready", "play again", "again", "rematch")
_simple(moves.Back(), "back")
_simple(moves.AddBot(), "add bot", "bot")
_simple(moves.Pause(), "pause")
_simple(moves.Pause(on=False), "resume")
_simple(moves.Lock(), "lock")
_simple(moves.Lock(on=False), "unlock")
_simple(moves.Private(), "make private")
_simple(moves.Private(on=False), "make public")


@command("house rules", "rules")
def rules(visit: Visit, rest: str) -> Dialog | None:
    table = visit.stage.table
    if not rest:
        if table.live_match or not table.acts_as_host(visit.player.id):
            return Dialog(f"{house_rules.menu(table).prompt}\nThe host sets them between matches.", [MENU])
        return house_rules.menu(table)
    name, _, value = rest.partition(" ")
    rule = house_rules.find_rule(table, name)
    if not value:
        return house_rules.choices(table, rule)
    visit.act(moves.SetRules(options={rule.option: house_rules.read_value(rule, value)}))
    return house_rules.menu(table)


@command("game")
def game(visit: Visit, rest: str) -> Dialog:
    if not rest:
        return Dialog("Which game shall this table play?", [*game_buttons("game"), MENU])
    visit.act(moves.SetRules(game=read_game(rest)))
    return house_rules.menu(visit.stage.table)


def _seat_named(visit: Visit, typed: str, seats: list[Seat]) -> str:
    names = visit.stage.names
    found = nearby.matching({seat.id: names(seat.id) for seat in seats}, typed)
    if len(found) != 1:
        raise Refused("More than one player has that name." if found else "Nobody of that name is at this table.")
    return found[0]


def _about_a_player(words: str, question: str, move: Callable[[str], Move], bots: bool) -> None:
    @command(words)
    def handle(visit: Visit, rest: str) -> Dialog | None:
        stage = visit.stage
        seats = [s for s in stage.table.seats + stage.table.queue if s.id != visit.player.id and (bots or not s.is_bot)]
        if rest and not rest.startswith("page "):
            visit.act(move(_seat_named(visit, rest, seats)))
            return None
        choices = [Button(stage.names(seat.id), f"{words} {seat.id}") for seat in seats]
        return Dialog(question, paged(choices, read_page(rest[5:]), f"{words} page", [MENU]))


_about_a_player("remove", "Remove whom? They can come back if you Lock and then Unlock.", moves.Remove, bots=True)
_about_a_player("hand over", "Who shall be the host?", moves.HandOver, bots=False)


def _answer_request(words: str, move: Callable[[str], Move]) -> None:
    @command(words)
    def handle(visit: Visit, rest: str) -> None:
        requests = visit.stage.table.requests
        visit.act(move(rest or (requests[0].by if requests else "")))


_answer_request("allow", moves.Approve)
_answer_request("refuse", moves.Deny)
