"""Install tangora into .venv, and transcribe the sample letter or run the tests.

It needs Python alone: nothing is compiled.
"""

import argparse
import platform
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = ROOT / ".venv" / ("Scripts" if sys.platform == "win32" else "bin")

# Where a package's newest release has no wheel for this machine, pip takes the last that has.
_WHEELS_ONLY = ["--only-binary", ":all:"]
# Readers that the tests check our files with. They have no wheels, but are plain Python.
_PLAIN_SOURCES = ["--no-binary", "srt,textgrid"]


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("tangora needs Python 3.11 or later")
    if (sys.platform, platform.machine()) == ("darwin", "x86_64") and sys.version_info >= (3, 14):
        sys.exit("On an Intel Mac, use Python 3.11 to 3.13: numba has no wheels for a later one")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--test", action="store_true", help="add the test tools, and run the tests")
    options = parser.parse_args()

    print("Installing into .venv ...", file=sys.stderr, flush=True)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(PROGRAMS.parent, with_pip=True, symlinks=sys.platform != "win32")
    # Python makes the bytecode of what it imports, and the rest would only fill the disk.
    install = ["-m", "pip", "install", "--quiet", "--no-compile", *_WHEELS_ONLY]
    if options.test:
        run("python", *install, *_PLAIN_SOURCES, "--editable", ".[test]")
        run("python", "-m", "pytest")
    else:
        run("python", *install, "--editable", ".[media,microphone,workstation]")
        run("tangora", "transcribe", "corpora/sample-letter.opus")


def run(program: str, *arguments: str) -> None:
    if status := subprocess.run([str(PROGRAMS / program), *arguments], cwd=ROOT).returncode:
        sys.exit(status)


if __name__ == "__main__":
    main()
