"""Finds the table or the match that an address names. What is private is found only with its `key`."""

import hmac
import re

from flask import request

from perildice.errors import Malformed, NotFound
from perildice.store import Db, matches, tables
from perildice.store.matches import StoredMatch
from perildice.table.model import Table

_MATCH_ID = re.compile(r"[A-Z0-9]{1,12}-[0-9]{1,9}")


def has_key(link_key: str | None) -> bool:
    return link_key is None or hmac.compare_digest(request.args.get("key", "").encode(), link_key.encode())


def not_found(what: str) -> NotFound:
    """The same for what is private as for what does not exist."""
    return NotFound(f"There is no {what}. If it is private, ask one of its players for the whole link.")


def open_table(db: Db, code: str) -> Table | None:
    """None once it has closed or been pruned."""
    table = tables.load(db, code)
    if table and table.private and not has_key(table.link_key):
        raise not_found(f"table {code}")
    return table if table and not table.closed else None


def latest_match(db: Db, code: str) -> StoredMatch:
    match = matches.latest(db, code)
    if match is None or not has_key(match.link_key):
        raise not_found(f"table {code}")
    return match


def read_match_id(typed: str) -> str:
    if not _MATCH_ID.fullmatch(match_id := typed.strip().upper()):
        raise NotFound("A match is named by its table's code and its number there, like BKT7M-2.")
    return match_id


def match_named(db: Db, typed: str) -> StoredMatch:
    match_id = read_match_id(typed)
    match = matches.load(db, match_id)
    if match is None or not has_key(match.link_key):
        raise not_found(f"match {match_id}")
    return match


def number_in_query(name: str, default: int, lowest: int, highest: int) -> int:
    typed = request.args.get(name, "").strip()
    if not typed:
        return default
    if not re.fullmatch("[0-9]{1,10}", typed) or not lowest <= int(typed) <= highest:
        raise Malformed(f"In this address, {name} must be a number from {lowest} to {highest}.")
    return int(typed)
