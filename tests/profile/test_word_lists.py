import gzip
import lzma

import pytest

from tangora.errors import TangoraError
from tangora.profile.words import read_vocabulary, read_words

CLEAN = "hello\tHH EH1 L OW1\tHH AH1 L OW1\ncafé\tK AE1 F EY1\nVitamin B\nuh oh\n"
SPACED = "hello  HH EH1 L OW1\nhello(2)  HH AH1 L OW1\ncafé K AE1 F EY1\nVitamin B\nuh oh\n"
FORMS = {
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n\r\n"),
    "spreadsheet": CLEAN.replace("\n", "\t\t\n") + "\t\t\n",
    "no-break spaces": SPACED.replace(" ", "\xa0"),
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "CMUdict": ";;; a comment\n" + SPACED.replace("EY1", "EY1 # foreign french"),
    "no stress": SPACED.replace("1", ""),
    "small phones": SPACED.replace("K AE1 F EY1", "k ae f ey"),
    "a tab after the word": SPACED.replace("  ", "\t"),
    "tabs throughout": SPACED.replace("K AE1 F EY1", "K\tAE1\tF\tEY1").replace("é ", "é\t"),
    "Kaldi": "!SIL SIL\n<unk>\tspn\n" + SPACED.replace("(2)", ""),
}


def read(tmp_path, content, name="list.txt"):
    (tmp_path / name).write_bytes(content)
    return "".join(f"{word}\n" for word in read_words(tmp_path / name))


@pytest.mark.parametrize("form", FORMS)
def test_a_list_as_people_save_it(tmp_path, form):
    assert read(tmp_path, FORMS[form].encode()) == CLEAN


NAMES = "Zoë\nSmith, John\nAcme, Inc.\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", '# mine\n- Zoë\n•\t"Smith, John"\n12) Acme, Inc. # a client\n'.encode("utf-16")),
        ("a.txt", '1 Zoë\n2 "Smith, John"\n3 Acme, Inc.'.encode()),
        ("a.txt", '1.Zoë\n2: "Smith, John"\n-Acme, Inc.'.encode()),
        ("a.txt", 'a. Zoë\nb. "Smith, John"\nc. Acme, Inc.'.encode()),
        ("a.txt", 'i. Zoë\nii. "Smith, John"\niii. Acme, Inc.'.encode()),
        ("a.csv", 'Client name\nZoë\n"Smith, John"\n"Acme, Inc."'.encode()),
        ("a.csv", 'Name,\r\nZoë,\r\n"Smith, John",\r\n"Acme, Inc.",\r\n,\r\n'.encode("cp1252")),
        ("a.rtf", rb"{\rtf1 Zo\'eb\par \'93Smith, John\'94\par Acme, Inc.}"),
    ],
)
def test_markers_headings_and_quotes_are_not_words(tmp_path, name, content):
    assert read(tmp_path, content, name) == NAMES


def test_a_table_of_words_and_phones(tmp_path):
    assert read(tmp_path, b"Word;Phones\nZed;Z EH1 D;Z IY1\n") == "Zed\tZ EH1 D\tZ IY1\n"


def test_phrases_of_short_words_are_not_phones(tmp_path):
    phrases = "give it a go\nJ R R Tolkien\nVitamins B D K\nstate of the art\nRoom #4\n"
    phrases += "e. coli\n401(k)\n3.5G\n"
    assert read(tmp_path, phrases.encode()) == phrases


def test_a_quote_may_be_part_of_a_word(tmp_path):
    assert read(tmp_path, b'"quote K W OW1 T\n12" vinyl') == '"quote\tK W OW1 T\n12" vinyl\n'


def test_a_packed_list(tmp_path):
    assert read(tmp_path, gzip.compress(CLEAN.encode()), "a.dict.gz") == CLEAN
    assert read(tmp_path, lzma.compress(CLEAN.encode()), "a.XZ") == CLEAN


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"hello HH EH1 LL OW1", "'LL' is not a phone"),
        (b"hello\t0.99\tHH EH L OW", "'0.99' is not a phone"),
        (b"hello\tSIL", "a pronunciation has 1 to"),
        (b"caf\0", "not text"),
        (b"glomber G L AA M B AXR", "'AXR' is not a phone"),
        (b"BUTTER B AX T AXR", "'AX' is not a phone"),
        (b"hello HH_B AH_I L_I OW_E", "'HH_B' is not a phone"),
        ("hello həˈloʊ".encode(), "'.*' is not a phone"),
        (b"Siobhan,Lakeside Dental", "'Siobhan,Lakeside Dental' may be several"),
        (b"McKinsey; Okafor", "'McKinsey; Okafor' may be several"),
        (b'"Lakeside\nDental"', "'\"Lakeside' opens a quote"),
        (b'Zed,"Z EH1\nD"', "'Zed,\"Z EH1' opens a quote"),
        (b"Okafor - a client", "'Okafor - a client' may be several"),
        (b"Okafor (oh-KAH-for)", "'Okafor .* may be several"),
        (b"Okafor    Siobhan", "'Okafor +Siobhan' may be several"),
        (b"Clients:", "'Clients:' looks like a heading"),
        (b"---", "'---' is not a word"),
        pytest.param(b"a " * 6000, "longer than 10,000", id="long"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(TangoraError, match=f"list.txt, line 3: {cause}"):
        read(tmp_path, b"fine\r\n\r\n" + line)


def test_a_word_with_no_phones_is_refused_by_name(run, tmp_path):
    (tmp_path / "list.txt").write_text("fine\n<unk>\nQ3\n李\n")
    with pytest.raises(TangoraError, match=r"list\.txt: cannot tell how '李' is said"):
        read_vocabulary(tmp_path / "list.txt")
    error = run("words", "import", tmp_path / "list.txt", status=1).stderr
    assert "list.txt: cannot tell how '李' is said" in error
