"""An invitation to a table, which opens by itself on the invited player's HUD."""

from perildice.screens.model import Offer
from perildice.store import Db
from perildice.store.players import Player


def offer_for(db: Db, player: Player) -> Offer | None:
    return None
