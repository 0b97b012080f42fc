"""Small scripts in small worlds, for the region's own tests."""

import pytest

from tests.region import PROFILES, Item, Response, World

both_platforms = pytest.mark.parametrize("profile", PROFILES, ids=repr)


def script(entry="", events="", above=""):
    return f"{above}\ndefault {{\nstate_entry() {{ {entry} }}\n{events}\n}}"


class Rig:
    """Ann wears the script. dice.example answers every request with `reply`."""

    def __init__(self, profile, entry="", events="", above="", reply=None, contents=()):
        self.world = World(profile)
        self.start = self.world.now
        self.reply, self.received = reply or Response(200, "ok"), []
        self.world.host("dice.example", self._serve)
        self.ann = self.world.avatar("Ann Smith")
        self.prim = self.ann.wear(Item("HUD", script(entry, events, above), list(contents)))

    def _serve(self, request):
        self.received.append(request)
        return self.reply

    def run(self, seconds=1):
        self.world.run(seconds)
        return self

    @property
    def said(self):
        return [line.text for line in self.ann.chat]

    @property
    def times(self):
        return [round(line.time - self.start, 2) for line in self.ann.chat]

    @property
    def faults(self):
        return [fault.kind for fault in self.world.faults]


def repeat(count, statements):
    return f"integer i; for (i = 0; i < {count}; ++i) {{ {statements} }}"
