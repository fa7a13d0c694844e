"""The start of a `retrobasic` process. What is set here would be rude in anyone else's."""

import atexit
import gc
import sys
import warnings


def launch() -> int:
    # CSS selectors are optional in beautifulsoup4, and two thirds of its time to import.
    sys.modules.setdefault("soupsieve", None)  # type: ignore[arg-type]
    warnings.filterwarnings("ignore", "The soupsieve package is not installed")

    # Importing makes many objects and no garbage. Not searching them saves a sixth of a start.
    gc.disable()
    from retrobasic import cli

    if len(sys.argv) > 1:
        cli.command_named(sys.argv[1])
    gc.freeze()
    gc.enable()
    atexit.register(gc.freeze)  # the search at exit is as pointless
    return cli.main()


if __name__ == "__main__":
    raise SystemExit(launch())
