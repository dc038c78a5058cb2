"""Somebody's words as inline code, for what the owner may want to copy."""

import re


def inline_code(text: str) -> str:
    """No backtick in the text can end it. Unlike `literal`, it adds no backslash to be copied."""
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"`{text}`" if ticks == "`" else f"{ticks} {text} {ticks}"
