"""`View`: the part of the root that one model run may see."""

from collections.abc import Callable
from dataclasses import dataclass

from costa_bot.errors import CostaError
from costa_bot.root.folder import Root
from costa_bot.root.zones import is_denied

Reach = Callable[[str], bool]


def everywhere(path: str) -> bool:
    return True


@dataclass(frozen=True)
class View:
    """Everything bound for the model is read through here: prompt, tools and search."""

    root: Root
    reach: Reach = everywhere
    """Narrows a run further, as when a prep may read nobody else's 1-on-1s."""

    def shows(self, path: str) -> bool:
        real = self.root.resolve(path)
        return real is not None and self.reach(real) and not is_denied(self.root, real)

    def admit(self, path: str) -> str:
        """The real path, if it is shown. The refusal is the same whether or not the file exists."""
        real = self.root.resolve(path)
        if real is None or not self.shows(real):
            raise CostaError(f"{path} is off limits.")
        return real

    def read(self, path: str) -> str | None:
        """None for a file that is missing or not to be shown."""
        return self.root.read(path) if self.shows(path) else None
