"""/api/v1: JSON for other programs. See docs/api.md."""

import importlib
import pkgutil

from perildice.web.api.calls import routes

__all__ = ["routes"]

for _module in pkgutil.iter_modules(__path__):  # each module adds its own routes
    importlib.import_module(f"{__name__}.{_module.name}")
