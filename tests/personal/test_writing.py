import io
import json
from dataclasses import replace

import docx
import pytest
from click.testing import CliRunner

import tangora
from tangora.cli import main
from tangora.recognition.preferences import Preferences

SIGNATURE = "Yours sincerely,\n\nDr A. Okafor\n\tGP partner"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TANGORA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("LC_ALL", "C")
    return tmp_path / "home"


def run(*arguments, input=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=input)


@pytest.mark.parametrize(
    ("system", "locale"),
    [("en_GB.UTF-8", "en-GB"), ("cy_GB", "en-GB"), ("en_US.UTF-8", "en-US"), ("C", "en-US")],
)
def test_the_locale_is_first_the_systems(monkeypatch, system, locale):
    monkeypatch.setenv("LC_ALL", system)
    assert tangora.get_locale() == locale


def test_a_locale_is_kept_and_can_be_overruled_once():
    assert run("locale", "en-GB").stdout == "en-GB\n"
    assert run("format", input="the color of mister lee's car").stdout == (
        "The colour of Mr Lee's car.\n"
    )
    assert run("format", "--locale", "en-US", input="the color").stdout == "The color.\n"
    assert tangora.get_locale() == "en-GB"
    with pytest.raises(tangora.TangoraError, match="no locale is called 'fr'"):
        tangora.set_locale("fr")


def test_a_users_own_spelling_wins_in_either_locale():
    tangora.add_word("cheque")
    tangora.add_word("color")
    said = "please check the color of the check period"
    for locale in "en-US", "en-GB":
        assert tangora.format_text(said, locale=locale).text == (
            "Please check the color of the cheque."
        )
        assert tangora.format_text("run a credit check", locale=locale).text.endswith(" check.")


def test_a_phrase_gives_its_text_until_it_is_removed(tmp_path):
    (tmp_path / "signature.txt").write_text(SIGNATURE + "\n", "utf-16", newline="\r\n")
    run("replacements", "add", "Insert my signature", "--file", tmp_path / "signature.txt")
    run("replacements", "add", "my firm", "<b>Lee & Period</b>")
    said = "i work at my firm period new paragraph insert my signature"
    assert run("format", input=said).stdout == f"I work at <b>Lee & Period</b>.\n\n{SIGNATURE}\n"
    assert "insert my signature\n    Yours sincerely," in run("replacements", "list").stdout
    assert run("replacements", "remove", "my firm").exit_code == 0
    assert tangora.list_replacements() == {"insert my signature": SIGNATURE}
    assert "not among the replacements" in run("replacements", "remove", "my firm").stderr


@pytest.mark.parametrize(
    ("phrase", "text", "cause"),
    [("...", "x", "1 to 12 words"), ("hello", " \n", "needs some text"), ("hi", "\x1b[2J", "x1b")],
)
def test_a_bad_replacement_is_refused(phrase, text, cause):
    with pytest.raises(tangora.TangoraError, match=cause):
        tangora.add_replacement(phrase, text)
    assert tangora.list_replacements() == {}


def test_format_1_opens_and_a_damaged_file_is_named(home):
    (home / "everyone").mkdir(parents=True)
    stored = {"version": 1, "locale": "en-GB", "replacements": {"my town": "Leeds"}}
    (home / "everyone" / "writing.json").write_text(json.dumps(stored))
    assert tangora.format_text("my town is gray").text == "Leeds is grey."
    (home / "everyone" / "writing.json").write_text(json.dumps(stored | {"replacements": [1]}))
    assert "writing.json: damaged" in run("format", input="hello").stderr


def test_doubt_is_told_apart_from_the_letter():
    result = run("format", input="Our rate is three fifty an hour.")
    assert result.stdout == "Our rate is three fifty an hour.\n"
    assert "$3.50" in result.stderr


def test_a_british_document_is_a4_with_real_lists():
    said = (
        "we need colon bullet point milk new line bullet point eggs new paragraph "
        "number one pay new line number two leave new paragraph and then colon new line "
        "numbered item rest"
    )
    letter = tangora.format_text(said, locale="en-GB")
    document = docx.Document(io.BytesIO(tangora.render(letter, "docx")))
    assert round(document.sections[0].page_width.mm) == 210
    assert [(p.style.name, p.text.rstrip(".")) for p in document.paragraphs] == [
        ("Normal", "We need:"),
        ("List Bullet", "Milk"),
        ("List Bullet", "Eggs"),
        ("List Number", "Pay"),
        ("List Number", "Leave"),
        ("Normal", "And then:"),
        ("List Number", "Rest"),
    ]
    pay, leave, rest = (document.paragraphs[n]._p.pPr.numPr.numId.val for n in (3, 4, 6))
    assert pay == leave != rest


def test_an_unknown_typed_word_is_a_name_unless_it_ends_like_a_common_one():
    tangora.add_word("quonkowski")
    said = "ask doctor zbarkowski about the frobnoscopy and the quonkowski"
    assert tangora.format_text(said).text == (
        "Ask Dr. Zbarkowski about the frobnoscopy and the quonkowski."
    )


def test_each_call_formats_by_what_has_been_learned_since(tmp_path, monkeypatch):
    learned = tmp_path / "learned.safetensors"
    preferences = replace(Preferences.of(None), language_model=learned)
    monkeypatch.setattr(Preferences, "of", lambda *_: preferences)
    for known, expected in [([], "We saw Zorblax."), (["zorblax"], "We saw zorblax.")]:
        tangora.train_language_model([["we", "saw", *known]]).save(learned)
        assert str(tangora.format_text("we saw zorblax period")).strip() == expected
