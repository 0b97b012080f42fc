"""Who is playing in this browser: an avatar, or a visitor under a nickname."""

import uuid

from perildice.errors import Malformed, Refused
from perildice.referee import Change, rates
from perildice.store import Db, config, players, sessions
from perildice.store.players import Player
from perildice.text import clean_name
from perildice.web import signin
from perildice.web.context import referee

MAX_NICKNAME = 24
ARRIVALS = rates.Rate(20, 600, "new visitors from one address")


def are_welcome(db: Db) -> bool:
    return config.get(db, "visitors") != "off"


def current_player(db: Db) -> Player | None:
    session = signin.current("player")
    player = players.load(db, session.player) if session and session.player else None
    return None if player and player.visitor and not are_welcome(db) else player


def read_nickname(typed: str) -> str:
    name = clean_name(typed)
    if not 1 <= len(name) <= MAX_NICKNAME:
        raise Malformed(f"A nickname has 1 to {MAX_NICKNAME} characters.")
    return name


def admit(nickname: str) -> str:
    """Signs this browser in as a new visitor, and returns their id."""
    name, player_id, counter = read_nickname(nickname), str(uuid.uuid4()), f"visitors {signin.address()}"
    referee().local_rates.spend(counter, ARRIVALS, referee().clock())

    def work(change: Change) -> str:
        if not are_welcome(change.db):
            raise Refused("The host has turned visitors off. Sign in from your HUD.")
        change.spend(counter, ARRIVALS)
        change.player(player_id, name, visitor=True)
        return sessions.begin(change.db, "player", change.now, player_id)

    signin.remember("player", referee().change(work))
    return player_id
