"""What many drafts and a very long one cost the server and the page. It needs Chromium."""

import json
import os
import shutil
import threading
import time
import tracemalloc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from playwright.sync_api import Page, sync_playwright

import tangora
from tangora.audio.reading import SAMPLE_RATE, read_samples
from tangora.document.letter import Piece
from tangora.profile.draft_files import HEADING, JOURNAL
from tangora.profile.drafts import list_headings
from tools.common.tables import table

SAMPLE = Path(__file__).parents[2] / "corpora" / "sample-letter.opus"
# The last is two hours of fluent speech.
N_DRAFTS, SHORT_PIECES, LONG_PIECES = 1000, 500, 20_000
N_RUNS = 5
# The page's look at the server every two seconds would be counted with whatever it fell in.
NO_REFRESHING = "window.setInterval = () => 0"


def repeated(pieces: Sequence[Piece], seconds: float) -> Iterator[Piece]:
    for shift in count(0, seconds):
        for place, piece in enumerate(pieces):
            space = "\n\n" if shift and not place else piece.space_before
            words = tuple(word.later(shift) for word in piece.words)
            yield replace(piece, words=words, space_before=space)


def make_draft(speaker: str, n_pieces: int, *, is_old: bool = False) -> tangora.Draft:
    """The sample letter over and over. Only the first has its sound."""
    samples = read_samples(tangora.Recording(SAMPLE))
    with tangora.dictate_into(draft := tangora.Draft.new(speaker)) as writer:
        writer.push(samples)
    pieces = list(islice(repeated(draft.pieces.copy(), len(samples) / SAMPLE_RATE), n_pieces))
    if is_old:
        record = {"version": 1, "revision": 1, "pieces": [*map(asdict, pieces)], "last_words": []}
        (draft.folder / HEADING).write_text(json.dumps(record))
        (draft.folder / JOURNAL).unlink()
    else:
        with draft.editing():
            draft.editor.change(0, len(draft.pieces), pieces)
            draft.save()
    return draft


def copy(draft: tangora.Draft, number: int, *left_out: str) -> str:
    """One that the server has not read yet."""
    id = f"20260101-090000-{number:06x}"
    shutil.copytree(
        draft.folder, draft.folder.with_name(id), ignore=shutil.ignore_patterns(*left_out)
    )
    return id


class PageTimer:
    """CPU time of this process, which is the server, and of the page's own thread."""

    def __init__(self, page: Page) -> None:
        self.page, self._session = page, page.context.new_cdp_session(page)
        self._session.send("Performance.enable", {"timeDomain": "threadTicks"})
        self.times: dict[str, list[list[float]]] = {}

    def time(self, name: str, act: Callable[[], object], is_done: str) -> None:
        """`is_done` is an expression of the page's."""
        start = self._now()
        act()
        self.page.wait_for_function(f"() => {is_done}", polling=50)
        self.page.evaluate("() => new Promise(go => requestAnimationFrame(() => setTimeout(go)))")
        self.times.setdefault(name, []).append(list(np.subtract(self._now(), start)))

    def _now(self) -> tuple[float, float]:
        metrics = self._session.send("Performance.getMetrics")["metrics"]
        return time.process_time(), next(m["value"] for m in metrics if m["name"] == "TaskDuration")


def time_listing(watch: PageTimer, speaker: str, *, is_old: bool) -> None:
    draft, page = make_draft(speaker, SHORT_PIECES, is_old=is_old), watch.page
    for number in range(N_DRAFTS - 1):
        copy(draft, number, draft.sound.name)
    name = f"Listing {N_DRAFTS:,} drafts{' of format 1' if is_old else ''}"
    for _ in range(N_RUNS):
        page.select_option("#speaker", "")
        page.wait_for_function("() => !drafts.children.length")
        is_listed = "drafts.children.length && !older.hidden"
        watch.time(name, lambda: page.select_option("#speaker", speaker), is_listed)
    tracemalloc.start()
    list_headings(speaker)
    click.echo(f"{name} takes {tracemalloc.get_traced_memory()[1] / 1e6:.1f} MB.")
    tracemalloc.stop()


def time_editing(watch: PageTimer, speaker: str) -> None:
    draft, page = make_draft(speaker, LONG_PIECES), watch.page
    ids = [copy(draft, number) for number in range(N_RUNS)]
    page.select_option("#speaker", speaker)
    place = draft.editor.text.index("Wilson")

    def choose() -> None:
        page.evaluate(f"() => letter.setSelectionRange({place}, {place + len('Wilson')})")

    def correct() -> None:
        page.evaluate("() => { typed.value = 'Wylson'; correction.requestSubmit() }")

    def is_saved(opening: str) -> str:
        return f"saved.textContent === 'Saved' && letter.value.startsWith('{opening}')"

    for id in ids:
        opener = page.locator(f"[data-id='{id}']")
        is_open = f"document.querySelector('#drafts [aria-current]')?.dataset.id === '{id}'"
        watch.time("Opening the long draft", opener.click, f"{is_open} && {is_saved('Dear')}")
        page.keyboard.press("Control+Home")
        watch.time("Typing at its start", lambda: page.keyboard.press("X"), is_saved("X"))
        watch.time("Undoing", lambda: page.keyboard.press("Control+z"), is_saved("Dear"))
        watch.time("Choosing a word", choose, "!correction.hidden")
        watch.time("Correcting a name, and learning it", correct, is_saved("Dear Mr. Wylson"))
        watch.time(
            "Undoing that", lambda: page.keyboard.press("Control+z"), is_saved("Dear Mr. Wi")
        )


@click.command(help=__doc__)
def main() -> None:
    with TemporaryDirectory() as home, sync_playwright() as driver:
        os.environ["TANGORA_HOME"] = home
        for speaker in "new", "old", "long":
            tangora.ScriptReading(speaker).begin()
        station = tangora.Workstation(port=0)
        threading.Thread(target=station.run, daemon=True).start()
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(120_000)
        page.add_init_script(NO_REFRESHING)
        page.goto(station.page_url)
        watch = PageTimer(page)
        time_listing(watch, "new", is_old=False)
        time_listing(watch, "old", is_old=True)
        time_editing(watch, "long")
    rows = [
        [name, *(f"{1000 * each:.0f}" for each in np.median(times, axis=0))]
        for name, times in watch.times.items()
    ]
    click.echo(table([["What", "Server, ms", "Page, ms"], *rows]))


if __name__ == "__main__":
    main()
