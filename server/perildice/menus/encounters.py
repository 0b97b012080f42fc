"""Starting a role-play encounter, and the commands that make several of its moves at one click."""

from perildice.errors import Malformed, Refused
from perildice.games import souls_fight, valiant
from perildice.games.base import Json
from perildice.games.souls_hunt import Hunt, HuntState
from perildice.games.souls_spirit import MAX_LEVEL, Spirit, SpiritState
from perildice.menus import home, pools
from perildice.menus.visit import STARTERS, Visit, command
from perildice.screens.dialogs import MENU
from perildice.screens.model import Button, Dialog
from perildice.screens.souls_spirit import LEVELS
from perildice.screens.valiant import DIFFICULTIES
from perildice.store import characters, groups
from perildice.store.groups import Group
from perildice.table import actions
from perildice.table.model import Table
from perildice.table.moves import LeaveTable, Ready, Remove, SetRules


def own_table(visit: Visit, game: str, options: Json) -> Table:
    """The table that they have to themselves for this game, or else a new one. Its bots are sent away."""
    table, player = visit.table, visit.player
    if table and table.game_id == game and not table.live_match and [s.id for s in table.persons] == [player.id]:
        for seat in [seat for seat in table.seats if seat.is_bot]:
            visit.act(Remove(seat.id), table)
        if actions.full_options(table.game, table.options | options) != table.options:
            visit.act(SetRules(options=options), table)
        return table
    table = home.open_table(visit, game, options)
    visit.lines.clear()  # somebody alone at a table need not be told who sits there
    player.details.first_line = table.line_count
    return table


def souls_group(visit: Visit) -> Group | None:
    character = characters.chosen(visit.change.db, visit.player.id, "souls", visit.change.now)
    return groups.load(visit.change.db, character.group_id) if character else None


def _live_state(visit: Visit) -> object:
    table = visit.table
    return visit.stage.state if table and visit.stage.is_playing(visit.player.id) else None


def _read_number(typed: str, what: str, most: int) -> int:
    digits = typed.lower().removeprefix(what).strip(" :=")
    if not (digits.isdecimal() and 1 <= int(digits) <= most):
        raise Malformed(f"The {what} is a number from 1 to {most}.")
    return int(digits)


@command("hunt")
def hunt(visit: Visit, rest: str = "") -> None:
    visit.act(Ready(), own_table(visit, Hunt.id, {}))


@command("whole hunt")
def whole_hunt(visit: Visit, rest: str) -> None:
    if not isinstance(_live_state(visit), HuntState):
        hunt(visit)
    state = visit.stage.state
    while state.stage:
        visit.act(Hunt().read_move({"move": state.stage}))


@command("spirit")
def spirit(visit: Visit, rest: str = "") -> None:
    group = souls_group(visit)
    if rest:
        _check_level_is_free(group)
        if isinstance(_live_state(visit), SpiritState):
            visit.act(LeaveTable())
    level = _read_number(rest, "level", MAX_LEVEL) if rest else group and group.spirit_level
    visit.act(Ready(), own_table(visit, Spirit.id, {"level": level} if level else {}))


@command("other level")
def other_level(visit: Visit, rest: str) -> Dialog:
    _check_level_is_free(souls_group(visit))
    return Dialog("What is the spirit's level?", [*(Button(str(n), f"spirit {n}") for n in LEVELS), MENU])


def _check_level_is_free(group: Group | None) -> None:
    if group and group.spirit_level:
        raise Refused(f"A storyteller of your group has set the spirit's level to {group.spirit_level}.")


@command("solo test", "test")
def solo_test(visit: Visit, rest: str) -> Dialog | None:
    if not rest:
        offered = [*(Button(str(n), f"test {n}") for n in DIFFICULTIES), Button("Pool", "pool for test"), MENU]
        return Dialog(f"{pools.describe(visit)}\nHow many heads does the test need?", offered)
    difficulty = _read_number(rest, "difficulty", valiant.MAX_DIFFICULTY)
    table = own_table(visit, valiant.Valiant.id, {"mode": "simple", "difficulty": difficulty})
    visit.act(Ready(), table)
    visit.act(valiant.Throw(), table)
    return None


@command("roll and strike")
def roll_and_strike(visit: Visit, rest: str) -> None:
    state = _live_state(visit)
    if not isinstance(state, souls_fight.FightState):
        raise Refused("You are not in a fight.")
    visit.act(souls_fight.Roll())
    if not state.over:
        visit.act(souls_fight.Strike(state.successes))


@command("offer to stop")
def offer_to_stop(visit: Visit, rest: str) -> None:
    if not isinstance(_live_state(visit), valiant.ValiantState):
        raise Refused("You are not in a contest.")
    visit.act(valiant.Stop())
    for seat in visit.stage.table.seats:
        seat.prompts += 1  # the other side's dialog should now show the offer


STARTERS[Hunt.id], STARTERS[Spirit.id] = hunt, spirit
