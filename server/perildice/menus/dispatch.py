"""Finds the command in what was clicked or typed."""

from collections.abc import Container

from perildice.errors import Malformed, Refused
from perildice.menus.visit import COMMANDS, FALLBACKS, Visit
from perildice.screens import PRESENTERS
from perildice.screens.limits import COMMAND_CHANNEL, defuse
from perildice.screens.model import Dialog
from perildice.screens.presenter import Play
from perildice.table.moves import Back
from perildice.text import cut, one_line

MAX_COMMAND = 400
MOST_WORDS = 4


def run(visit: Visit, typed: str) -> None:
    if visit.player.banned:
        raise Refused("You are banned from this server.")
    if len(typed) > MAX_COMMAND:
        raise Malformed(f"A command has at most {MAX_COMMAND} characters.")
    text = one_line(typed) or "menu"
    words, rest = _split(text, COMMANDS)
    table = visit.table
    game_words, game_rest = _split(text, PRESENTERS[table.game_id].commands) if table else ("", text)
    if table and len(game_words) >= len(words) and _game_command(visit, game_words, game_rest):
        return
    if words:
        visit.dialog = COMMANDS[words](visit, rest)
    elif not any(fallback(visit, text) for fallback in FALLBACKS):
        if table is None and any(_split(text, each.commands)[0] for each in PRESENTERS.values()):
            raise Refused("You are not at a table. Open the menu to join or make one.")
        raise Malformed(f'"{cut(text, 40)}" is not a command. For the list: /{COMMAND_CHANNEL} commands')


def refuse(visit: Visit, refusal: Refused) -> None:
    """Says why, and offers again whatever is due. A refusal may quote what was typed."""
    visit.remark = defuse(str(refusal))
    visit.tell(visit.remark)
    visit.reopen = True


def come_back(visit: Visit) -> None:
    """Any touch shows that the player is there."""
    table = visit.table
    seat = table.seat(visit.player.id) if table else None
    if table and seat and not visit.player.banned and (seat.away or (table.host_due_at and seat.id == table.host)):
        visit.act(Back(), table)


def _split(text: str, known: Container[str]) -> tuple[str, str]:
    parts = text.split(" ")
    for count in range(min(MOST_WORDS, len(parts)), 0, -1):
        words = " ".join(parts[:count]).lower().replace("_", " ").rstrip(".!:,")
        if words in known:
            return words, " ".join(parts[count:])
    return "", text


def _game_command(visit: Visit, words: str, rest: str) -> bool:
    stage = visit.stage
    outcome = PRESENTERS[stage.table.game_id].command(stage, visit.player.id, words, rest, visit.change.rng)
    if isinstance(outcome, Play):
        visit.act(outcome.move)
        if outcome.note:
            visit.tell(outcome.note)
            visit.remark = outcome.note
    elif isinstance(outcome, Dialog):
        visit.dialog = outcome
    elif outcome:
        visit.tell(outcome)
        visit.reopen = True
    return outcome is not None
