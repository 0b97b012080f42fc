"""The `perildice` command. See docs/commands.md."""

import importlib
import pkgutil

from perildice.cli.base import main

__all__ = ["main"]

for _module in pkgutil.iter_modules(__path__):  # each module adds its own commands
    importlib.import_module(f"{__name__}.{_module.name}")
