"""Challenging somebody to a fight or a contest, and agreeing to one."""

import msgspec

from perildice.errors import Refused
from perildice.games.souls_fight import Fight
from perildice.games.valiant import Valiant
from perildice.menus import home, invitations, nearby
from perildice.menus.encounters import own_table, souls_group
from perildice.menus.visit import STARTERS, Visit, command
from perildice.referee import Change, casting, rates
from perildice.screens.dialogs import MENU
from perildice.screens.limits import COMMAND_CHANNEL, paged
from perildice.screens.model import Button, Dialog, buttons
from perildice.screens.presenter import Stage, read_page
from perildice.screens.role_play import CHARACTER, cast_names, stamp
from perildice.store import characters
from perildice.store.players import Player
from perildice.table.model import Table
from perildice.table.moves import AddBot, Ready, SetRules

CHALLENGES = rates.per_minute(6, "challenges")
_CHANGED = "The sheets or the house rules have changed. Look again."


@command("fight")
def fight(visit: Visit, rest: str = "") -> Dialog | None:
    group = souls_group(visit)
    return _challenge_at(visit, own_table(visit, Fight.id, {"quest": True} if group and group.quest else {}), rest)


@command("contest")
def contest(visit: Visit, rest: str = "") -> Dialog | None:
    table = own_table(visit, Valiant.id, {})
    if table.options["mode"] == "simple":
        visit.act(SetRules(options={"mode": "extended"}), table)
    return _challenge_at(visit, table, rest)


@command("challenge")
def challenge(visit: Visit, rest: str) -> Dialog | None:
    game = visit.table.game_id if visit.table else None
    if game == Fight.id:
        return _challenge_at(visit, own_table(visit, Fight.id, {}), rest)
    if game == Valiant.id:
        return contest(visit, rest)
    offered = [Button("Souls Fight", f"fight {rest}"), Button(Valiant.title, f"contest {rest}"), MENU]
    return Dialog("A challenge to which game?", offered)


@command("challenge rule")
def challenge_rule(visit: Visit, rest: str) -> Dialog | None:
    option, _, value = rest.partition(" ")
    visit.act(SetRules(options={option: value}))
    return challenge(visit, "")


def _challenge_at(visit: Visit, table: Table, whom: str) -> Dialog | None:
    if not whom or whom.startswith("page "):
        return _choose_opponent(visit, table, read_page(whom[5:]))
    if table.invited or whom.lower() == "by code":
        _close_invitation(visit.change, table)
    if whom.lower() in ("bot", "a bot"):
        visit.act(AddBot(), table)
        visit.act(Ready(), table)
    elif whom.lower() == "by code":
        visit.tell(f"Your opponent can join from anywhere, with Join by Code or /{COMMAND_CHANNEL} join {table.code}")
        visit.reopen = True
    else:
        name, _, agreed_to = whom.partition(" terms ")
        rival = nearby.named(visit, name)
        if question := _last_look(visit, table, rival, agreed_to):
            return question
        _invite(visit, table, rival)
    return None


def _last_look(visit: Visit, table: Table, rival: Player, agreed_to: str) -> Dialog | None:
    """Accepting starts the match at once, so where it can kill, the challenger sees the other sheet first."""
    presenter = invitations.presenter_of(table)
    if presenter is None or not presenter.is_deadly(table.options):
        return None
    imagined = msgspec.structs.replace(table, invited=[rival.id], people=table.people | {rival.id: rival.person})
    imagined.cast = casting.cast_of(visit.change, imagined)
    if agreed_to == stamp(imagined):
        return None
    offered = [Button("Challenge now", f"challenge {rival.id} terms {stamp(imagined)}"), Button("Back", "challenge")]
    return Dialog(f"{presenter.terms(imagined)}\nDo you challenge them?", offered)


def _choose_opponent(visit: Visit, table: Table, page: int) -> Dialog:
    presenter, options = invitations.presenter_of(table), table.options
    assert presenter is not None
    fixed = [Button("Bot", "challenge bot"), Button("By Code", "challenge by code")]
    if table.game_id == Valiant.id:
        other_mode = "opposed" if options["mode"] == "extended" else "extended"
        fixed += [*buttons("Solo Test"), Button(f"Mode: {options['mode']}", f"challenge rule mode {other_mode}")]
        fixed += [Button("Pool", "pool for contest")]
    deadly = "lethal" if table.game_id == Valiant.id else "quest"
    label = f"{deadly.title()}: {'on' if options[deadly] else 'off'}"
    fixed += [Button(label, f"challenge rule {deadly} {not options[deadly]}"), CHARACTER, MENU]
    people = nearby.buttons(visit, "challenge")
    nobody = "Nobody near you wears a HUD. " if visit.actor.place else ""
    question = "Challenge whom?" if people else f"{nobody}Play a bot, or give somebody the code."
    return Dialog(f"{presenter.terms(table)}\n{question}", paged(people, page, "challenge page", fixed))


def _invite(visit: Visit, table: Table, rival: Player) -> None:
    change, presenter, seat = visit.change, invitations.presenter_of(table), table.seat(visit.player.id)
    assert presenter is not None and seat is not None
    if _is_playing(change, rival):
        raise Refused("That player is in a match. Try again when it is over.")
    if own := characters.chosen(change.db, seat.id, str(table.game.sheet_kind), change.now):
        casting.check_fit(own, own.sheet.name or visit.player.name, table)
    change.spend(f"challenges {seat.id}", CHALLENGES)
    if earlier := _inviting_table(change, rival):
        _turn_down(change, earlier, rival, "has been challenged by somebody else")
    table.invited, table.people[rival.id], table.active_at = [rival.id], rival.person, change.now
    change.changed_table(table)
    casting.refresh(change, table)
    rival.details.invitation = table.code
    names = cast_names(table)
    challenger = names.character(seat.id)
    change.tell(rival.id, f"You are challenged by {names(seat.id)}. A touch of your HUD shows the challenge again.")
    visit.say(challenger, f"{challenger} challenges {names.character(rival.id)} to {presenter.occasion}.")
    visit.tell(f"{presenter.terms(table)}\nIt starts when they accept. To withdraw, touch your HUD.")
    seat.ready = True


def _is_playing(change: Change, player: Player) -> bool:
    table = change.table_shown_to(player)
    return table is not None and Stage(table).is_playing(player.id)


def _inviting_table(change: Change, player: Player) -> Table | None:
    table = change.find_table(player.details.invitation) if player.details.invitation else None
    return table if table and player.id in table.invited else None


def _challenge_to(visit: Visit) -> Table:
    table = _inviting_table(visit.change, visit.player)
    if table is None:
        raise Refused("No challenge is waiting for you. It may have been withdrawn.")
    return table


def _close_invitation(change: Change, table: Table) -> None:
    table.invited = []
    change.changed_table(table)
    casting.refresh(change, table)


def _turn_down(change: Change, table: Table, player: Player, why: str) -> None:
    if host := table.seat(table.host):
        change.tell(host.id, f"{cast_names(table).character(player.id)} {why}.")
        host.prompts += 1
    _close_invitation(change, table)


@command("accept challenge", "accept")
def accept(visit: Visit, rest: str) -> Dialog | None:
    table = _challenge_to(visit)
    if _is_playing(visit.change, visit.player):
        raise Refused("You are in a match. Finish it or leave it first.")
    # A typed answer has no stamp, but any change of terms has undone the challenger's own agreement.
    if not (rest == stamp(table) if rest else any(seat.ready for seat in table.seats)):
        visit.remark = _CHANGED
        return invitations.dialog_for(table)
    home.sit_down(visit, table)
    visit.lines.clear()  # the board that a newcomer is told: they have just read it
    visit.act(Ready(), table)
    return None


@command("decline challenge", "decline")
def decline(visit: Visit, rest: str) -> None:
    _turn_down(visit.change, _challenge_to(visit), visit.player, "declines your challenge")
    visit.tell("You have declined the challenge.")


@command("withdraw")
def withdraw(visit: Visit, rest: str) -> None:
    table = visit.stage.table
    if not (table.invited and table.acts_as_host(visit.player.id)):
        raise Refused("You have no challenge to withdraw.")
    visit.change.tell(table.invited[0], f"{cast_names(table).character(table.host)} withdraws the challenge.")
    _close_invitation(visit.change, table)
    visit.tell("You have withdrawn the challenge.")
    visit.reopen = True


@command("agree")
def agree(visit: Visit, rest: str) -> None:
    table = visit.stage.table
    if rest and rest != stamp(table) and not table.live_match:
        raise Refused(_CHANGED)
    visit.act(Ready())


@command("sheets")
def sheets(visit: Visit, rest: str) -> None:
    table = _inviting_table(visit.change, visit.player) or visit.stage.table
    presenter = invitations.presenter_of(table)
    if presenter is None:
        raise Refused(f"{table.game.title} is not played on character sheets.")
    visit.tell(presenter.whole_board(Stage(table), None) if table.live_match else presenter.terms(table, None))
    visit.reopen = True


STARTERS[Fight.id], STARTERS[Valiant.id] = fight, contest
