"""The tool that proposes a short record."""

from costa_bot.tools.tool import Tool

TOOLS: tuple[type[Tool], ...] = ()
