"""Install tangora into .venv and transcribe the sample letter. Needs nothing but Python."""

import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tangora needs Python 3.11 or later")
    print("Installing into .venv ...", file=sys.stderr, flush=True)
    venv.create(PROGRAMS.parent, with_pip=True, symlinks=sys.platform != "win32")
    for command in (
        [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "--editable", ".[dev]"],
        [PROGRAMS / "tangora", "transcribe", "corpora/sample-letter.opus"],
    ):
        if status := subprocess.run(list(map(str, command)), cwd=ROOT).returncode:
            sys.exit(status)


if __name__ == "__main__":
    main()
