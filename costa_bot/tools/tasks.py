"""The tool that changes one task's line."""

from costa_bot.tools.tool import Tool

TOOLS: tuple[type[Tool], ...] = ()
