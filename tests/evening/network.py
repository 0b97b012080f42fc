"""The evening's network, which loses things, and which keeps a ledger of what each click did on the server."""

import re
from collections import Counter

from perildice.wire.signing import RELAY_CHANNEL

LOSS = 0.05
_CLICK = re.compile(r"&id=([\w-]+)&time=\d+&event=(?:answer|command|touch)&user=([^&]+)")


class Network:
    def __init__(self, club, rng, counts):
        self.club, self.rng, self.counts, self.loss = club, rng, counts, LOSS
        self.moves_by_click = {}  # what each click stored, by its request's id
        self.arrived = Counter()  # clicks, by avatar
        club.world.intercept, club.world.chat_filter = self._carry, self._is_heard

    def _loses(self, what):
        lost = self.rng.random() < self.loss
        self.counts[f"{what} lost"] += lost
        return lost

    def _is_heard(self, speaker, channel, text, listener):
        return channel != RELAY_CHANNEL or not self._loses("relays")

    def _carry(self, request, forward):
        self.counts["requests"] += 1
        if self._loses("requests"):
            return None
        click = _CLICK.search(request.body) if self.club.running else None
        response = self._forward_click(*click.groups(), forward) if click else forward()
        return None if self._loses("replies") else response

    def _forward_click(self, request_id, user, forward):
        with self.club.referee.store.read() as db:
            last = db.value("SELECT MAX(rowid) FROM moves") or 0
            response = forward()
            stored = db.all("SELECT match_id, number, entry FROM moves WHERE rowid > ?", (last,))
        if request_id in self.moves_by_click:
            self.counts["clicks that arrived twice"] += 1
            assert not stored, f"A repeated click made moves again: {stored}"
        else:
            self.arrived[user.replace("%2D", "-")] += 1
            self.moves_by_click[request_id] = stored
        return response
