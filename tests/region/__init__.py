"""A simulated grid that runs real LSL scripts in virtual time, as Second Life or OpenSimulator would.

world = World(SECOND_LIFE)
world.host("dice.example", WsgiBackend(app))
ann = world.avatar("Ann Smith")
ann.touch(ann.wear(Item("HUD", source)))
world.run_until(lambda: ann.dialog)
ann.click("Roll")
world.run(2)
assert world.faults == []
"""

from .avatar import Avatar
from .backends import HttpBackend, Request, Response, WsgiBackend
from .lsl.errors import CompileError
from .lsl.program import compile_script
from .objects import Item, Prim
from .profiles import OPENSIM, PROFILES, SECOND_LIFE
from .world import World

__all__ = [
    "OPENSIM",
    "PROFILES",
    "SECOND_LIFE",
    "Avatar",
    "CompileError",
    "HttpBackend",
    "Item",
    "Prim",
    "Request",
    "Response",
    "World",
    "WsgiBackend",
    "compile_script",
    "coverage_of",
]


def coverage_of(source):
    """The statements of this source that have run so far, in any world of this process."""
    return compile_script(source, SECOND_LIFE).coverage
