from pathlib import Path

import pytest

from tangora.storage import read_text

LINES = read_text(Path(__file__).with_name("cases.txt")).splitlines()
CASES = dict(line.split(" | ") for line in LINES if line and not line.startswith("#"))


@pytest.mark.parametrize("spoken", CASES)
def test_spoken_words_are_written_as_people_write_them(formatter, say, spoken):
    assert formatter.format(say(spoken)).text == CASES[spoken].replace("\\n", "\n")
