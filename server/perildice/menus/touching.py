"""What a touch does, and what greets a HUD that has just been put on."""

from perildice.errors import Refused
from perildice.menus import dispatch, home
from perildice.menus.visit import Visit, command
from perildice.screens import PRESENTERS, dialogs
from perildice.table.model import Seat, Table

DOUBLE_CLICK = 1.0  # seconds after the face shows in which another touch is taken for the same one
GIFT_AGAIN_AFTER = 86_400


def touch_hud(visit: Visit) -> None:
    dispatch.come_back(visit)
    dispatch.run(visit, "menu")


def greet_hud(visit: Visit) -> None:
    """Whatever dialog was open has gone with the relog or the reset."""
    visit.reopen = True
    if visit.table is None and not visit.player.banned and not visit.player.details.invitation:
        visit.dialog = home.nearby_menu(visit)


def touch_die(visit: Visit) -> None:
    stage, player = visit.stage, visit.player.id
    table, presenter = stage.table, PRESENTERS[stage.table.game_id]
    seat = table.seat(player)
    if seat and _just_rolled(visit, table, seat):
        return
    was_away = seat is not None and seat.away
    dispatch.come_back(visit)
    if seat and seat.due_round and not was_away and (move := presenter.touch(stage, player)):
        visit.act(move)
        return
    if table.live_match:
        visit.tell(presenter.whose_turn(stage))
    is_guest = visit.actor.channel == "die"
    if is_guest and visit.has_gift and visit.change.now - visit.player.details.gifted_at > GIFT_AGAIN_AFTER:
        get_a_hud(visit)
    if seat and seat.due_round and not table.is_staff(player):
        visit.dialog = dialogs.due_dialog(stage, seat)
    elif is_guest or seat is None or table.is_staff(player) or not table.live_match:
        dispatch.run(visit, "menu")


def _just_rolled(visit: Visit, table: Table, seat: Seat) -> bool:
    rolled = any(line.game and line.event.by == seat.id and line.at == seat.acted_at for line in table.lines)
    return rolled and visit.change.now - seat.acted_at < table.options["suspense"] + DOUBLE_CLICK


@command("get a hud")
def get_a_hud(visit: Visit, rest: str = "") -> None:
    if not visit.has_gift or visit.player.banned:
        raise Refused("Touch a die that has a HUD in it, or ask the host for one.")
    visit.gift = True
    visit.player.details.gifted_at = visit.change.now
    visit.change.changed_player(visit.player)
    visit.tell("Here is a HUD. Accept it, find it in your Objects folder, right-click it and choose Add.")
