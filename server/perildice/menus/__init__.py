"""What commands do. A button is a command, so a HUD, a die, a browser and typed chat all come through here."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):  # each module registers its own commands
    importlib.import_module(f"{__name__}.{_module.name}")
