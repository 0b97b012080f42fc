"""The Groups menu: founding, joining and leaving a group, its members and its log."""

from perildice.errors import Refused
from perildice.games.sheets import SHEET_TITLES, read_kind
from perildice.menus import nearby
from perildice.menus.characters import name_of
from perildice.menus.visit import MORE_BUTTONS, Visit, command
from perildice.referee import characters, groups
from perildice.screens import group_log, sheets
from perildice.screens.dialogs import MENU
from perildice.screens.limits import paged
from perildice.screens.model import Button, Dialog, buttons
from perildice.screens.names import Names
from perildice.screens.presenter import confirm, is_yes, read_page
from perildice.store import characters as stored_characters
from perildice.store import groups as stored
from perildice.store import players
from perildice.store.groups import MEMBERS, STORYTELLERS, Group, Role
from perildice.text import ago, counted, cut, listing

LOG_LINES = 8


def split_group(visit: Visit, typed: str, needed: tuple[Role, ...] = MEMBERS) -> tuple[Group, str]:
    """Buttons name a group by its code, first. A typed command may leave it out if only one group fits."""
    db, (first, _, rest) = visit.change.db, typed.partition(" ")
    own = stored.of_player(db, visit.player.id)
    if first.upper() in [group.id for group, _ in own] or stored.load(db, first.upper()):
        return groups.find(db, visit.player.id, first, needed), rest
    fitting = [group for group, role in own if role in needed]
    if len(fitting) > 1:
        raise Refused("Pick the group first: More, then Groups.")
    if not fitting:
        raise Refused(
            f"You are not {'in' if needed == MEMBERS else 'a storyteller of'} any group. See More, then Groups."
        )
    return fitting[0], typed


def back_to(group: Group) -> Button:
    return Button("Back", f"group {group.id}")


def _names_in(visit: Visit, group: Group) -> tuple[dict[str, Role], Names]:
    roles = stored.roles_in(visit.change.db, group.id)
    return roles, Names(players.people(visit.change.db, list(roles)))


@command("groups")
def group_list(visit: Visit, rest: str = "") -> Dialog:
    offered = [
        Button(f"Join {sheets.shown(group.name)}", f"join group {group.id}")
        if role == "invited"
        else Button(sheets.shown(group.name), f"group {group.id}")
        for group, role in stored.of_player(visit.change.db, visit.player.id)
    ]
    prompt = "A group is a clan or a court. Its storytellers approve, raise and heal its members' characters."
    fixed = [*buttons("Found Group", "Join Group"), MENU]
    return Dialog(prompt, paged(offered, read_page(rest), "groups", fixed))


@command("found group")
def found(visit: Visit, rest: str) -> Dialog:
    kind, _, name = rest.partition(" ")
    if not kind:
        offered = [Button(title, f"found group {kind}") for kind, title in SHEET_TITLES.items()]
        return Dialog("A group for which game? You will be its first storyteller.", [*offered, MENU])
    if not name:
        return Dialog("Type the group's name.", typed=f"found group {read_kind(kind)}")
    return group_dialog(visit, groups.found(visit.change, visit.player.id, kind, name))


@command("join group")
def join(visit: Visit, rest: str) -> Dialog:
    if not rest:
        return Dialog("Type the group's code. Any of its members can tell you it.", typed="join group")
    change, player = visit.change, visit.player.id
    group = groups.by_code(change.db, rest.removesuffix(" yes"))
    if rest.endswith(" yes"):
        groups.join(change, player, group.id)
        return group_dialog(visit, group)
    who = name_of(visit, characters.chosen_or_new(change, player, group.kind))
    prompt = (
        f"Bring {who} into {sheets.shown(group.name)}?\n{_storytellers(visit, group)}\n"
        "They can change and heal that sheet, and once they approve it you cannot raise it yourself. "
        "You can leave at any time."
    )
    invited = stored.role_of(change.db, group.id, player) == "invited"
    refusal = Button("Decline", f"leave group {group.id} yes") if invited else Button("Cancel", "cancel")
    return Dialog(prompt, [Button("Join now", f"join group {group.id} yes"), refusal])


def _storytellers(visit: Visit, group: Group) -> str:
    roles, names = _names_in(visit, group)
    return cut(f"Storytellers: {listing([names(each) for each, role in roles.items() if role in STORYTELLERS])}.", 180)


@command("group")
def group_menu(visit: Visit, rest: str) -> Dialog:
    return group_dialog(visit, split_group(visit, rest)[0]) if rest else group_list(visit)


def group_dialog(visit: Visit, group: Group) -> Dialog:
    db, player, code = visit.change.db, visit.player.id, group.id
    lines = [
        f"{sheets.shown(group.name)}, {SHEET_TITLES[group.kind]}. To join: code {code}",
        _storytellers(visit, group),
    ]
    commands = {}
    if stored.role_of(db, code, player) in STORYTELLERS:
        commands = {"Sheets": "group sheets", "New NPC": "new npc", "Secret Roll": "secret roll", "Reveal": "reveal"}
        if group.kind == "souls":
            commands |= {"End Quest": "end quest"} if group.quest else {"Set Quest": "set quest"}
            commands |= {"Spirit Level": "spirit level"}
    if group.kind == "souls":
        lines += [f"Food pile: {group.food}.", *["A quest is on: fights are to the death."] * group.quest]
        lines += [f"The spirit's level is {group.spirit_level}."] * bool(group.spirit_level)
    own = stored_characters.chosen(db, player, group.kind, visit.change.now)
    commands |= {"Bring Character": "join group"} if own is None or own.group_id is None else {}
    commands |= {"Members": "members", "Log": "group log", "Leave Group": "leave group"}
    return Dialog("\n".join(lines), [*(Button(label, f"{words} {code}") for label, words in commands.items()), MENU])


@command("members")
def members(visit: Visit, rest: str) -> Dialog:
    group, page = split_group(visit, rest)
    roles, names = _names_in(visit, group)
    offered = [Button(names(player), f"member {group.id} {player}") for player in roles]
    inviting = [Button("Invite", f"invite {group.id}")] * (roles[visit.player.id] in STORYTELLERS)
    prompt = f"{sheets.shown(group.name)} has {counted(sum(role in MEMBERS for role in roles.values()), 'member')}."
    return Dialog(prompt, paged(offered, read_page(page), f"members {group.id}", [*inviting, back_to(group)]))


def _member_named(visit: Visit, rest: str) -> tuple[Group, str]:
    group, typed = split_group(visit, rest)
    roles, names = _names_in(visit, group)
    found = nearby.matching({player: names(player) for player in roles}, typed) if typed else []
    if len(found) != 1:
        raise Refused("More than one member has that name." if found else "No member has that name.")
    return group, found[0]


@command("member")
def member(visit: Visit, rest: str) -> Dialog:
    group, player = _member_named(visit, rest)
    roles, names = _names_in(visit, group)
    role, own_role = roles[player], roles[visit.player.id]
    commands = {}
    if own_role == "founder" and role in ("member", "storyteller"):
        commands = {"Make Storyteller": "make storyteller"} if role == "member" else {"Make Member": "make member"}
    if own_role in STORYTELLERS and role not in STORYTELLERS:
        commands["Remove"] = "remove member"
    offered = [Button(label, f"{words} {group.id} {player}") for label, words in commands.items()]
    return Dialog(f"{names(player)}: {role}.", [*offered, Button("Back", f"members {group.id}")])


def _set_storyteller(words: str, on: bool) -> None:
    @command(words)
    def handle(visit: Visit, rest: str) -> Dialog:
        group, player = _member_named(visit, rest)
        groups.name_storyteller(visit.change, visit.player.id, group.id, player, on)
        return member(visit, f"{group.id} {player}")


_set_storyteller("make storyteller", on=True)
_set_storyteller("make member", on=False)


@command("remove member")
def remove_member(visit: Visit, rest: str) -> Dialog:
    group, player = _member_named(visit, rest.removesuffix(" yes"))
    if not rest.endswith(" yes"):
        question = f"Remove {_names_in(visit, group)[1](player)}? They can come back only if invited."
        return confirm(question, "Remove now", f"remove member {group.id} {player}")
    groups.remove(visit.change, visit.player.id, group.id, player)
    return members(visit, group.id)


@command("invite")
def invite(visit: Visit, rest: str) -> Dialog:
    group, whom = split_group(visit, rest, STORYTELLERS)
    if whom and not whom.startswith("page "):
        groups.invite(visit.change, visit.player.id, group.id, nearby.named(visit, whom).id)
        visit.remark = "They are invited."
    offered = nearby.buttons(visit, f"invite {group.id}", but=_names_in(visit, group)[0])
    prompt = f"Invite somebody who is near you and wears a HUD, or give anybody the code {group.id}."
    return Dialog(prompt, paged(offered, read_page(whom[5:]), f"invite {group.id} page", [back_to(group)]))


@command("leave group")
def leave(visit: Visit, rest: str) -> Dialog:
    code, _, sure = rest.partition(" ")
    if is_yes(sure):
        groups.leave(visit.change, visit.player.id, code)
        return group_list(visit)
    group = split_group(visit, rest)[0]
    question = f"Leave {sheets.shown(group.name)}? You keep your characters, but not their approval or modifiers."
    dialog = confirm(question, "Leave now", f"leave group {group.id}")
    if stored.role_of(visit.change.db, group.id, visit.player.id) == "founder":
        dialog.buttons.insert(1, Button("Disband", f"disband {group.id}"))
    return dialog


@command("disband")
def disband(visit: Visit, rest: str) -> Dialog:
    group, sure = split_group(visit, rest, groups.FOUNDER)
    if not is_yes(sure):
        question = f"Disband {sheets.shown(group.name)} for good? Its log, its food and its NPCs go with it."
        return confirm(question, "Disband now", f"disband {group.id}")
    groups.disband(visit.change, visit.player.id, group.id)
    return group_list(visit)


@command("group log")
def log(visit: Visit, rest: str) -> Dialog:
    db, now, (group, before) = visit.change.db, visit.change.now, split_group(visit, rest)
    entries = stored.read_log(db, group.id, LOG_LINES, int(before) if before.isdecimal() and len(before) < 10 else None)
    lines = [f"{ago(now - entry.at)}: {group_log.words_for(db, entry, now)}" for entry in entries]
    visit.tell("\n".join([f"The log of {sheets.shown(group.name)}:", *(cut(line, 320) for line in reversed(lines))]))
    oldest = entries[-1].number if entries else 1
    older = [Button("Older", f"group log {group.id} {oldest}")] * (oldest > 1)
    return Dialog("The log is in your chat window.", [*older, back_to(group)])


MORE_BUTTONS.append(lambda visit: buttons("Groups"))
