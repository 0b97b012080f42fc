"""Which statements have run, in any world of this process."""

from functools import cache


@cache
def _flags(statements):
    return bytearray(len(statements))


class Coverage:
    """Sources with the same statements on the same lines share their flags, so kits and profiles add up."""

    def __init__(self, source, statements):
        self.lines = [line for line, _kind in statements]
        self.reached = _flags(tuple(statements))
        self._text = source.split("\n")

    @property
    def fraction(self):
        return sum(self.reached) / len(self.reached)

    @property
    def missed(self):
        """The text of each line with a statement that never ran, by line number."""
        flags = zip(self.lines, self.reached, strict=True)
        return {line: self._text[line - 1].strip() for line, reached in flags if not reached}
