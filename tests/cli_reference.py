"""Writes docs/commands.md from the commands' own help: python -m tests.cli_reference."""

from pathlib import Path

import click

from perildice.cli import main

PATH = Path(__file__).parents[1] / "docs" / "commands.md"
INTRODUCTION = """# Commands

In a checkout, `python3 deploy/start.py COMMAND` runs any of these. A failure is one message on standard error and a
non-zero exit. `python -m tests.cli_reference` writes this page from `--help`.
"""


def reference():
    root, sections = click.Context(main, info_name="perildice", terminal_width=110), [INTRODUCTION]
    for name, command in sorted(main.commands.items()):
        text = command.get_help(click.Context(command, root, name))
        lines = [line for line in text.split("\n") if not line.lstrip().startswith("--help")]
        sections.append(f"## {name}\n\n```\n" + "\n".join(lines) + "\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PATH.write_text(reference(), "utf-8")
