"""One line of the benchmark's table."""

from dataclasses import dataclass

HEADING = "| | COSTA | Target | Against |\n|---|--:|--:|---|"


@dataclass(frozen=True)
class Row:
    what: str
    costa: float
    target: float | None
    unit: str
    against: str = ""
    """What the same run measured for the target to be made from."""

    @property
    def is_missed(self) -> bool:
        return self.target is not None and self.costa > self.target

    def __str__(self) -> str:
        target = "" if self.target is None else self._said(self.target)
        target += " **missed**" if self.is_missed else ""
        return f"| {self.what} | {self._said(self.costa)} | {target} | {self.against} |"

    def _said(self, number: float) -> str:
        return f"{number:,.{1 if number < 20 else 0}f} {self.unit}"
