import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def data():
    """The public corpora, which are not part of the repository."""
    folder = Path(os.environ.get("TANGORA_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the corpora are absent: set TANGORA_DATA to their folder")
    return folder


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the profiles of whoever runs it."""
    monkeypatch.setenv("TANGORA_HOME", str(tmp_path / "home"))
    return tmp_path / "home"
