"""`python -m costa_bot.search ROOT STATE`: brings the index up to date, and ends."""

import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from costa_bot.errors import CostaError
from costa_bot.root.folder import Root
from costa_bot.root.view import View
from costa_bot.search.index import SearchIndex

if __name__ == "__main__":
    os.nice(10)
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    root, state = map(Path, sys.argv[1:])
    # The next search meets the same fault, and can tell the owner.
    with suppress(CostaError):
        SearchIndex(state).refresh(View(Root.open(root)), should_stop=stopping.is_set)
