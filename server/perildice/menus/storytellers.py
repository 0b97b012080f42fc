"""A storyteller's menus."""

from collections.abc import Callable

from perildice.games.sheets import SOULS_DICE
from perildice.menus import characters as sheet_menus
from perildice.menus.groups import back_to, group_dialog, split_group
from perildice.menus.typed_sheets import read_lines, read_new_sheet
from perildice.menus.visit import Visit, command
from perildice.referee import Change, characters, storytellers
from perildice.screens import sheets
from perildice.screens.group_log import roll_text
from perildice.screens.limits import paged
from perildice.screens.model import Button, Dialog
from perildice.screens.names import label
from perildice.screens.presenter import read_page
from perildice.screens.souls_spirit import LEVELS
from perildice.store import characters as stored
from perildice.store import groups, rolls
from perildice.store.characters import Character
from perildice.store.groups import STORYTELLERS
from perildice.text import cut

SECRETS_LOOKED_AT = 100
SECRETS_OFFERED = 6


def _split_character(visit: Visit, typed: str) -> tuple[Character, str]:
    """By id, or by a name that ends at a comma."""
    character, rest = sheet_menus.split_id(visit, typed)
    if character:
        return character, rest
    db, (name, _, rest) = visit.change.db, typed.partition(",")
    codes = [group.id for group, role in groups.of_player(db, visit.player.id) if role in STORYTELLERS]
    among = [character for code in codes for character in stored.in_group(db, code, visit.change.now)]
    return sheet_menus.named(visit, name.strip(), among), rest.strip()


@command("group sheets")
def group_sheets(visit: Visit, rest: str) -> Dialog:
    group, page = split_group(visit, rest, STORYTELLERS)
    found = sorted(stored.in_group(visit.change.db, group.id, visit.change.now), key=_mark)
    offered = [Button(_mark(each) + sheet_menus.name_of(visit, each), f"tend {each.id}") for each in found]
    prompt = "Which character? A tick marks an approved sheet." if found else "No character is in the group yet."
    return Dialog(prompt, paged(offered, read_page(page), f"group sheets {group.id}", [back_to(group)]))


def _mark(character: Character) -> str:
    return "NPC " if character.owner is None else "✓ " * character.standing.approved


@command("tend")
def tend(visit: Visit, rest: str) -> Dialog:
    return _tend_dialog(visit, _split_character(visit, rest)[0])


def _tend_dialog(visit: Visit, character: Character) -> Dialog:
    if not characters.is_storyteller_of(visit.change.db, visit.player.id, character):
        return sheet_menus.sheet_dialog(visit, character)
    approval = {"Unapprove": "unapprove"} if character.standing.approved else {"Approve": "approve"}
    commands = approval if character.owner else {"Play": "play as"}
    commands |= {"Edit Sheet": "character", "Heal": "heal", "Grant": "grant"}
    offered = [Button(text, f"{words} {character.id}") for text, words in commands.items()]
    back = Button("Back", f"group sheets {character.group_id}")
    return Dialog(sheet_menus.describe(visit, character), [*offered, back])


def _deed(words: str, do: Callable[[Change, str, str], Character], done: str) -> None:
    @command(words)
    def handle(visit: Visit, rest: str) -> Dialog:
        character = do(visit.change, visit.player.id, _split_character(visit, rest)[0].id)
        visit.remark = done
        return _tend_dialog(visit, character)


_deed("approve", storytellers.approve, "Approved: only storytellers can raise it now.")
_deed("unapprove", lambda change, by, key: storytellers.approve(change, by, key, on=False), "No longer approved.")
_deed("heal", storytellers.heal, "Healed.")


@command("grant")
def grant(visit: Visit, rest: str) -> Dialog:
    character, typed = _split_character(visit, rest)
    if not typed:
        example = f"atk +1. It can be to {', '.join(SOULS_DICE)}" if character.kind == "souls" else "Blessing +2"
        held = cut(sheets.lines_of(character.standing.granted), 250) or "none"
        prompt = f"Granted: {held}\nType a modifier, like: {example}.\nIt holds until you grant it again as 0."
        return Dialog(prompt, typed=f"grant {character.id}")
    for name, value in read_lines(typed).items():
        character = storytellers.grant(visit.change, visit.player.id, character.id, name, value or 0)
    return _tend_dialog(visit, character)


@command("new npc")
def new_npc(visit: Visit, rest: str) -> Dialog:
    group, typed = split_group(visit, rest, STORYTELLERS)
    if not typed:
        return Dialog(sheet_menus.ask_for_sheet(group.kind), typed=f"new npc {group.id}")
    return _tend_dialog(visit, storytellers.make_npc(visit.change, visit.player.id, group.id, read_new_sheet(typed)))


def _set_quest(words: str, on: bool) -> None:
    @command(words)
    def handle(visit: Visit, rest: str) -> Dialog:
        code = split_group(visit, rest, STORYTELLERS)[0].id
        return group_dialog(visit, storytellers.change_settings(visit.change, visit.player.id, code, {"quest": on}))


_set_quest("set quest", on=True)
_set_quest("end quest", on=False)


@command("spirit level")
def spirit_level(visit: Visit, rest: str) -> Dialog:
    group, level = split_group(visit, rest, STORYTELLERS)
    if not level:
        offered = [Button(str(each), f"spirit level {group.id} {each}") for each in (*LEVELS, "Any")]
        return Dialog("What level of spirit do the group's characters meet?", [*offered, back_to(group)])
    setting = {"spirit_level": None if level.lower() == "any" else level}
    return group_dialog(visit, storytellers.change_settings(visit.change, visit.player.id, group.id, setting))


@command("secret roll")
def secret_roll(visit: Visit, rest: str) -> Dialog | None:
    group, formula = split_group(visit, rest, STORYTELLERS)
    if not formula:
        prompt = "Type the dice and a comment, like: d20 is the bridge safe\nOnly you see it, until it is revealed."
        return Dialog(prompt, typed=f"secret roll {group.id}")
    made = storytellers.roll_in_secret(visit.change, visit.player.id, group.id, formula)
    visit.tell(f"In secret, you roll {roll_text(made)}\nThe group's log shows only that you made roll {made.id}.")
    return None


@command("reveal")
def reveal(visit: Visit, rest: str) -> Dialog | None:
    group, roll_id = split_group(visit, rest, STORYTELLERS)
    if roll_id:
        made = storytellers.reveal(visit.change, visit.player.id, group.id, roll_id)
        speaker = label(visit.player.person)
        visit.say(speaker, f"{speaker} reveals a secret roll, {roll_text(made)}")
        visit.tell(f"Anybody can check it on the /verify page, by its id: {made.id}")
        visit.tell(f"It is roll {made.id}. Its commitment and its seed are in the group's log, for anybody to check.")
        return None
    entries = groups.read_log(visit.change.db, group.id, SECRETS_LOOKED_AT, kind="secret_roll")
    logged = (rolls.load(visit.change.db, entry.facts["roll"]) for entry in entries)
    secrets = [made for made in logged if made and made.secrecy == "secret"][:SECRETS_OFFERED]
    lines = [
        cut(f"{number}. {roll_text(made) if made.player == visit.player.id else 'By another storyteller'}", 70)
        for number, made in enumerate(secrets, 1)
    ]
    offered = [Button(str(number), f"reveal {group.id} {made.id}") for number, made in enumerate(secrets, 1)]
    heading = "Reveal which roll, in local chat?" if secrets else "The group has no roll that is still secret."
    return Dialog("\n".join([heading, *lines]), [*offered, back_to(group)])
