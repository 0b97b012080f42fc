"""Objects of one prim: as an `Item` in an inventory, and as a `Prim` in the world."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from .lsl.constants import CONSTANTS
from .lsl.values import ZERO_VECTOR, Vector
from .script import SavedScript, Script

HUD_POINTS = range(31, 39)


class ShownText(NamedTuple):
    time: float
    text: str
    colour: Vector


class Snapshot(NamedTuple):
    name: str
    owner_key: str
    floating_text: tuple
    params: dict
    particles: dict
    linkset_data: dict
    script: SavedScript | None


@dataclass(eq=False)
class Item:
    name: str
    source: str | None = field(default=None, repr=False)
    contents: list["Item"] = field(default_factory=list)
    next_owner_can_modify: bool = False
    kind: int = CONSTANTS["INVENTORY_OBJECT"]
    script_name: str = "New Script"
    was_given: bool = False
    saved: Snapshot | None = field(default=None, repr=False)
    holder: object = field(default=None, init=False, repr=False)
    # The very script that was put away, which may be in the middle of a handler. A copy starts from `saved`.
    frozen_script: Script | None = field(default=None, init=False, repr=False)

    def copy(self, **changes):
        return replace(self, **changes)


class Prim:
    def __init__(self, owner, item, point=0, position=None):
        self.world = owner.world
        self.owner, self.item, self.point = owner, item, point
        self.key = self.world.new_key()
        self.ground_region, self.ground_position, self._ground_group = owner.region, position, owner.group
        self.exists = True
        self.crossings = 0
        self.text_history = []
        saved = item.saved or Snapshot(item.name, owner.key, ("", ZERO_VECTOR, 0.0), {}, {}, {}, None)
        self.name = saved.name
        self.text, self.colour, self.alpha = saved.floating_text
        self.params, self.particles = dict(saved.params), dict(saved.particles)
        self.linkset_data = dict(saved.linkset_data)
        self.script, item.frozen_script = item.frozen_script, None
        if item.source is not None:
            self.script = self.script or Script(self.world, item.source, saved.script)
            self.script.enter(self)
        self.world.prims[self.key] = self

    def __repr__(self):
        return f"<{self.name} of {self.owner.name}>"

    @property
    def region(self):
        return self.owner.region if self.point else self.ground_region

    @property
    def position(self):
        return self.owner.position if self.point else self.ground_position

    @property
    def group(self):
        return self.owner.group if self.point else self._ground_group

    @property
    def is_hud(self):
        return self.point in HUD_POINTS

    def find(self, key):
        """The avatar or prim with that key, if it is in this region."""
        found = self.world.avatars.get(key) or self.world.prims.get(key)
        return found if found and found.region == self.region else None

    def find_avatar(self, key):
        return self.find(key) if key in self.world.avatars else None

    def content(self, name):
        return next((item for item in self.item.contents if item.name == name), None)

    def inventory_kinds(self):
        return {item.name: item.kind for item in self.item.contents} | {
            self.item.script_name: CONSTANTS["INVENTORY_SCRIPT"]
        }

    def put_inside(self, item):
        self.item.contents = [*self.item.contents, item]
        self.post("changed", CONSTANTS["CHANGED_INVENTORY"])

    def post(self, event, *arguments):
        if self.script:
            self.script.post(event, *arguments)

    def set_text(self, text, colour, alpha):
        if self.world.keep_logs and (text, colour) != (self.text, self.colour):
            self.text_history.append(ShownText(self.world.now, text, colour))
        self.text, self.colour, self.alpha = text, colour, alpha

    def say(self, text, channel):
        """Speak to the whole region as a script in this prim would, such as a forger's."""
        self.world.chat.region_say(self, channel, text)

    def reset(self):
        self.script.reset()

    def snapshot(self):
        look = ((self.text, self.colour, self.alpha), dict(self.params), dict(self.particles))
        return Snapshot(self.name, self.owner.key, *look, dict(self.linkset_data), self.script and self.script.save())

    def put_away(self):
        """Leave the world, and save everything to the item."""
        self.item.saved, self.item.frozen_script = self.snapshot(), self.script
        self.item.name = self.name
        if self.script:
            self.script.leave()
        self.exists = False
        del self.world.prims[self.key]
        return self.item
