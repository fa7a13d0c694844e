"""Every keyword, by topic. Importing a module here puts its keywords into the vocabulary."""

import importlib
import pkgutil

for _module in pkgutil.iter_modules(__path__):
    importlib.import_module(f"{__name__}.{_module.name}")
