"""`export`: a copy of one entry, byte for byte, wherever the owner wants it."""

from pathlib import Path, PurePosixPath

from costa_bot.agents.loader import file_of, load_catalog
from costa_bot.engine.outcome import Outcome
from costa_bot.errors import CostaError
from costa_bot.root.folder import Root
from costa_bot.root.markdown import as_code, literal
from costa_bot.root.trust import is_trusted
from costa_bot.root.view import View
from costa_bot.settings import Settings


def export(settings: Settings, id: str, path: str) -> Outcome:
    """Copies an entry to a new file. Given a folder, it names the file after the entry."""
    root = Root.open(settings.costa_root)
    entry = load_catalog(View(root), is_trusted(settings.costa_home, root.path)).find(id)
    data, target = file_of(root, entry), Path(path).expanduser()
    try:
        if path.endswith("/") or target.is_dir():
            target /= entry.name + PurePosixPath(entry.id).suffix
        if target.exists():
            raise CostaError(f"{target} is there already. Remove it, or give another path.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as stream:
            stream.write(data)
    except OSError as error:
        raise CostaError(
            f"{target} cannot be written: {error.strerror}. Give another path."
        ) from None
    said = f"Exported {as_code(entry.id)} to {literal(str(target))}."
    return Outcome("", "done", said, data={"id": entry.id, "path": str(target)})
