"""Character sheets in words."""

from collections.abc import Mapping

import msgspec

from perildice.games.base import Json
from perildice.games.sheets import SHEET_TYPES, PoolChoice, Sheet, SoulsSheet, ValiantSheet, add_up_pool
from perildice.screens.limits import defuse
from perildice.screens.names import LONGEST
from perildice.text import counted, cut

FIELD_LABELS = {
    **{"atk": "ATK", "eva": "EVA", "hp": "HP", "max_hp": "Max HP"},
    **{name: name.title() for name in ("vision", "hearing", "belief", "brawn", "presence", "wounded")},
}


def shown(name: str) -> str:
    """A character's or a group's name."""
    return cut(defuse(name), LONGEST)


def field_label(name: str) -> str:
    return FIELD_LABELS.get(name) or defuse(name)


def lines_of(traits: Mapping[str, int], signed: bool = True) -> str:
    sign = "+" if signed else ""
    return ", ".join(f"{field_label(name)} {value:{sign}}" for name, value in traits.items())


def summary(sheet: Sheet) -> str:
    """All but the name."""
    if isinstance(sheet, SoulsSheet):
        return f"{fighting(sheet)}, {senses(sheet)}"
    assert isinstance(sheet, ValiantSheet)
    parts = [
        f"{'Wounded. ' * sheet.wounded}Brawn {sheet.brawn}, Presence {sheet.presence}",
        f"Skills: {lines_of(sheet.skills, signed=False)}" if sheet.skills else "",
        f"Gear: {lines_of(sheet.gear)}" if sheet.gear else "",
    ]
    return ". ".join(filter(None, parts))


def fighting(sheet: SoulsSheet) -> str:
    return f"ATK {sheet.atk}, EVA {sheet.eva}, HP {sheet.hp}/{sheet.max_hp}{'' if sheet.hp else ' (dead)'}"


def senses(sheet: SoulsSheet) -> str:
    return f"Vision d{sheet.vision}, Hearing d{sheet.hearing}, Belief d{sheet.belief}"


def pool_sum(sheet: ValiantSheet, choice: PoolChoice) -> str:
    """The count comes first, where cutting cannot lose it."""
    pool = add_up_pool(sheet, choice)
    return f"{counted(pool.coins, 'coin')} ({defuse(pool.shown)})"


def sheet_of(kind: str, part: Json) -> Sheet:
    """`part` is an entry of a table's `cast`."""
    return msgspec.convert(part["sheet"], SHEET_TYPES[kind])
