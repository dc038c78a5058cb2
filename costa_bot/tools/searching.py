"""The tool that searches the archive."""

from costa_bot.tools.tool import Tool

TOOLS: tuple[type[Tool], ...] = ()
