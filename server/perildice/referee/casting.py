"""Characters in matches: their sheets go in at the start, and the match's effects come back in the same commit."""

from typing import TYPE_CHECKING

from perildice.games.base import Json
from perildice.table.model import Began, Ended, Moved, Table

if TYPE_CHECKING:
    from perildice.referee.change import Change


def options_with_sheets(change: "Change", table: Table) -> Json:
    return table.options


def apply_to_sheets(change: "Change", table: Table, entry: Began | Moved | Ended) -> None:
    pass
