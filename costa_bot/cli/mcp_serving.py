"""`costa mcp`."""

from costa_bot.errors import UsageError
from costa_bot.settings import Settings


def serve_mcp(settings: Settings, *, one_on_ones: bool) -> int:
    raise UsageError("The MCP server is not built yet.")
