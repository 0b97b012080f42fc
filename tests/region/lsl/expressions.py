"""Type-checks an LSL expression and writes it as a Python expression."""

import re
from typing import NamedTuple

from .constants import CONSTANTS
from .errors import CompileError
from .operators import BINARY, CASTS, CONDITIONS, IMPLICIT_CASTS, PREFIXES
from .scope import Function, Variable
from .values import DEFAULTS, TYPE_NAMES, Key, wrap

_ESCAPES = {"n": "\n", "t": "    "}


class Expression(NamedTuple):
    code: str
    type: str
    has_effects: bool = False


def constant(value):
    code = f"Key({value!r})" if type(value) is Key else f"({value!r})"
    return Expression(code, TYPE_NAMES[type(value)])


def _combine(template, type_name, *parts):
    code = template.format(*(part.code for part in parts))
    return Expression(code, type_name, any(part.has_effects for part in parts))


def _slots(count):
    return "".join(f"{{{index}}}, " for index in range(count))


class Expressions:
    """Has one method for each expression rule of the grammar."""

    def __init__(self, scope, profile):
        self.scope = scope
        self.profile = profile
        self.literals = set()
        self.operations = 0
        self.line = 0

    def fail(self, message):
        raise CompileError(self.line, message)

    def any(self, node):
        self.operations += 1
        self.line = node.meta.line
        return getattr(self, node.data)(*node.children)

    def of_type(self, node, type_name):
        return self._convert(self.any(node), type_name)

    def condition(self, node):
        value = self.any(node)
        return (CONDITIONS.get(value.type) or self.fail("a condition needs a value")).format(value.code)

    def _convert(self, value, type_name, casts=IMPLICIT_CASTS):
        template = casts.get((value.type, type_name)) or self.fail(f"type mismatch: {value.type} as {type_name}")
        return _combine(template, type_name, value)

    def _right_to_left(self, template, type_name, *parts):
        if not any(part.has_effects for part in parts):
            return _combine(template, type_name, *parts)
        self.operations += 1
        names = [f"operand_{self.operations}_{index}" for index in range(len(parts))]
        steps = [f"({name} := {part.code})" for name, part in zip(names, parts, strict=True)]
        return Expression(f"({', '.join(reversed(steps))}, {template.format(*names)})[-1]", type_name, True)

    def _operate(self, left, sign, right):
        rule = BINARY.get((left.type, sign, right.type))
        type_name, template = rule or self.fail(f"type mismatch: {left.type} {sign} {right.type}")
        return self._right_to_left(template, type_name, left, right)

    def _store(self, target, value):
        name, member = target.children
        variable = self.scope.find(name, Variable)
        code = self._convert(value, self.variable(name, member).type).code
        if member:
            code = f"({variable.code} := {variable.code}._replace({member}=single({code}))).{member}"
            return Expression(code, "float", True)
        return Expression(f"({variable.code} := {code})", variable.type, True)

    def number(self, token, sign=1):
        if token.type == "FLOAT":
            return constant(self.profile.round_float(sign * float(token.rstrip("fF"))))
        value = int(token, 16 if token[:2] in ("0x", "0X") else 10)
        return constant(wrap(sign * value) if value <= 0xFFFFFFFF else -1)

    def negative_number(self, number):
        return self.number(*number.children, sign=-1)

    def string(self, token):
        text = re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[1]), token[1:-1], flags=re.DOTALL)
        self.literals.add(text)
        return constant(text)

    def variable(self, name, member):
        if name in CONSTANTS and not member:
            return constant(CONSTANTS[name])
        variable = self.scope.find(name, Variable)
        if not member:
            return Expression(variable.code, variable.type)
        if member not in getattr(DEFAULTS[variable.type], "_fields", ()):
            self.fail(f"{name} has no member {member}")
        return Expression(f"{variable.code}.{member}", "float")

    def list_literal(self, expressions):
        items = [self.any(node) for node in expressions.children]
        if any(item.type in ("list", "void") for item in items):
            self.fail("a list can hold neither a list nor nothing")
        self.operations += len(items)
        build = self._right_to_left if self.profile.list_items_run_backwards else _combine
        return build(f"({_slots(len(items))})", "list", *items)

    def vector_literal(self, *nodes):
        type_name = "vector" if len(nodes) == 3 else "rotation"
        parts = [self.of_type(node, "float") for node in nodes]
        return _combine(f"{type_name.title()}({_slots(len(parts))})", type_name, *parts)

    def cast(self, type_node, node):
        return self._convert(self.any(node), str(type_node.children[0]), CASTS)

    def prefix(self, sign_node, node):
        sign, value = str(sign_node.children[0]), self.any(node)
        template = PREFIXES.get((sign, value.type)) or self.fail(f"type mismatch: {sign}{value.type}")
        return _combine(template, value.type, value)

    def binary(self, left, sign, right):
        return self._operate(self.any(left), str(sign), self.any(right))

    def assignment(self, target, sign_node, node):
        sign, value = sign_node.children[0][:-1], self.any(node)
        return self._store(target, self._operate(self.any(target), sign, value) if sign else value)

    def step_before(self, sign_node, target):
        value = self.any(target)
        if value.type not in ("integer", "float"):
            self.fail(f"type mismatch: {sign_node.children[0]}{value.type}")
        return self._store(target, self._operate(value, sign_node.children[0][0], constant(1)))

    def step_after(self, target, sign_node):
        before = self.any(target)
        return _combine("({0}, {1})[0]", before.type, before, self.step_before(sign_node, target))

    def call(self, name, expressions):
        function = self.scope.find(name, Function)
        nodes = expressions.children
        if len(nodes) != len(function.parameters):
            self.fail(f"{name} takes {len(function.parameters)} arguments, not {len(nodes)}")
        arguments = [self.of_type(node, wanted) for node, wanted in zip(nodes, function.parameters, strict=True)]
        template = f"{function.code}({_slots(len(arguments))})"
        if function.sleeps:
            template = f"(yield {template})" if name in self.scope.library else f"(yield from {template})"
        result = _combine(template, function.returns, *arguments)
        return result if function.pure else result._replace(has_effects=True)
