"""Writing to the calendars' state folder, which `serve` and shell verbs share."""

from pathlib import Path

from costa_bot.root import atomic


def write_private(file: Path, data: bytes) -> None:
    from filelock import FileLock  # Reading a cached calendar should not pay for the import.

    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(file.with_name("lock"), mode=0o600):
        atomic.replace(file, data, mode=0o600)
