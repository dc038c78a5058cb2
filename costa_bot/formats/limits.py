"""How large a file may be, and how far a compressed one may grow."""

from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from costa_bot.errors import CostaError
from costa_bot.root.folder import MAX_FILE_BYTES

MAX_UNPACKED_BYTES = 200 * 1024 * 1024


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise CostaError(f"{name} is over {MAX_FILE_BYTES >> 20} MB. Split it.")


def check_unpacked(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise CostaError(f"{name} unpacks to over {MAX_UNPACKED_BYTES >> 20} MB. Split it.")


def check_archive(archive: ZipFile, name: str) -> None:
    members = archive.infolist()
    check_unpacked(sum(member.file_size for member in members), name)
    if any(member.flag_bits & 1 for member in members):
        raise CostaError(f"{name} is encrypted. Save a copy without a password.")
    # `testzip` inflates in small steps, so it finds an understated size at little cost.
    if {m.compress_type for m in members} - {ZIP_STORED, ZIP_DEFLATED} or archive.testzip():
        raise BadZipFile
