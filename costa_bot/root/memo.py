"""`Memo`: results that are kept for as long as the object they were worked out from."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Memo:
    """A copy made by `replace` starts with none."""

    _worked_out: dict[Hashable, Any] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._worked_out:
            self._worked_out[key] = compute()
        return cast(T, self._worked_out[key])
