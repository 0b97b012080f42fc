"""The names that a piece of LSL can see, and what they are called in Python."""

from collections import ChainMap
from contextlib import contextmanager
from typing import NamedTuple

from .constants import CONSTANTS, EVENTS
from .errors import CompileError
from .values import DEFAULTS

GLOBAL_PREFIX = "global_"
LOCAL_PREFIX = "local_"
_KEYWORDS = {"if", "else", "for", "do", "while", "jump", "return", "state", "default", "print", "event", "quaternion"}
_RESERVED = {*_KEYWORDS, *DEFAULTS, *CONSTANTS, *EVENTS}


class Variable(NamedTuple):
    code: str
    type: str


class Function(NamedTuple):
    code: str
    parameters: list[str]
    returns: str
    sleeps: bool
    pure: bool = False


class Scope:
    def __init__(self, library):
        self.names = ChainMap(dict(library))
        self.library = library
        self.locals = []

    @contextmanager
    def nested(self):
        self.names = self.names.new_child()
        yield
        self.names = self.names.parents

    def declare(self, name, meaning):
        if name in _RESERVED or name in self.library:
            raise CompileError(name.line, f"{name} is a reserved name")
        if name in self.names.maps[0]:
            raise CompileError(name.line, f"{name} is already declared in this scope")
        self.names[str(name)] = meaning
        return meaning

    def declare_local(self, name, type_name):
        self.locals.append(Variable(f"{LOCAL_PREFIX}{len(self.locals)}_{name}", type_name))
        return self.declare(name, self.locals[-1])

    def find(self, name, kind):
        meaning = self.names.get(name)
        if not isinstance(meaning, kind):
            wanted = "function" if kind is Function else "variable or constant"
            raise CompileError(name.line, f"unknown {wanted} {name}")
        return meaning
