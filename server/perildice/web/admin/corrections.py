"""Forms for the moves that a game's rules allow a player just now."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from perildice.games.base import Json
from perildice.games.monsters import POWER
from perildice.games.peril import AUTO, DICE, PerilState
from perildice.screens.presenter import read_numbers
from perildice.table.model import Table


class Field(NamedTuple):
    name: str
    label: str
    kind: Literal["number", "numbers", "words", "choice"]
    hint: str = ""
    choices: Mapping[str, str] = {}
    most: int | None = None


class Offer(NamedTuple):
    move: str
    label: str
    meaning: str
    fields: list[Field]


_LABELS = {
    "enter_roll": "Enter a roll",
    "reset_lives": "Restore lives",
    "lose_life": "Lose a life",
    "take_peril": "Take the peril",
    "draw_peril": "Draw for the peril",
    "set_die": "Set the die",
    "setup": "Line up monsters",
}
_MEANINGS = {
    "enter_roll": "Counts this face as the roll of whoever is in peril.",
    "reset_lives": "Gives this player all their lives back, even if they are out.",
    "lose_life": "Takes one life from this player.",
    "take_peril": "Puts this player in peril.",
    "set_die": "Changes the die for everybody, and clears the picks.",
    "pick": "Replaces this player's picks.",
    "roll": "Rolls for this player, with the match's own dice.",
}


def label_of(move: str) -> str:
    return _LABELS.get(move, move.replace("_", " ").capitalize())


def offers(table: Table, player: str) -> list[Offer]:
    """Fields start empty: the rules' own example of a move could give away what is hidden."""
    match = table.live_match
    legal = table.game.legal(match.state, player) if match else []
    found = {
        move.kind: Offer(
            move.kind,
            label_of(move.kind),
            _MEANINGS.get(move.kind, "Makes this move for this player."),
            [_field(table, player, name) for name in move.__struct_fields__],
        )
        for move in legal
    }
    return sorted(found.values(), key=lambda offer: bool(offer.fields))


def _field(table: Table, player: str, name: str) -> Field:
    state = table.match.state if table.match else None
    if isinstance(state, PerilState):
        if name == "face":
            return Field(name, "Face", "number", f"1 to {state.die}", most=state.die)
        if name == "sides":
            return Field(name, "Die", "choice", choices={AUTO: "Automatic", **{str(n): f"d{n}" for n in DICE}})
        free = ", ".join(map(str, state.open_to(player)))
        return Field(name, "Numbers", "numbers", f"{state.allowance} of: {free}")
    if name == "slots":
        return Field(name, "Monsters", "words", f"Six, in order, from: {', '.join(POWER)}")
    if name == "keep":
        return Field(name, "Faces to keep", "numbers", "Leave it empty to throw them all")
    return Field(name, name.capitalize(), "number")


def read_move(offer: Offer, form: Mapping[str, str]) -> Json:
    move: Json = {"move": offer.move}
    for field in offer.fields:
        typed = form.get(field.name, "").strip()
        if field.kind == "numbers":
            move[field.name] = read_numbers(typed)
        elif field.kind == "words":
            move[field.name] = re.findall(r"\w+", typed)
        elif typed:
            move[field.name] = typed
    return move
