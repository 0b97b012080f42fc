"""Compiles a whole script."""

import traceback
from functools import cache, lru_cache

from lark import Lark, UnexpectedInput

from ..library import SIGNATURES
from . import errors, memory, values
from .constants import EVENTS
from .coverage import Coverage
from .errors import CompileError
from .expressions import Expressions
from .scope import GLOBAL_PREFIX, Function, Scope, Variable
from .statements import Statements, typed_names

SOURCE_LIMIT = 65536
_FILE_NAME = "<lsl>"
_SIMPLE_VALUES = {"number", "string", "variable", "list_literal", "vector_literal", "expressions", "unary_sign"}


@cache
def _parser():
    return Lark.open("grammar.lark", rel_to=__file__, parser="lalr", propagate_positions=True)


@lru_cache(maxsize=32)
def _parse(source):
    if len(source) > SOURCE_LIMIT:
        raise CompileError(1, f"{len(source):,} characters do not fit the editor's {SOURCE_LIMIT:,}")
    try:
        return _parser().parse(source)
    except UnexpectedInput as error:
        raise CompileError(error.line, f"syntax error\n{error.get_context(source)}") from None


def _is_simple(node):
    if node.data == "prefix":
        return node.children[0].children == ["-"] and node.children[1].data == "number"
    return node.data in _SIMPLE_VALUES and all(_is_simple(child) for child in node.children if hasattr(child, "data"))


def _functions(tree):
    """Yield (return type, name, parameters, body)."""
    for node in tree.children:
        if node.data == "function":
            yield str(node.children[0].children[0]), *node.children[1:]
        elif node.data == "procedure":
            yield "void", *node.children


def _states(tree):
    states = {}
    for node in tree.children:
        if node.data == "default_state":
            states["default"] = node.children
        elif node.data == "named_state":
            name, *handlers = node.children
            if states.setdefault(str(name), handlers) is not handlers:
                raise CompileError(name.line, f"the state {name} is already declared")
    return states


def _sleepers(functions):
    """Name the functions that can sleep. Only they become generators."""
    calls = {name: {call.children[0] for call in body.find_data("call")} for _, name, _, body in functions}
    found = {name for name, signature in SIGNATURES.items() if signature.sleeps}
    while more := {name for name, called in calls.items() if called & found} - found:
        found |= more
    return found


class Program:
    def __init__(self, source, profile):
        tree = _parse(source)
        self.profile = profile
        self.global_names = []
        self.handler_names = {}  # state -> event -> name in Python
        states = _states(tree)
        expressions = Expressions(Scope(SIGNATURES), profile)
        writer = Statements(expressions, states)
        for node in tree.find_data("global_variable"):
            self._write_global(writer, *node.children)
        self._write_functions(writer, list(_functions(tree)))
        for state, handlers in states.items():
            self._write_state(writer, state, handlers)
        self._code = compile("\n".join(writer.code), _FILE_NAME, "exec")
        self._source_lines = writer.source_lines
        self.code_size = memory.code_size(expressions.operations, expressions.literals)
        self.coverage = Coverage(source, writer.counted)

    def _write_global(self, writer, type_node, name, node):
        if node and not _is_simple(node):
            raise CompileError(name.line, "a global can only start with a plain value")
        variable = Variable(GLOBAL_PREFIX + name, str(type_node.children[0]))
        writer.emit(f"{variable.code} = {writer.initial_value(variable.type, node)}")
        self.global_names.append(writer.scope.declare(name, variable).code)

    def _write_functions(self, writer, functions):
        sleepers = _sleepers(functions)
        for returns, name, parameters, _ in functions:
            types = [type_name for type_name, _ in typed_names(parameters)]
            writer.scope.declare(name, Function(f"function_{name}", types, returns, name in sleepers))
        for returns, name, parameters, body in functions:
            writer.function(f"function_{name}", returns, parameters, body)

    def _write_state(self, writer, state, handlers):
        names = self.handler_names[state] = {}
        for event, parameters, body in (handler.children for handler in handlers):
            if event not in EVENTS:
                raise CompileError(event.line, f"unknown event {event}")
            if event in names:
                raise CompileError(event.line, f"{event} is handled twice")
            if [type_name for type_name, _ in typed_names(parameters)] != EVENTS[event]:
                raise CompileError(event.line, f"{event} takes ({', '.join(EVENTS[event])})")
            names[str(event)] = f"handler_{state}_{event}"
            writer.function(names[event], "void", parameters, body, is_handler=True)

    def instantiate(self, bindings):
        """Make the namespace of one running copy. `bindings` has the ll functions and `concatenate`."""
        namespace = {**vars(values), **vars(errors), **bindings}
        namespace.update(profile=self.profile, round_float=self.profile.round_float, reached=self.coverage.reached)
        exec(self._code, namespace)
        return namespace

    def line_of(self, error):
        lines = [
            line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == _FILE_NAME
        ]
        return self._source_lines[lines[-1] - 1] if lines else None


compile_script = lru_cache(maxsize=64)(Program)
