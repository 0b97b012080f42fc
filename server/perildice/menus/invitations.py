"""An invitation to a table, which opens by itself on the invited player's HUD."""

from typing import Any

from perildice.screens import PRESENTERS
from perildice.screens.model import Button, Dialog, Offer, buttons
from perildice.screens.role_play import CHARACTER, RolePlayPresenter, cast_names, stamp
from perildice.store import Db, tables
from perildice.store.players import Player
from perildice.table.model import Table


def presenter_of(table: Table) -> RolePlayPresenter[Any] | None:
    presenter = PRESENTERS[table.game_id]
    return presenter if isinstance(presenter, RolePlayPresenter) else None


def dialog_for(table: Table) -> Dialog:
    presenter = presenter_of(table)
    assert presenter is not None
    heading = f"{cast_names(table).character(table.host)} challenges you to {presenter.occasion}."
    answers = [Button("Accept", f"accept challenge {stamp(table)}"), Button("Decline", "decline challenge")]
    offered = [*answers, CHARACTER, *presenter.extra_buttons, *buttons("Sheets")]
    return Dialog(f"{heading}\n{presenter.terms(table)}", offered)


def offer_for(db: Db, player: Player) -> Offer | None:
    table = tables.load(db, player.details.invitation) if player.details.invitation else None
    if table is None or player.id not in table.invited:
        return None
    # A challenge comes with a note, so the count of notes tells a second one from the first.
    return Offer(player.id, dialog_for(table), "-", f"{table.code}.asks.{player.details.note_count}")
