"""The tool that loads a skill."""

from costa_bot.tools.tool import Tool

TOOLS: tuple[type[Tool], ...] = ()
