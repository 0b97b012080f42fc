"""Reading a sheet's fields as people type them: `atk 3, max hp: 5` or `brawn 3, skills Arms 2, Riding 1`."""

import re

from perildice.errors import Malformed
from perildice.games.base import Json
from perildice.text import cut

_NUMBER = r"[+\-−]?\s*d?[0-9]{1,4}"
_FIELD = re.compile(
    r"\s*(atk|eva|max[ _]?hp|hp|vision|hearing|belief|brawn|presence)[\s:=]*"
    rf"({_NUMBER})(?:\s*/\s*([0-9]{{1,4}}))?(?!\d)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(skills?|gear)\b[\s:=]*", re.IGNORECASE)
_LINE = re.compile(r"(.+?)[\s:=]*([+\-−]?\s*(?<![0-9])[0-9]{1,4})")


def _number(typed: str) -> int:
    return int(re.sub(r"[\sdD]", "", typed).replace("−", "-"))


def _items(typed: str) -> list[str]:
    return [item for item in map(str.strip, re.split("[,;，、]", typed)) if item]


def read_lines(typed: str) -> dict[str, int | None]:
    """Names, each with its number. A 0 becomes None, which takes the line off."""
    lines: dict[str, int | None] = {}
    for item in _items(typed):
        found = _LINE.fullmatch(item)
        if found is None or not re.search(r"[^\s+\-−]", found[1]):
            raise Malformed(f'Cannot read "{cut(item, 30)}". Give a name and then a number, like: Arms 2, Mud -1')
        lines[found[1]] = _number(found[2]) or None
    return lines


def read_fields(typed: str) -> Json:
    fields: Json = {}
    heading = None
    for item in _items(typed):
        while found := _FIELD.match(item):
            name = found[1].lower()
            fields["max_hp" if name.startswith("max") else name] = _number(found[2])
            if name == "hp" and found[3]:
                fields["max_hp"] = int(found[3])
            item = item[found.end() :].strip()
        if found := _HEADING.match(item):
            heading, item = "gear" if found[1].lower() == "gear" else "skills", item[found.end() :]
        if item and heading is None:
            examples = "atk 3, eva 2, max hp 5; or: brawn 3, skills Arms 2, Riding 1, gear Sword 1"
            raise Malformed(f'Cannot read "{cut(item, 30)}". Write it like: {examples}')
        if item:
            fields[str(heading)] = fields.get(str(heading), {}) | read_lines(item)
    return fields


def read_new_sheet(typed: str) -> Json:
    """A name, then any fields after a comma."""
    name, *rest = re.split("[,;，、]", typed, maxsplit=1)
    fields = read_fields("".join(rest))
    lines = {name: value for name, value in fields.items() if isinstance(value, dict)}
    return {"name": name, **fields, **{name: {k: n for k, n in each.items() if n} for name, each in lines.items()}}
