"""LSL's values and arithmetic. All are immutable: a list is a plain tuple."""

import re
import struct
from typing import NamedTuple

from .errors import Halt


class Key(str):
    __slots__ = ()


class Vector(NamedTuple):
    x: float
    y: float
    z: float


class Rotation(NamedTuple):
    x: float
    y: float
    z: float
    s: float


NULL_KEY = Key("00000000-0000-0000-0000-000000000000")
ZERO_VECTOR = Vector(0.0, 0.0, 0.0)
ZERO_ROTATION = Rotation(0.0, 0.0, 0.0, 1.0)
TYPE_NAMES = {
    int: "integer",
    float: "float",
    str: "string",
    Key: "key",
    Vector: "vector",
    Rotation: "rotation",
    tuple: "list",
}
DEFAULTS = {
    "integer": 0,
    "float": 0.0,
    "string": "",
    "key": Key(""),
    "vector": ZERO_VECTOR,
    "rotation": ZERO_ROTATION,
    "list": (),
}

_SINGLE = struct.Struct("f")
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_INTEGER = re.compile(r"0[xX]([0-9a-fA-F]+)|\s*([+-]?[0-9]+)")
_FLOAT = re.compile(r"\s*[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")


def wrap(number):
    return (number + 0x80000000 & 0xFFFFFFFF) - 0x80000000


def single(number):
    return _SINGLE.unpack(_SINGLE.pack(number))[0]


def is_uuid(text):
    return _UUID.fullmatch(text) is not None


def _nonzero(divisor):
    if not divisor:
        raise Halt("Math Error")
    return divisor


def divide(left, right):
    quotient = abs(left) // abs(_nonzero(right))
    return wrap(quotient if (left < 0) == (right < 0) else -quotient)


def remainder(left, right):
    return left - divide(left, right) * right if left != -0x80000000 or right != -1 else 0


def divide_floats(left, right):
    return left / _nonzero(right)


def add_parts(left, right, sign):
    return type(left)(*(single(a + sign * b) for a, b in zip(left, right, strict=True)))


def scale(parts, factor):
    return type(parts)(*(single(part * factor) for part in parts))


def dot(left, right):
    return sum(a * b for a, b in zip(left, right, strict=True))


def string_to_integer(text):
    found = _INTEGER.match(text)
    if not found:
        return 0
    number = int(found[1], 16) if found[1] else int(found[2])
    return wrap(number) if abs(number) <= 0xFFFFFFFF else -1


def float_to_integer(number):
    return int(number) if abs(number) < 0x80000000 else -0x80000000


def string_to_float(text, profile):
    found = _FLOAT.match(text) if profile.reads_float_prefix else _FLOAT.fullmatch(text.rstrip())
    return profile.round_float(float(found[0])) if found else 0.0


def string_to_parts(text, default):
    """Read a vector or a rotation, whichever `default` is."""
    parts = [_FLOAT.match(part) for part in text[1:].split(",")[: len(default)]]
    if not text.startswith("<") or len(parts) < len(default) or not all(parts):
        return default
    return type(default)(*(single(float(part[0])) for part in parts))


def float_to_string(number, decimals=6):
    # Mono keeps seven significant digits.
    return f"{float(f'{number:.7g}'):.{decimals}f}"


def parts_to_string(parts, decimals=6):
    return "<" + ", ".join(float_to_string(part, decimals) for part in parts) + ">"


def item_to_string(item):
    if isinstance(item, tuple):
        return parts_to_string(item)
    return float_to_string(item) if type(item) is float else str(item)


def key_is_true(key, profile):
    return key not in ("", NULL_KEY) and (is_uuid(key) or profile.malformed_key_is_true)
