"""Knowing the files of LinkedIn's data export, loose or in its archive."""

from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZipFile

from costa_bot.errors import CostaError
from costa_bot.formats import table
from costa_bot.formats.limits import check_archive, check_size
from costa_bot.root.text import fold, legible, lines_of

_COLUMNS = (
    {"first name", "last name", "connected on"},
    {"first name", "last name", "headline", "industry"},
    {"company name", "title", "started on", "finished on"},
    {"school name", "degree name"},
    {"name", "authority", "license number"},
    {"conversation id", "sender profile url"},
    {"inviterprofileurl"},
    {"skill name", "endorsement date"},
    {"first name", "last name", "job title", "text", "creation date"},
)


def is_export(name: str, text: str) -> bool:
    """`text` is the table as `table.text_of` gives it."""
    rows = [set(map(str.strip, fold(line).split("|"))) for line in lines_of(text[:5_000])[:20]]
    return (
        "linkedin" in fold(name)
        or (fold(name) == "skills.csv" and rows[:1] == [{"name"}])
        or any(columns <= row for row in rows for columns in _COLUMNS)
    )


def unpack(data: bytes, name: str) -> list[tuple[str, bytes]]:
    """The tables in the archive, each with its bare name."""
    tables = []
    try:
        with ZipFile(BytesIO(data)) as archive:
            check_archive(archive, name)
            for member in archive.infolist():
                bare = PurePosixPath(member.filename).name
                if bare.casefold().endswith(".csv") and not bare.startswith("."):
                    check_size(member.file_size, f"{bare} in {name}")
                    tables.append((bare, archive.read(member)))
    except CostaError:
        raise
    except Exception:  # A damaged file raises nearly any type.
        raise CostaError(f"{name} is damaged, or is not a zip. Download it again.") from None
    heads = (table.text_of(legible(each)[:5_000].encode(), bare) for bare, each in tables)
    if not any(is_export(name, head) for head in heads):
        raise CostaError(f"{name} is not a LinkedIn export. Unpack it, and add the files in it.")
    return tables
