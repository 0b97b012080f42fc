"""LSL's typing rules, each with the Python that carries it out. `{0}` and `{1}` stand for the operands."""

from itertools import product

from .values import DEFAULTS

_NUMBERS = ("integer", "float")
_TEXTS = ("string", "key")
_PARTS = ("vector", "rotation")
_ITEMS = (*_NUMBERS, *_TEXTS, *_PARTS)

CONDITIONS = {
    **dict.fromkeys((*_NUMBERS, "string", "list"), "{0}"),
    "key": "key_is_true({0}, profile)",
    "vector": "{0} != ZERO_VECTOR",
    "rotation": "{0} != ZERO_ROTATION",
}

IMPLICIT_CASTS = {
    **{(name, name): "{0}" for name in DEFAULTS},
    ("integer", "float"): "round_float({0})",
    ("string", "key"): "Key({0})",
    ("key", "string"): "str({0})",
}

CASTS = {
    **IMPLICIT_CASTS,
    **{(name, "list"): "({0},)" for name in _ITEMS},
    **{(name, "string"): "parts_to_string({0}, profile.vector_decimals)" for name in _PARTS},
    ("integer", "string"): "str({0})",
    ("float", "string"): "float_to_string({0})",
    ("list", "string"): "''.join(map(item_to_string, {0}))",
    ("float", "integer"): "float_to_integer({0})",
    ("string", "integer"): "string_to_integer({0})",
    ("string", "float"): "string_to_float({0}, profile)",
    ("string", "vector"): "string_to_parts({0}, ZERO_VECTOR)",
    ("string", "rotation"): "string_to_parts({0}, ZERO_ROTATION)",
}

PREFIXES = {
    ("-", "integer"): "wrap(-{0})",
    ("-", "float"): "(-{0})",
    ("-", "vector"): "scale({0}, -1)",
    ("-", "rotation"): "scale({0}, -1)",
    ("!", "integer"): "(0 if {0} else 1)",
    ("~", "integer"): "(~{0})",
}


def _test(condition):
    return "integer", f"(1 if {condition} else 0)"


def _number_rules():
    for left, right in product(_NUMBERS, repeat=2):
        # Beside a float, an integer is first rounded to a float itself.
        a = "round_float({0})" if (left, right) == ("integer", "float") else "{0}"
        b = "round_float({1})" if (left, right) == ("float", "integer") else "{1}"
        for sign in ("==", "!=", "<", "<=", ">", ">="):
            yield (left, sign, right), _test(f"{a} {sign} {b}")
        if "float" in (left, right):
            yield (left, "/", right), ("float", f"round_float(divide_floats({a}, {b}))")
            for sign in "+-*":
                yield (left, sign, right), ("float", f"round_float({a} {sign} {b})")
    integer_code = {
        **{sign: f"wrap({{0}} {sign} {{1}})" for sign in "+-*"},
        **{sign: f"({{0}} {sign} {{1}})" for sign in "&|^"},
        "/": "divide({0}, {1})",
        "%": "remainder({0}, {1})",
        "<<": "wrap({0} << ({1} & 31))",
        ">>": "({0} >> ({1} & 31))",
        "&&": "(1 if ({0} != 0) & ({1} != 0) else 0)",
        "||": "(1 if {0} | {1} else 0)",
    }
    for sign, code in integer_code.items():
        yield ("integer", sign, "integer"), ("integer", code)


def _other_rules():
    for left, right in [*product(_TEXTS, repeat=2), *zip(_PARTS, _PARTS, strict=True)]:
        for sign in ("==", "!="):
            yield (left, sign, right), _test(f"{{0}} {sign} {{1}}")
    for name in _ITEMS:
        yield ("list", "+", name), ("list", "concatenate({0}, ({1},))")
        yield (name, "+", "list"), ("list", "concatenate(({0},), {1})")
    for name in _PARTS:
        yield (name, "+", name), (name, "add_parts({0}, {1}, 1)")
        yield (name, "-", name), (name, "add_parts({0}, {1}, -1)")
    for name in _NUMBERS:
        yield ("vector", "*", name), ("vector", "scale({0}, {1})")
        yield (name, "*", "vector"), ("vector", "scale({1}, {0})")
        yield ("vector", "/", name), ("vector", "scale({0}, divide_floats(1, {1}))")


# (left type, sign, right type) -> (result type, code). Turning by a rotation is left out: no script does it.
BINARY = {
    **dict(_number_rules()),
    **dict(_other_rules()),
    ("string", "+", "string"): ("string", "concatenate({0}, {1})"),
    ("list", "+", "list"): ("list", "concatenate({0}, {1})"),
    ("list", "==", "list"): _test("len({0}) == len({1})"),
    ("list", "!=", "list"): ("integer", "(len({0}) - len({1}))"),
    ("vector", "*", "vector"): ("float", "round_float(dot({0}, {1}))"),
}
