"""Writing `settings.env`, with the owner's other lines and comments kept."""

import re
from collections.abc import Mapping
from io import StringIO
from pathlib import Path

from dotenv.parser import parse_stream

from costa_bot.root import atomic
from costa_bot.root.text import appended
from costa_bot.settings import SETTINGS_FILE, stored_text


def store(home: Path, values: Mapping[str, str]) -> None:
    """Sets these values in the file. An empty one takes its line out."""
    lines = parse_stream(StringIO(stored_text(home)))
    text = "".join(line.original.string for line in lines if (line.key or "").upper() not in values)
    for name, value in values.items():
        if value:
            escaped = re.sub(r"[\\']", r"\\\g<0>", value)
            text = appended(text, f"{name}='{escaped}'")
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = (home / SETTINGS_FILE).resolve()
    if file.exists():
        file.chmod(0o600)
    atomic.replace(file, text.encode(), 0o600)
