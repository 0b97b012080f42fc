"""Stores a match as it is played, and counts its result."""

from typing import TYPE_CHECKING

from perildice.store import matches, standings
from perildice.table.model import Began, Ended, Match, Moved, Table

if TYPE_CHECKING:
    from perildice.referee.change import Change


def store(change: "Change", table: Table, entry: Began | Moved | Ended) -> None:
    if isinstance(entry, Moved):
        matches.add_move(change.db, entry.match.id, entry.number, entry.entry, change.now)
    elif isinstance(entry, Began):
        _count_for_today(change, table, entry.match)
        matches.begin(change.db, table, entry.match, entry.draws, change.now)
    else:
        _count_result(change, table, entry.match)


def _count_for_today(change: "Change", table: Table, match: Match) -> None:
    midnight = change.now - change.now % 86_400
    standings.count_for_day(change.db, match.game, change.now)
    for player in match.state.players:
        if table.people[player].mark != "bot" and not matches.has_played(change.db, player, midnight):
            standings.count_for_day(change.db, "players", change.now)


def _count_result(change: "Change", table: Table, match: Match) -> None:
    ranked = not (match.corrected or match.practice or match.abandoned)
    matches.end(change.db, match, ranked, change.now)
    if not ranked:
        return
    boards = [standings.game_board(match.game, period, change.now) for period in standings.PERIODS]
    if table.venue:
        boards.append(standings.venue_board(table.code))
    for player in sorted(match.state.players):
        standings.add_result(change.db, boards, player, player in match.state.winners)
