"""Rate limits. Each keeps a separate count for every key."""

from collections import defaultdict, deque


class Window:
    """At most `limit` in any `seconds`. Refused tries count too."""

    def __init__(self, limit, seconds):
        self.limit, self.seconds = limit, seconds
        self._times = defaultdict(lambda: deque(maxlen=limit))

    def is_full(self, key, now):
        times = self._times[key]
        return len(times) == self.limit and now - times[0] < self.seconds

    def admit(self, key, now):
        full = self.is_full(key, now)
        self._times[key].append(now)
        return not full


class Bucket:
    """OpenSimulator's kind: it admits until it is overdrawn, so one more than `burst` gets through."""

    def __init__(self, burst, per_second):
        self.burst, self.per_second = burst, per_second
        self._levels = {}

    def admit(self, key, now):
        level, then = self._levels.get(key, (self.burst, now))
        level = min(self.burst, level + (now - then) * self.per_second)
        admitted = level > -1e-4
        self._levels[key] = (level - admitted, now)
        return admitted


class SecondLifeThrottle:
    SILENCE_SECONDS = 40

    def __init__(self):
        self._objects = Window(25, 20)
        self._owners = Window(1000, 20)
        self._server_errors = Window(5, 60)
        self._blocked_until = {}

    def refusal(self, prim, now):
        if not self._objects.admit(prim.key, now) or now < self._blocked_until.get(prim.key, 0):
            self._blocked_until[prim.key] = now + self.SILENCE_SECONDS
            return "over 25 requests in 20 s from one object"
        if not self._owners.admit((prim.owner.key, prim.region), now):
            return "over 1000 requests in 20 s from one owner"
        if self._server_errors.is_full(prim.key, now):
            return "five 5xx replies in 60 s"
        return None

    def note_reply(self, prim, status, now):
        if status >= 500:
            self._server_errors.admit(prim.key, now)


class OpenSimThrottle:
    def __init__(self):
        self._objects = Bucket(3, 1)
        self._owners = Bucket(5, 25)

    def refusal(self, prim, now):
        if not self._objects.admit(prim.key, now):
            return "over a burst of 3 and one request a second from one object"
        if not self._owners.admit((prim.owner.key, prim.region), now):
            return "over a burst of 5 and 25 requests a second from one owner"
        return None

    def note_reply(self, prim, status, now):
        """Server errors are not held against a script here."""
