import pytest

from tangora.errors import TangoraError
from tangora.lexicon.own import read_lexicon
from tangora.text.plain_words import plain_words

CLEAN = "Öl 2 l\nstraße S t r a s @\nstraße S t r a s\ne-mail i m e l\nz.b. t s e t b e\n"


def read(tmp_path, text):
    (tmp_path / "lexicon.txt").write_bytes(text.encode())
    return read_lexicon(tmp_path / "lexicon.txt")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", " \r\n\r\n").replace("Ö", "O\u0308"),
        "!SIL SIL\n<UNK> SPN\n[noise] NSN\n" + CLEAN.replace("Öl", "Öl 1.0") + "Öl 2 l",
        CLEAN.replace("straße ", "straße\t0.99\t0.1\t1.0\t1.0\t"),
        CLEAN.replace("straße ", "straße\t1\t0.14\t1\t1e-05\t").replace("mail ", "mail 1e-05 "),
        ";;; a remark\n" + CLEAN.replace("@\nstraße", "@ # another\nstraße(2)"),
    ],
)
def test_a_lexicon_as_toolkits_and_people_save_it(tmp_path, text):
    lexicon = read(tmp_path, text)
    assert "".join(lexicon.phones) == "SIL2@Sabeilmrst"
    assert list(lexicon) == ["öl", "straße", "e-mail", "z.b."]
    spelled = ["".join(lexicon.phones[phone] for phone in form) for form in lexicon["straße"]]
    assert (spelled, lexicon["öl"]) == (["Stras@", "Stras"], (bytes([1, 8]),))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "no words in this lexicon"),
        (CLEAN + "leer\n", "line 6: a word must be followed by 1 to 200 phones"),
        ("öl;2 l\nda;d a", "put a space or a tab after each word"),
        ('"öl"\t"2 l"', "no quotes around it"),
        ("new york\tn j u", "line 1: a word may not have a space"),
        ("a " + " ".join(map(str, range(70))), "70 different phones, and a model may have 69"),
    ],
)
def test_a_bad_lexicon_is_refused(tmp_path, text, message):
    with pytest.raises(TangoraError, match=message):
        read(tmp_path, text)


def test_a_text_is_split_as_its_lexicon_spells(tmp_path):
    words = read(tmp_path, CLEAN).words_of("„Öl-Straße“, z.B. – (E-Mail)!")
    assert words == ["öl", "straße", "z.b.", "e-mail"]


def test_plain_words_keep_what_their_scripts_need():
    assert plain_words("¿L’été? नमस्ते, 'Größe' 3") == ["l'été", "नमस्ते", "größe", "3"]


def test_a_listed_word_is_found_among_marks_and_after_an_elision(tmp_path):
    lexicon = read(tmp_path, CLEAN + "l' l\nhomme o m\n")
    assert lexicon.words_of("(z.B.) z.B., L’homme d'or") == ["z.b.", "z.b.", "l'", "homme", "d'or"]
