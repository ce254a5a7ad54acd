"""Measure how soon `dictate --type` listens, on this X11 desktop and with its microphone.

    python -m tools.benchmarks.listening

The time runs from the key, or from starting `tangora toggle`, until the first 30 ms of sound have
been recorded. Keep quiet meanwhile, since what it hears is typed.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import click
from Xlib import XK, X
from Xlib.display import Display

from tools.common.tables import table

_TANGORA = Path(sys.executable).with_name("tangora")
_SECONDS_BETWEEN = 0.7


@click.command(help=__doc__)
@click.option("--times", "n_times", default=15, show_default=True)
def main(n_times: int) -> None:
    display = Display()

    def tap() -> None:
        for move in X.KeyPress, X.KeyRelease:
            display.xtest_fake_input(move, display.keysym_to_keycode(XK.XK_F9))
        display.sync()

    def toggle() -> None:
        subprocess.Popen([_TANGORA, "toggle"], stdout=subprocess.DEVNULL)

    def milliseconds(act: Callable[[], None], note: str) -> float:
        time.sleep(_SECONDS_BETWEEN)
        start = time.perf_counter()
        act()
        assert dictation.stderr
        if not any(line.startswith(note) for line in dictation.stderr):
            raise click.ClickException("`tangora dictate --type` has ended; try it by itself")
        return 1000 * (time.perf_counter() - start)

    rows = [["Started by", "Least, ms", "Median", "Most"]]
    with subprocess.Popen(
        [str(_TANGORA), "dictate", "--type"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as dictation:
        try:
            milliseconds(lambda: None, "Ready")
            for name, act in ("F9", tap), ("`tangora toggle`", toggle):
                waits = []
                for _ in range(n_times):
                    waits.append(milliseconds(act, "Listening"))
                    milliseconds(tap, "Not listening")
                rows.append([name, *(f"{pick(waits):.0f}" for pick in (min, median, max))])
        finally:
            dictation.terminate()
    click.echo(table(rows))


if __name__ == "__main__":
    main()
