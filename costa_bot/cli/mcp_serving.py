"""`costa mcp`."""

import asyncio
import sys
from importlib.util import find_spec

from costa_bot.assistant.guest import Guest
from costa_bot.errors import CostaError
from costa_bot.root.folder import Root
from costa_bot.settings import Settings

_BY_HAND = "This waits for an MCP host. Register it with: claude mcp add costa -- costa mcp"


def serve_mcp(settings: Settings, *, one_on_ones: bool) -> int:
    # The SDK's earlier major release has no such package, and another interface.
    if not (find_spec("mcp") and find_spec("mcp_types")):
        raise CostaError("`costa mcp` needs an extra. Install COSTA as `costa-bot[mcp]`.")
    from costa_bot.mcp.server import serve

    Root.open(settings.costa_root)  # A wrong root is said now, and not at every call.
    if sys.stdin.isatty():
        print(_BY_HAND, file=sys.stderr)
    asyncio.run(serve(Guest(settings, one_on_ones=one_on_ones)))
    return 0
