"""Changing a sheet: some fields at a time, what differs afterwards, and a storyteller's modifiers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from perildice.errors import Malformed
from perildice.games.base import Json
from perildice.games.sheets import (
    SOULS_DICE,
    TRAIT_FIELDS,
    PoolChoice,
    Sheet,
    SoulsSheet,
    ValiantSheet,
    checked,
    fighting_choice,
    tidy_fields,
)
from perildice.text import clean_name

MAX_GRANTS = 8
MAX_OWN_MODIFIERS = 8


class Difference(NamedTuple):
    field: str  # or the name of a skill or a piece of gear
    before: int
    after: int


def edited(sheet: Sheet, given: object) -> Sheet:
    """Only the fields given change. So too within `skills` and `gear`, where None takes a line off."""
    changes = tidy_fields(checked(given, Json, "The sheet"))
    fields: Json = msgspec.to_builtins(sheet)
    for name in TRAIT_FIELDS:
        if name in fields and isinstance(changes.get(name), Mapping):
            changes[name] = merged(fields[name], changes[name])
    if isinstance(sheet, SoulsSheet) and "max_hp" in changes and "hp" not in changes:
        most = checked({"hp": 0, "max_hp": changes["max_hp"]}, SoulsSheet, "The sheet").max_hp
        fields["hp"] = most if sheet.hp == sheet.max_hp else min(sheet.hp, most)  # the unhurt stay unhurt
    return checked(fields | changes, type(sheet), "The sheet")


def merged(lines: Mapping[str, int], changes: Mapping[str, Any]) -> Json:
    spelling = {name.casefold(): name for name in lines}
    named = {spelling.get(clean_name(name).casefold(), clean_name(name)): value for name, value in changes.items()}
    return {name: value for name, value in {**lines, **named}.items() if value is not None}


def differences(before: Sheet, after: Sheet) -> list[Difference]:
    """In everything but the name. A line that is not on a sheet counts as 0."""
    found = []
    for name in before.__struct_fields__:
        old, new = getattr(before, name), getattr(after, name)
        if name in TRAIT_FIELDS:
            found += [Difference(line, old.get(line, 0), new.get(line, 0)) for line in {**old, **new}]
        elif name != "name":
            found.append(Difference(name, old, new))
    return [difference for difference in found if difference.before != difference.after]


def is_raised(before: Sheet, after: Sheet) -> bool:
    gains = (new > old and new is not True for _, old, new in differences(before, after))  # a wound is no gain
    return any(gains) or is_cured(before, after)


def is_cured(before: Sheet, after: Sheet) -> bool:
    return is_stricken(before) and not is_stricken(after)


def is_stricken(sheet: Sheet) -> bool:
    """Dead or wounded: past what rest can mend."""
    return sheet.hp == 0 if isinstance(sheet, SoulsSheet) else isinstance(sheet, ValiantSheet) and sheet.wounded


def cure_for(sheet: Sheet) -> Json:
    return {"hp": sheet.max_hp} if isinstance(sheet, SoulsSheet) else {"wounded": False}


def with_grant(sheet: Sheet, granted: Mapping[str, int], name: str, value: int) -> dict[str, int]:
    """A value of 0 takes the modifier back."""
    if isinstance(sheet, SoulsSheet):
        name = name.strip().lower()
        if name not in SOULS_DICE:
            raise Malformed(f"A Wild Souls modifier is to one of: {', '.join(SOULS_DICE)}.")
    grants = checked({"modifiers": merged(granted, {name: value or None})}, PoolChoice, "The modifier").modifiers
    if len(grants) > MAX_GRANTS:
        raise Malformed(f"A character has at most {MAX_GRANTS} granted modifiers.")
    return grants


def as_played(sheet: Sheet, granted: Mapping[str, int]) -> Sheet:
    """Wild Souls modifiers change the dice on the sheet. Prince Valiant's go into the pool instead."""
    if not isinstance(sheet, SoulsSheet):
        return sheet
    dice = {
        name: min(max(getattr(sheet, name) + granted.get(name, 0), low), high)
        for name, (low, high) in SOULS_DICE.items()
    }
    return msgspec.structs.replace(sheet, **dice)


def pool_as_played(sheet: ValiantSheet, choice: PoolChoice | None, granted: Mapping[str, int]) -> PoolChoice:
    choice = choice or fighting_choice(sheet)
    return msgspec.structs.replace(choice, modifiers=merged(choice.modifiers, granted))


def pool_after_edit(choice: PoolChoice, before: ValiantSheet, after: ValiantSheet) -> PoolChoice:
    """Lines that have left the sheet leave the pool, and new gear is taken up."""
    kept = {name.casefold() for name in choice.gear}
    used = {name.casefold() for name in choice.skills}
    gear = [name for name in after.gear if name.casefold() in kept or name not in before.gear]
    return msgspec.structs.replace(choice, gear=gear, skills=[name for name in after.skills if name.casefold() in used])
