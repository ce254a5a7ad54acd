import random

import pytest

from corpora.prepared import as_tokens, said_variously
from corpora.reserved import Reserved
from corpora.wider_text import mailboxes, split_sentences

ORDINARY = set("please send the report to me by mark will you call on it is at i e g".split())
NAMES = {"Mark", "Will"}


def test_a_short_form_does_not_end_a_sentence_and_scraps_are_dropped():
    paragraph = "Dr. Lee met J. Smith. It cost $5.50! Then x_1 = {2}. A heading"
    assert [*split_sentences(paragraph)] == ["Dr. Lee met J. Smith.", "It cost $5.50!"]


@pytest.mark.parametrize(
    ("sentence", "is_kept"),
    [
        ("Please send the report by Friday.", True),
        ("Will you call me at 4?", True),
        ("Please send the report to Mark.", False),
        ("Please send it to jeff.", False),
        ("Mark will send it.", False),
        ("Please call me on 713-555-0199.", False),
        ("Please send it to me@it.is.", False),
    ],
)
def test_only_mail_about_nobody_is_read(tmp_path, sentence, is_kept):
    (folder := tmp_path / "someone" / "inbox").mkdir(parents=True)
    (folder / "1").write_text(f"Subject: Please call me.\n\n> {sentence}\n")
    assert [*mailboxes(tmp_path, "inbox", ORDINARY, NAMES)] == ([sentence] if is_kept else [])


def test_a_reserved_sentence_is_known_through_marks_and_small_edits():
    reserved = Reserved(["Well, I do see it. We shall meet at the old mill on the first of May."])
    assert "well I do see it <exclamation-point>".split() in reserved
    assert reserved.is_echoed_in("Ann <comma> well i do see it".split())
    assert reserved.is_echoed_in("so we shall meet at the old mill on tuesday".split())
    assert not reserved.is_echoed_in("we shall meet at the new mill".split())


def test_figures_are_said_in_both_countries_ways():
    line = "on twenty five December we paid one hundred six"
    said = {said_variously(line, random.Random(seed)) for seed in range(60)}
    assert "on the twenty fifth of December we paid a hundred and six" in said
    assert "on twenty fifth December we paid one hundred six" in said


def test_counted_text_has_one_spelling():
    assert [*as_tokens(["The Colour of five km"])] == ["the color of five kilometers".split()]
