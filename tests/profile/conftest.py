import zipfile
from pathlib import Path

import pytest

from tangora.profile.store import Profile


@pytest.fixture(scope="session")
def formats():
    return Path(__file__).parent / "formats-1"


@pytest.fixture
def zoe(home, formats):
    """A profile with one of everything, as the first release left it on the disk."""
    with zipfile.ZipFile(formats / "speaker.zip") as archive:
        archive.extractall(home / "speakers")
    return Profile.open("zoë")
