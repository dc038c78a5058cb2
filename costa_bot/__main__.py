"""Where the `costa` command starts."""

import gc
import sys


def start() -> int:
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
