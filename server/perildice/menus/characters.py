"""The Characters menu: making, changing, choosing and deleting sheets."""

import re

from perildice.errors import Malformed, NotFound, Refused
from perildice.games.sheets import (
    MAX_HP,
    MAX_RATING,
    SHEET_TITLES,
    SHEET_TYPES,
    SOULS_DICE,
    TRAIT_FIELDS,
    SoulsSheet,
    ValiantSheet,
    read_kind,
)
from perildice.menus import nearby
from perildice.menus.typed_sheets import read_fields, read_new_sheet
from perildice.menus.visit import MORE_BUTTONS, Visit, command
from perildice.referee import characters
from perildice.screens import sheets
from perildice.screens.limits import paged
from perildice.screens.model import Button, Dialog, buttons
from perildice.screens.presenter import confirm, read_page
from perildice.store import characters as stored
from perildice.store import groups
from perildice.store.characters import Character
from perildice.text import cut

NUMBERS_OFFERED = 10
DONE = Button("Done", "menu")
RANGES = {**SOULS_DICE, "hp": (0, MAX_HP), "max_hp": (1, MAX_HP), "brawn": (1, MAX_RATING), "presence": (1, MAX_RATING)}
EXAMPLES = {"souls": "Ashfur, atk 3, eva 2, hp 5", "valiant": "Val, brawn 3, skills Arms 2, gear Sword 1, Armour 2"}


def name_of(visit: Visit, character: Character) -> str:
    return sheets.shown(stored.name_of(visit.change.db, character))


def _own(visit: Visit) -> list[Character]:
    return characters.list_for(visit.change.db, visit.change.now, visit.player.id)


def _chosen(visit: Visit) -> list[Character]:
    return characters.chosen_by(visit.change.db, visit.change.now, visit.player.id)


def split_id(visit: Visit, typed: str) -> tuple[Character | None, str]:
    """Buttons name a character by its id, first."""
    first, _, rest = typed.partition(" ")
    if not re.fullmatch("[0-9a-f]{16}", first):
        return None, typed
    return characters.find(visit.change.db, visit.change.now, visit.player.id, first), rest


def named(visit: Visit, typed: str, among: list[Character]) -> Character:
    by_id = {character.id: character for character in among}
    found = nearby.matching({key: stored.name_of(visit.change.db, each) for key, each in by_id.items()}, typed)
    if not found:
        raise NotFound("There is no character of that name to choose from.")
    if len(found) > 1:
        raise Refused("Say which character: more than one fits. The menu lists them.")
    return by_id[found[0]]


def _meant(visit: Visit, typed: str) -> Character:
    return split_id(visit, typed)[0] or named(visit, typed, _own(visit))


def _in_play(visit: Visit, kind: str | None = None) -> Character:
    """The character that a typed command is about, when it names none."""
    kind = kind or (visit.table.game.sheet_kind if visit.table else None)
    if kind:
        return characters.chosen_or_new(visit.change, visit.player.id, kind)
    chosen = _chosen(visit)
    if len(chosen) != 1:
        raise Refused("Pick the character first: More, then Characters.")
    return chosen[0]


@command("characters")
def character_list(visit: Visit, rest: str = "") -> Dialog:
    chosen = _chosen(visit)
    lines = [f"★ {name_of(visit, each)}, {SHEET_TITLES[each.kind]}: {sheets.summary(each.sheet)}" for each in chosen]
    stars = {character.id: "★ " for character in chosen}
    own = _own(visit)
    names = [name_of(visit, character) for character in own]
    labels = [name if names.count(name) == 1 else f"{c.kind}: {name}" for c, name in zip(own, names, strict=True)]
    offered = [Button(stars.get(c.id, "") + text, f"character {c.id}") for c, text in zip(own, labels, strict=True)]
    heading = "Your characters. You play those with a star."
    if not offered:
        heading = "You have no character yet. Make one, or just play: you get a new sheet with your own name."
    fixed = [Button("New Wild Souls", "new character souls"), Button("New Valiant", "new character valiant")]
    prompt = "\n".join([heading, *(cut(line, 200) for line in lines)])
    return Dialog(prompt, paged(offered, read_page(rest), "characters", [*fixed, *buttons("Groups"), DONE]))


@command("character")
def character_menu(visit: Visit, rest: str) -> Dialog:
    return sheet_dialog(visit, _meant(visit, rest)) if rest else character_list(visit)


def describe(visit: Visit, character: Character) -> str:
    db, standing = visit.change.db, character.standing
    group, food = groups.load(db, character.group_id), characters.food_for(db, character)
    belonging = "An NPC of" if character.owner is None else "Approved by" if standing.approved else "In"
    lines = [
        f"{name_of(visit, character)}, {SHEET_TITLES[character.kind]}{', in a match' * bool(character.match_id)}",
        cut(sheets.summary(character.sheet), 240),
        f"{belonging} {sheets.shown(group.name)}." if group else "",
        cut(f"Granted: {sheets.lines_of(standing.granted)}", 90) if standing.granted else "",
        f"Food pile: {food}" if food else "",
    ]
    return "\n".join(filter(None, lines))


def sheet_dialog(visit: Visit, character: Character) -> Dialog:
    sheet, key = character.sheet, character.id
    plays = character.owner in (visit.player.id, None)
    is_chosen = key in [each.id for each in _chosen(visit)]
    offered = [Button("Play", f"play as {key}")] * (plays and not is_chosen)
    if isinstance(sheet, SoulsSheet):
        hungry = plays and 0 < sheet.hp < sheet.max_hp and characters.food_for(visit.change.db, character) > 0
        offered += [Button("Eat", f"eat {key}")] * hungry
    elif isinstance(sheet, ValiantSheet):
        offered += [Button("Mend Wound", f"mend {key}")] * sheet.wounded + buttons("Pool") * is_chosen
    fields = [name for name in sheet.__struct_fields__ if name in RANGES or name in TRAIT_FIELDS]
    offered += [Button(sheets.FIELD_LABELS.get(name, name.title()), f"sheet {key} {name}") for name in fields]
    offered += [Button("Rename", f"rename {key}"), *[Button("Delete", f"delete character {key}")] * plays]
    back = DONE if is_chosen else Button("Back", "characters" if character.owner == visit.player.id else f"tend {key}")
    return Dialog(describe(visit, character), [*offered, back])


@command("new character")
def new_character(visit: Visit, rest: str) -> Dialog:
    found = re.fullmatch(r"(?:wild |prince )?(\w+)[ ,:]*(.*)", rest, re.IGNORECASE)
    if found is None:
        offered = [Button(title, f"new character {kind}") for kind, title in SHEET_TITLES.items()]
        return Dialog("A character for which game?", [*offered, DONE])
    kind = read_kind(found[1])
    if not found[2]:
        return Dialog(ask_for_sheet(kind), typed=f"new character {kind}")
    character = characters.create(visit.change, visit.player.id, kind, read_new_sheet(found[2]))
    return sheet_dialog(visit, characters.choose(visit.change, visit.player.id, character.id))


def ask_for_sheet(kind: str) -> str:
    return f"Type the character's name. You can add its numbers now or later:\n{EXAMPLES[kind]}"


@command("play as")
def play_as(visit: Visit, rest: str) -> Dialog:
    character = characters.choose(visit.change, visit.player.id, _meant(visit, rest).id)
    visit.remark = f"You play {name_of(visit, character)} from now on."
    return sheet_dialog(visit, character)


@command("sheet")
def sheet(visit: Visit, rest: str) -> Dialog:
    character, typed = split_id(visit, rest)
    field = typed.lower().replace(" ", "_")
    asked = field in RANGES or field in TRAIT_FIELDS
    fields = {} if asked else read_fields(typed)
    if character is None:
        names = [field] if asked else fields
        kinds = [kind for kind, each in SHEET_TYPES.items() if any(name in each.__struct_fields__ for name in names)]
        character = _in_play(visit, next(iter(kinds), None))
    if asked:
        return _ask_for(visit, character, field)
    if fields:
        character = characters.edit(visit.change, visit.player.id, character.id, fields)
    return sheet_dialog(visit, character)


def _ask_for(visit: Visit, character: Character, field: str) -> Dialog:
    if field not in character.sheet.__struct_fields__:
        raise Malformed(f"A {SHEET_TITLES[character.kind]} sheet has no {field}.")
    now, words = getattr(character.sheet, field), f"sheet {character.id} {field}"
    if field in TRAIT_FIELDS:
        example = "Arms 2, Riding 1" if field == "skills" else "Sword 1, Heavy armour 3"
        held = cut(sheets.lines_of(now, signed=False), 350) or "none"
        return Dialog(f"{field.title()}: {held}\nType what to add or change, like {example}. 0 removes.", typed=words)
    low, high = RANGES[field]
    high = getattr(character.sheet, "max_hp", high) if field == "hp" else high
    first = max(low, min(now - NUMBERS_OFFERED // 2, high - NUMBERS_OFFERED + 1))
    offered = [Button(str(n), f"{words} {n}") for n in range(first, high + 1)[:NUMBERS_OFFERED]]
    offered += [Button("Type...", f"type sheet {character.id}"), Button("Back", f"character {character.id}")]
    prompt = f"{name_of(visit, character)} has {sheets.FIELD_LABELS[field]} {now}. It can be {low} to {high}."
    return Dialog(prompt, offered, words)


@command("type sheet")
def type_sheet(visit: Visit, rest: str) -> Dialog:
    character = _meant(visit, rest)
    example = EXAMPLES[character.kind].partition(", ")[2]
    return Dialog(f"Type all that you want to change, like:\n{example}", typed=f"sheet {character.id}")


@command("rename")
def rename(visit: Visit, rest: str) -> Dialog:
    character, name = split_id(visit, rest)
    character = character or _in_play(visit)
    if not name:
        return Dialog(f"Type a new name for {name_of(visit, character)}.", typed=f"rename {character.id}")
    return sheet_dialog(visit, characters.edit(visit.change, visit.player.id, character.id, {"name": name}))


@command("mend")
def mend(visit: Visit, rest: str) -> Dialog:
    character = _meant(visit, rest) if rest else _in_play(visit, "valiant")
    return sheet_dialog(visit, characters.edit(visit.change, visit.player.id, character.id, {"wounded": False}))


@command("eat")
def eat(visit: Visit, rest: str) -> Dialog | None:
    hungry = _meant(visit, rest) if rest else _in_play(visit, "souls")
    character = characters.eat(visit.change, visit.player.id, hungry.id)
    assert isinstance(character.sheet, SoulsSheet)
    name, health = name_of(visit, character), f"HP {character.sheet.hp}/{character.sheet.max_hp}"
    visit.say(name, f"{name} eats from the food pile, and gains 1 HP ({health}).")
    return sheet_dialog(visit, character) if rest else None


@command("delete character")
def delete(visit: Visit, rest: str) -> Dialog:
    character, sure = split_id(visit, rest)
    if character is None or sure != "yes":
        character = character or _meant(visit, rest)
        return confirm(
            f"Delete {name_of(visit, character)} for good?", "Delete now", f"delete character {character.id}"
        )
    visit.remark = f"{name_of(visit, character)} is deleted."
    characters.delete(visit.change, visit.player.id, character.id)
    return character_list(visit)


MORE_BUTTONS.append(lambda visit: buttons("Characters"))
