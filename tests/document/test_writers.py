"""Each format is read back by a parser that had no part in writing it."""

import html
import json
import subprocess
import sys
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO
from xml.etree import ElementTree

import pytest
import srt
import textgrid
import webvtt

from tangora.document.letter import Letter, Piece
from tangora.document.writers import FORMATS, format_for, render
from tangora.errors import TangoraError
from tangora.transcript import Alternative, Word

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
SPOKEN = (
    "dear zoe comma new line um the fee is twenty five dollars period new paragraph we hope that "
    "you and all of your family will be able to come and stay with us for a week or two when "
    "the weather is warmer period"
)
MARKUP = '<b>R&D</b> --> "x"'


@pytest.fixture
def letter(formatter, say):
    words = say(SPOKEN)
    words[1] = replace(words[1], written="Zoë")
    words[7] = replace(words[7], confidence=0.4, alternatives=(Alternative("free", 0.3),))
    words[3:5] = [Word("new line", "<new-line>", words[3].start_seconds, words[4].end_seconds)]
    return formatter.format(words)


@pytest.fixture
def marked_up():
    words = (Word('r "and" d', "r&d", 3661.0, 3662.5, written=MARKUP),)
    return Letter(words, words, (Piece(MARKUP, words, space_before=""),))


def paragraphs(content):
    """Each paragraph's runs, as (text, whether it is highlighted)."""
    root = ElementTree.fromstring(zipfile.ZipFile(BytesIO(content)).read("word/document.xml"))
    return [
        [
            (
                "".join("\n" if part.tag == f"{W}br" else part.text or "" for part in run),
                run.find(f"{W}rPr/{W}highlight") is not None,
            )
            for run in paragraph.iter(f"{W}r")
        ]
        for paragraph in root.iter(f"{W}p")
    ]


def intervals(content, tmp_path):
    (tmp_path / "grid").write_bytes(content)
    (tier,) = textgrid.TextGrid.fromFile(tmp_path / "grid")
    return [(i.minTime, i.maxTime, i.mark) for i in tier if i.mark]


def test_text_is_the_letter_and_words_are_all_that_was_said(letter):
    assert render(letter, "text").decode().startswith("Dear Zoë,\nThe fee is $25.\n\nWe hope")
    assert render(letter, "words").decode() == SPOKEN + "\n"


def test_json_has_times_confidences_and_alternatives(letter):
    document = json.loads(render(letter, "json", "note"))
    assert (document["name"], document["text"]) == ("note", letter.text)
    assert document["words"][6] == {
        "word": "fee",
        "start": 5.75,
        "end": 6.25,
        "confidence": 0.4,
        "alternatives": [{"word": "free", "confidence": 0.3}],
    }
    (fee,) = [piece for piece in document["pieces"] if piece["text"] == "$25"]
    assert (fee["start"], fee["end"]) == (7.25, 9.25)


def test_docx_has_the_paragraphs_and_highlights_only_doubtful_words(letter):
    found = paragraphs(render(letter, "docx"))
    assert ["".join(text for text, _ in runs) for runs in found] == letter.text.split("\n\n")
    assert [text for runs in found for text, highlighted in runs if highlighted] == ["fee"]


def test_docx_is_dated_when_it_was_written(letter):
    before = datetime.now(UTC).replace(microsecond=0)
    core = ElementTree.fromstring(
        zipfile.ZipFile(BytesIO(render(letter, "docx"))).read("docProps/core.xml")
    )
    for name in ("created", "modified"):
        assert before <= datetime.fromisoformat(core.findtext(f"{{*}}{name}")) <= datetime.now(UTC)


def test_subtitles_hold_every_word_in_short_ordered_cues(letter):
    cues = list(srt.parse(render(letter, "srt").decode()))
    assert " ".join(cue.content for cue in cues).split() == letter.text.split()
    assert cues[1].content == "The fee is $25."
    times = [time.total_seconds() for cue in cues for time in (cue.start, cue.end)]
    assert times == sorted(times)
    assert times[2:4] == [5.0, 10.0]
    for cue in cues:
        assert (cue.end - cue.start).total_seconds() <= 7
        assert len(cue.content.splitlines()) <= 2
        assert max(map(len, cue.content.splitlines())) <= 42
    captions = webvtt.from_string(render(letter, "vtt").decode())
    assert [caption.text for caption in captions] == [cue.content for cue in cues]


def test_ctm_has_one_word_a_line(letter):
    rows = [line.split() for line in render(letter, "ctm", "my note").decode().splitlines()]
    assert [row[4] for row in rows] == SPOKEN.split()
    assert rows[7] == ["my_note", "1", "5.750", "0.500", "fee", "0.400"]


def test_textgrid_has_the_heard_words(letter, tmp_path):
    heard = [(word.start_seconds, word.end_seconds, word.spoken) for word in letter.words]
    assert intervals(render(letter, "textgrid"), tmp_path) == heard


def test_textgrid_takes_words_that_overlap_or_have_no_length(tmp_path):
    words = (Word("a", "a", 0, 0.51), Word("b", "b", 0.5, 1), Word("c", "c", 1, 1))
    found = intervals(render(Letter(words), "textgrid"), tmp_path)
    assert [mark for _, _, mark in found] == ["a", "b", "c"]


def test_a_users_text_stays_text(marked_up, tmp_path):
    (caption,) = webvtt.from_string(render(marked_up, "vtt").decode())
    assert (html.unescape(caption.text), caption.start) == (MARKUP, "01:01:01.000")
    (cue,) = srt.parse(render(marked_up, "srt").decode())
    assert "<b>" not in cue.content
    assert cue.content.replace("\u2060", "") == MARKUP
    assert paragraphs(render(marked_up, "docx", "bell\a"))[0][0][0] == MARKUP
    assert intervals(render(marked_up, "textgrid"), tmp_path)[0][2] == 'r "and" d'


def test_an_empty_letter_is_valid_in_every_format(formatter, tmp_path):
    files = {name: render(formatter.format([]), name) for name in FORMATS}
    assert files["text"] == files["words"] == files["ctm"] == files["srt"] == b""
    assert json.loads(files["json"])["words"] == []
    assert paragraphs(files["docx"]) == [[]]
    assert len(webvtt.from_string(files["vtt"].decode())) == 0
    assert intervals(files["textgrid"], tmp_path) == []


def test_the_extension_picks_the_format():
    names = ["a.txt", "a.DOCX", "a.b.textgrid"]
    assert [format_for(name) for name in names] == ["text", "docx", "textgrid"]
    with pytest.raises(TangoraError, match=r"a\.pdf: cannot tell the format.*\.docx"):
        format_for("a.pdf")
    with pytest.raises(TangoraError, match="no format is called 'pdf'"):
        render(Letter(), "pdf")


def test_heavy_libraries_load_only_with_their_format():
    program = (
        "import sys; from tangora.document.writers import Letter, render;"
        "render(Letter(), 'vtt'); render(Letter(), 'ctm');"
        "sys.exit(bool({'docx', 'praatio', 'numpy'} & sys.modules.keys()))"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
