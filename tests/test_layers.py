"""Imports point one way."""

import ast
from pathlib import Path

import perildice

ROOT = Path(perildice.__file__).parent
LAYERS = [
    {"errors"},
    {"text", "dice"},
    {"games", "roller"},
    {"record", "settings"},
    {"table", "odds", "forum_posts", "roll_record"},
    {"store"},
    {"kits", "screens"},
    {"referee", "backups", "logs"},
    {"menus"},
    {"wire"},
    {"web", "doctor"},
    {"worker"},
    {"server"},
    {"cli"},
    {"__init__", "__main__"},
]
RANK = {part: rank for rank, layer in enumerate(LAYERS) for part in layer}


def imports():
    for path in ROOT.rglob("*.py"):
        part = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((part, f"{node.module}.{alias.name}") for alias in node.names)


def test_no_part_imports_one_beside_or_above_it():
    inner = {(part, name.split(".")[1]) for part, name in imports() if name.startswith("perildice.")}
    assert {(part, used) for part, used in inner if used != part and RANK[used] >= RANK[part]} == set()


def test_rules_and_tables_know_no_framework_database_or_clock():
    outside = {"flask", "sqlite3", "sqlite_utils", "psycopg", "time", "datetime", "secrets"}
    assert {
        (part, name) for part, name in imports() if part in ("games", "table") and name.split(".")[0] in outside
    } == set()


def test_all_sql_is_in_the_store():
    for path in ROOT.rglob("*.py"):
        if "store" not in path.relative_to(ROOT).parts:
            assert not any(word in path.read_text("utf-8") for word in ("SELECT ", "INSERT INTO", "DELETE FROM")), path
