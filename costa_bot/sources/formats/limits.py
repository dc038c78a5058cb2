"""How far a compressed file may grow."""

from costa_bot.errors import CostaError

MAX_UNPACKED_BYTES = 200 * 1024 * 1024


def check_unpacked(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise CostaError(f"{name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Split it.")
