"""Virtual time."""

import heapq
import itertools

FRAME = 1 / 45  # A simulator's tick: the delay of chat, and the shortest timer or sleep.
START = 1_800_000_000.0


class Alarm:
    __slots__ = ("arguments", "callback", "time")

    def __init__(self, time, callback, arguments):
        self.time, self.callback, self.arguments = time, callback, arguments

    def cancel(self):
        self.callback = None


class Clock:
    def __init__(self):
        self.now = START
        self._alarms = []
        self._order = itertools.count()

    def after(self, seconds, callback, *arguments):
        alarm = Alarm(self.now + seconds, callback, arguments)
        heapq.heappush(self._alarms, (alarm.time, next(self._order), alarm))
        return alarm

    def every(self, seconds, callback):
        """Call back again and again, until the returned alarm is cancelled."""
        series = Alarm(None, callback, ())

        def ring():
            if series.callback:
                self.after(seconds, ring)
                callback()

        self.after(seconds, ring)
        return series

    def run(self, seconds):
        end = self.now + seconds
        while self._advance(end):
            pass

    def run_until(self, predicate, timeout=30):
        """Return the virtual seconds that it took for `predicate()` to hold."""
        start = self.now
        while not predicate():
            if not self._advance(start + timeout) and not predicate():
                code = getattr(predicate, "__code__", None)
                wanted = f"the condition at {code.co_filename}:{code.co_firstlineno}" if code else predicate
                raise AssertionError(f"After {timeout} virtual seconds, {wanted} still fails.\n{self.describe()}")
        return self.now - start

    def describe(self):
        return f"{self.now - START:.2f} s after the start"

    def _advance(self, end):
        """Run all that happens at the next moment. With nothing left before `end`, go there and return False."""
        alarms = self._alarms
        if not alarms or alarms[0][0] > end:
            self.now = max(self.now, end)
            return False
        self.now = alarms[0][0]
        while alarms and alarms[0][0] <= self.now:
            alarm = heapq.heappop(alarms)[2]
            if alarm.callback:
                alarm.callback(*alarm.arguments)
        return True
