"""Where the `costa` command starts."""

import gc
import os
import sys


def start() -> int:
    # Pydantic would search every installed package for plug-ins, which get to see all it reads.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    # Importing makes no garbage, and looking for some takes a seventh of the start-up.
    gc.disable()
    try:
        from costa_bot.cli.main import main
    except KeyboardInterrupt:
        return 130
    gc.freeze()
    gc.enable()
    return main()


if __name__ == "__main__":
    sys.exit(start())
