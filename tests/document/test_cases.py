from pathlib import Path

import pytest

from tangora.storage import read_text


def cases(name):
    lines = read_text(Path(__file__).with_name(name)).splitlines()
    rows = (line.replace("\\n", "\n").replace("\\t", "\t").split(" | ") for line in lines)
    return [pytest.param(*row, id=row[0]) for row in rows if row[0][:1] not in "#"]


@pytest.mark.parametrize(("spoken", "written"), cases("cases.txt"))
def test_spoken_words_are_written_as_americans_write_them(formatter, say, spoken, written):
    assert formatter.format(say(spoken)).text == written


@pytest.mark.parametrize(("spoken", "written"), cases("british.txt"))
def test_spoken_words_are_written_as_britons_write_them(british, say, spoken, written):
    assert british.format(say(spoken)).text == written


@pytest.mark.parametrize(("spoken", "readings"), cases("close-calls.txt"))
def test_a_close_call_is_marked_and_every_reading_is_offered(formatter, say, spoken, readings):
    [piece] = [piece for piece in formatter.format(say(spoken)).pieces if piece.is_doubtful]
    assert set(readings.split(" / ")) <= {piece.text, *piece.alternatives}
