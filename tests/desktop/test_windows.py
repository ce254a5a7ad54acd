"""Under Wine, with the Python for Windows that TANGORA_TEST_WINDOWS_PYTHON names.

That needs pynput and lazy-loader, which are plain Python.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize("layout", ["fr"])
def test_text_is_typed_and_mended_and_the_user_is_seen(x11, tmp_path):
    if not (python := os.environ.get("TANGORA_TEST_WINDOWS_PYTHON")):
        pytest.skip("set TANGORA_TEST_WINDOWS_PYTHON to a python.exe, and install Wine")
    script = Path(__file__).with_name("windows_box.py")
    settings = {"WINEPREFIX": str(tmp_path / "wine"), "PYTHONPATH": str(script.parents[2])}
    settings["WINEDLLOVERRIDES"] = "mscoree,mshtml="  # or Wine offers to download them
    ran = subprocess.run(
        ["wine", python, script], env=os.environ | settings, input=b"", capture_output=True
    )
    assert ran.returncode == 0, ran.stderr.decode(errors="replace")
    assert json.loads(ran.stdout) == {
        "text": "Dear Zoë,\n\nIt costs £40 in Łódź. 🙂",
        "global key": [True, False],
        "disturbed by those": False,
        "disturbed by a key": True,
        "control is seen": True,
    }
