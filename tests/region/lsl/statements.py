"""Writes the body of an LSL function as lines of Python."""

from contextlib import contextmanager

from .errors import CompileError
from .expressions import constant
from .scope import GLOBAL_PREFIX
from .values import DEFAULTS

_NOT_COUNTED = ("block", "empty", "label")


def typed_names(parameters):
    return [(str(node.children[0].children[0]), node.children[1]) for node in parameters.children]


def _always_returns(node):
    if node is None:
        return False
    if node.data == "block":
        return bool(node.children) and _always_returns(node.children[-1])
    if node.data == "if_else":
        return all(_always_returns(branch) for branch in node.children[1:])
    return node.data == "return_value"


class Statements:
    """Has one method for each statement rule of the grammar."""

    def __init__(self, expressions, states):
        self.expressions = expressions
        self.scope = expressions.scope
        self.states = states
        self.code = []
        self.source_lines = []  # For each line of Python, the LSL line that it came from.
        self.counted = []  # The line and kind of each statement, in the order of the `reached` flags.
        self.depth = 0

    def emit(self, code):
        self.code.append(" " * self.depth + code)
        self.source_lines.append(self.expressions.line)

    @contextmanager
    def _under(self, heading):
        self.emit(heading)
        self.depth += 1
        yield
        self.emit("pass")
        self.depth -= 1

    def _count_step(self):
        self.emit("if (steps_left := steps_left - 1) < 0: raise Halt('Too many steps in one event')")

    def function(self, code_name, returns, parameters, body, is_handler=False):
        self.returns, self.is_handler = returns, is_handler
        self.labels_seen, self.labels_in_reach = set(), []
        self.expressions.line = body.meta.line
        if returns != "void" and not _always_returns(body):
            raise CompileError(body.meta.end_line, "not all code paths return a value")
        shared = [meaning.code for meaning in self.scope.names.values() if meaning.code.startswith(GLOBAL_PREFIX)]
        with self.scope.nested():
            names = [self.scope.declare_local(name, type_name).code for type_name, name in typed_names(parameters)]
            first_local = len(self.scope.locals)
            with self._under(f"def {code_name}({', '.join(names)}):"):
                self.emit(f"global {', '.join(['steps_left', *shared])}")
                self._count_step()
                preamble = len(self.code) - 2
                self._any(body)
        if self.labels_seen:  # A jump may pass over a declaration.
            for local in self.scope.locals[first_local:]:
                self.code[preamble] += f"; {local.code} = {constant(DEFAULTS[local.type]).code}"

    def _any(self, node):
        if node.data not in _NOT_COUNTED:
            self.expressions.line = node.meta.line
            self.expressions.operations += 1
            self.emit(f"reached[{len(self.counted)}] = 1")
            self.counted.append((node.meta.line, str(node.data)))
        getattr(self, node.data)(*node.children)

    def _branch(self, node):
        if node.data in ("declaration", "label"):
            raise CompileError(node.meta.line, f"a {node.data} needs braces around it here")
        self._any(node)

    def block(self, *nodes):
        labels = [node.children[0] for node in nodes if node.data == "label"]
        with self.scope.nested():
            if labels:
                self._labelled_block(nodes, labels)
            else:
                for node in nodes:
                    self._any(node)

    def _labelled_block(self, nodes, labels):
        """Cut the block into parts at its labels. A jump runs it again from the part that it names."""
        for label in labels:
            if label in self.labels_seen:
                raise CompileError(label.line, f"the label {label} is used twice in one function")
            self.labels_seen.add(label)
        parts = [[]]
        for node in nodes:
            if node.data == "label":
                parts.append([])
            else:
                parts[-1].append(node)
        start = f"start_{labels[0]}"
        self.labels_in_reach.append(labels)
        self.emit(f"{start} = 0")
        with self._under("while True:"):
            self._count_step()
            with self._under("try:"):
                for index, part in enumerate(parts):
                    with self._under(f"if {start} <= {index}:"):
                        for node in part:
                            self._any(node)
                self.emit("break")
            with self._under("except Jump as jump:"):
                starts = {str(label): index for index, label in enumerate(labels, 1)}
                self.emit(f"if not ({start} := {starts}.get(jump.args[0])): raise")
        self.labels_in_reach.pop()

    def jump(self, label):
        if not any(label in labels for labels in self.labels_in_reach):
            raise CompileError(label.line, f"unknown label {label}")
        self.emit(f"raise Jump('{label}')")

    def empty(self):
        pass

    def initial_value(self, type_name, node):
        return (self.expressions.of_type(node, type_name) if node else constant(DEFAULTS[type_name])).code

    def declaration(self, type_node, name, node):
        type_name = str(type_node.children[0])
        value = self.initial_value(type_name, node)
        self.emit(f"{self.scope.declare_local(name, type_name).code} = {value}")

    def evaluation(self, *nodes):
        for node in nodes:
            self.emit(self.expressions.any(node).code)

    def if_else(self, condition, then, otherwise):
        with self._under(f"if {self.expressions.condition(condition)}:"):
            self._branch(then)
        if otherwise:
            with self._under("else:"):
                self._branch(otherwise)

    def while_loop(self, condition, body, afterwards=()):
        with self._under(f"while {self.expressions.condition(condition)}:"):
            self._count_step()
            self._branch(body)
            self.evaluation(*afterwards)

    def for_loop(self, first, condition, afterwards, body):
        self.evaluation(*first.children)
        self.while_loop(condition, body, afterwards.children)

    def do_loop(self, body, condition):
        with self._under("while True:"):
            self._count_step()
            self._branch(body)
            self.emit(f"if not ({self.expressions.condition(condition)}): break")

    def return_value(self, node):
        if (node is None) != (self.returns == "void"):
            self.expressions.fail(f"this function returns {self.returns}")
        self.emit(f"return {self.expressions.of_type(node, self.returns).code}" if node else "return")

    def state_change(self, name_node):
        name = name_node.children[0]
        if not self.is_handler:
            self.expressions.fail("a global function cannot change state")
        if name not in self.states:
            self.expressions.fail(f"unknown state {name}")
        self.emit(f"raise StateChange('{name}')")
