"""How long work reports its progress, without knowing who is watching."""

from collections.abc import Iterable
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Progress(Protocol):
    """Wraps the items of a long loop. `tqdm.tqdm` is one."""

    def __call__(
        self, items: Iterable[Item], desc: str, total: int | None, /
    ) -> Iterable[Item]: ...


def silent(items: Iterable[Item], desc: str, total: int | None, /) -> Iterable[Item]:
    """Show nothing."""
    return items
