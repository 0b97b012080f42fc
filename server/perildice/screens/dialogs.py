"""The main menu, and the dialog that is due to a player."""

from typing import Any

from perildice.screens import PRESENTERS, boards, house_rules
from perildice.screens.model import Button, Dialog, buttons
from perildice.screens.presenter import Stage
from perildice.table.model import Seat, Table

MENU = Button("Menu", "menu")
_ALWAYS = buttons("Board", "Table", "More", "Help")


def guard_for(table: Table | None, player: str) -> str:
    """Names the table, the match, the player's count of moves and, last, the round."""
    if table is None:
        return "-"
    seat, match = table.seat_or_queued(player), table.live_match
    return f"{table.code}.{table.matches}.{seat.acts if seat else '-'}.{match.state.round if match else 0}"


def due_id(table: Table, seat: Seat) -> str:
    return f"{table.code}.{seat.prompts}.{seat.acts}"


def due_dialog(stage: Stage[Any], seat: Seat) -> Dialog | None:
    table = stage.table
    if seat.away:
        return None
    if not table.live_match:
        # In a role-playing game everybody has to see the sheets, and agree.
        has_a_say = table.game.sheet_kind or seat.id == table.host or (table.match and seat.id in stage.state.players)
        return main_menu(stage, seat.id) if has_a_say and not seat.ready else None
    if table.requests and seat.id == table.host:
        request = table.requests[0]
        wish = PRESENTERS[table.game_id].describe(request.move)
        prompt = (
            f"{stage.names(request.by)} asks to {wish}.\nIf you allow it, the match will not count for the leaderboard."
        )
        return Dialog(prompt, [Button("Allow", f"allow {request.by}"), Button("Refuse", f"refuse {request.by}")])
    if table.paused and table.host_due_at and seat.id == table.host:
        return Dialog("You are asked to go on with the match.", [*buttons("Resume"), Button("Not yet", "back")])
    if not seat.due_round:
        return None
    dialog = PRESENTERS[table.game_id].prompt(stage, seat.id)
    if seat.warned:
        dialog.prompt = f"Hurry: your time is nearly up!\n{dialog.prompt}"
    return dialog


def main_menu(stage: Stage[Any], player: str) -> Dialog:
    table = stage.table
    if table.seat(player) is None:
        status = PRESENTERS[table.game_id].whose_turn(stage) if table.live_match else boards.seated(stage)
        prompt = f"{table.game.title} at table {table.code}\n{_rules(table)}\n{status}"
        join = [] if table.seat_or_queued(player) else [Button("Join", f"join {table.code}")]
        return Dialog(prompt, [*join, Button("Leave", "leave"), *_ALWAYS])
    if not table.live_match:
        return _lobby_menu(stage, player)
    prompt, offered = PRESENTERS[table.game_id].menu(stage, player)
    if table.paused:
        return Dialog(f"The table is paused.\n{prompt}", [*buttons("Resume"), *_ALWAYS])
    return Dialog(prompt, [*offered, *_ALWAYS])


def _rules(table: Table) -> str:
    return f"House rules: {house_rules.describe(table.game_id, table.options)}."


def _lobby_menu(stage: Stage[Any], player: str) -> Dialog:
    table, presenter = stage.table, PRESENTERS[stage.table.game_id]
    if own := presenter.lobby(stage, player):
        return own
    ended = table.match is not None and stage.state.over
    is_host = table.acts_as_host(player)
    ready = [stage.names(seat.id) for seat in table.seats if seat.ready]
    lines = [
        presenter.ending(stage) if ended else "",
        f"{table.game.title} at table {table.code}. Friends nearby can join, or use that code from anywhere.",
        f"{ready[0]} is ready to play." if ready else "",
        boards.likely_length(table),
        _rules(table),
        boards.seated(stage),
    ]
    first = "Play Again" if ended else "Start" if is_host else "Ready"
    hosting = buttons("House Rules", "Add Bot") if is_host else buttons("Leave")
    offered = [*buttons(first), *hosting, *presenter.lobby_buttons(stage, player), *_ALWAYS]
    return Dialog("\n".join(filter(None, lines)), offered)
