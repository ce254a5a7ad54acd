"""The sets of DATA, and what each is made from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from corpora.prepare import dictation, homes
from corpora.prepare.sources import Source
from tangora.storage import clear_scratch, scratch_in


@dataclass(frozen=True)
class DataSet:
    """`build` is given an empty stand-in for DATA, and then the folder of each source.

    It writes `paths` there. They are moved into DATA only when all are whole.
    """

    paths: tuple[str, ...]
    build: Callable[..., None]
    sources: tuple[Source, ...]

    def is_in(self, data: Path) -> bool:
        return all((data / path).exists() for path in self.paths)

    def prepare(self, data: Path, copies: Mapping[str, Path]) -> None:
        downloads = data / "downloads"
        folders = [source.obtain(downloads, copies.get(source.name)) for source in self.sources]
        clear_scratch(downloads)
        with scratch_in(downloads) as draft:
            self.build(draft, *folders)
            for path in self.paths:
                if not (data / path).exists():
                    (data / path).parent.mkdir(parents=True, exist_ok=True)
                    (draft / path).rename(data / path)


SETS = {
    "dictation": DataSet(("dictation",), dictation.build, (homes.DAVID, homes.TREEBANK)),
}
