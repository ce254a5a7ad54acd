import gzip
import lzma
import mailbox
from email.message import EmailMessage

import docx
import pytest

from tangora.errors import TangoraError
from tangora.text.documents import read_documents, read_sentences
from tangora.text.normalise import spoken_words

ATTRIBUTION = "On Mon, Jan 4, 2021 at 9:00 AM Bob <bob@example.com> wrote:"


def said(path):
    return [" ".join(spoken_words(text)) for text in read_documents([path])]


def message(body, **options):
    mail = EmailMessage()
    mail["Subject"] = "Not part of the text"
    mail.set_content(body, **options)
    return mail


def test_markdown_loses_its_markup_code_and_quotations(tmp_path):
    path = tmp_path / "note.md"
    path.write_text(
        "# Plan\nSee **the** [report](https://x.org).\n\n> theirs\n\n```\ncode\n```\n- a\n- b"
    )
    assert said(path) == ["plan see the report a b"]


def test_word_paragraphs_and_tables(tmp_path):
    document = docx.Document()
    document.add_paragraph("Dear ").add_run("Zoë,")
    document.add_table(1, 1).cell(0, 0).text = "Thank you."
    document.save(tmp_path / "letter.docx")
    assert list(read_sentences([tmp_path / "letter.docx"])) == [
        ["dear", "zoe", "<comma>", "<new-paragraph>"],
        ["thank", "you", "<period>"],
    ]


@pytest.mark.parametrize(
    ("body", "options"),
    [
        (f"Café at noon.\n\n{ATTRIBUTION}\n> theirs\n", {}),
        (f"{ATTRIBUTION}\n> theirs\n\nCafé\n\n> more\n\nat noon.\n-- \nAnn, Director\n", {}),
        ("Café at noon.\n\n-----Original Message-----\nFrom: Bob\nSent: Monday\n\ntheirs\n", {}),
        ("Café at noon.", {"charset": "iso-8859-1", "cte": "quoted-printable"}),
        ("<style>p {}</style>Café<br>at noon.<blockquote>theirs</blockquote>", {"subtype": "html"}),
    ],
)
def test_mail_keeps_only_what_its_sender_wrote(tmp_path, body, options):
    mail = message(body, **options)
    mail.add_attachment("attached", filename="notes.txt")
    (tmp_path / "reply.eml").write_bytes(mail.as_bytes())
    assert said(tmp_path / "reply.eml") == ["cafe at noon"]


def test_a_folder_gives_each_document_and_message(tmp_path):
    (tmp_path / "old").mkdir()
    box = mailbox.mbox(tmp_path / "old" / "sent.mbox")
    box.add(message("two"))
    box.add(message("three"))
    box.close()
    (tmp_path / "a.TXT").write_text("one", encoding="utf-8-sig")
    for ignored in ("photo.jpg", "~$open.docx", ".hidden.txt"):
        (tmp_path / ignored).write_bytes(b"\xff")
    assert said(tmp_path) == ["one", "two", "three"]


def test_a_folder_gives_its_compressed_texts_too(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"one"))
    (tmp_path / "b.MD.XZ").write_bytes(lzma.compress(b"[two](https://x.org)"))
    (tmp_path / "c.tar.gz").write_bytes(gzip.compress(b"not a text"))
    assert said(tmp_path) == ["one", "two"]


def test_tokenised_text_is_only_split(tmp_path):
    (tmp_path / "corpus").write_text("<s> N Mr. 3 <unk> </s>\n\nΩ\n", encoding="utf-8")
    assert list(read_sentences([tmp_path / "corpus"], tokenised=True)) == [
        ["N", "Mr.", "3", "<unk>"],
        ["Ω"],
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"not a zip", "not a Word"),
        ("a.pdf", b"%PDF", "save it as"),
        ("a.txt", b"a\0", "not text"),
        ("a.md", b"", "no text"),
        ("a.mbox", b"no messages", "no text"),
        ("a.txt", b"%PDF-1.7\n", "save it as"),
        ("a.txt.gz", gzip.compress(b"some text", mtime=0)[:-9], "cut off"),
        ("a.txt", b"By hand.\r\n\\data\\\r\nngram 1=4\r\n", "line 2: this is an ARPA"),
        ("a.gz", gzip.compress(b"\\data\\\nngram 1=4", mtime=0), "line 1: this is an ARPA"),
        ("a.eml", None, "no such file"),
    ],
)
def test_bad_files_are_named(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(TangoraError, match=f"{name}.*{cause}"):
        read_documents([tmp_path / name])


def test_what_a_folder_cannot_give_is_named_and_the_rest_is_read(tmp_path, caplog):
    files = {
        "a.docx": b"PK",
        "b.txt": b"one",
        "c.pdf": b"%PDF-",
        "d.py": b"x",
        "e": rb"{\rtf1 two}",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert said(tmp_path) == ["one", "two"]
    assert [name for name in files if str(tmp_path / name) in caplog.text] == [
        "a.docx",
        "c.pdf",
        "d.py",
    ]


def test_one_bad_file_does_not_stop_learning(run, tmp_path, caplog):
    (tmp_path / "bad.docx").write_bytes(b"PK")
    (tmp_path / "good.txt").write_text("The zorbulator was sent. We paid.")
    assert "bad.docx: damaged" in run("learn", tmp_path / "bad.docx", status=1).stderr
    run("learn", tmp_path / "bad.docx", tmp_path / "good.txt")
    assert "left out" in caplog.text
    assert "nothing new" in run("learn", tmp_path / "good.txt", status=1).stderr


@pytest.mark.parametrize(
    "content",
    [
        "<!DOCTYPE html><title>No</title><p>Café<div>at <del>one</del><b>no</b>on".encode("utf-16"),
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n<i>Café</i>\r\n\r\n"
        "2\r\n00:00:03,000 --> 00:00:04,000\r\nat\r\nnoon".encode("cp1252"),
        "WEBVTT\n\nNOTE no\n\nid\n00:01.000 --> 00:02.000 line:0\n<v Ann>Café at noon\n".encode(),
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}{\info{\author No}}Caf\'e9\cell "
        rb'{\field{\*\fldinst{HYPERLINK "http://x.org"}}{\fldrslt{at}}} {\deleted\revauthdel1 one}'
        rb"\v hidden\v0 {\revised no}on\par}",
        rb"{\rtf1 Caf\u233? at{\*\footnote noon \u-10179?\u-8704?}}",
        rb"{\rtf1 Caf\'e9 at{\shp{\*\shpinst\shpleft1{\sp{\sn shapeType}{\sv 202}}{\shptxt noon}}"
        rb"{\shprslt{\*\do{\dptxbxtext noon}}}}}",
    ],
    ids=["html", "srt", "vtt", "rtf", "rtf with a note", "rtf with a box"],
)
def test_markup_is_known_by_its_content(tmp_path, content):
    (tmp_path / "a.doc").write_bytes(content)
    assert said(tmp_path / "a.doc") == ["cafe at noon"]


def test_a_text_that_is_read_aloud_keeps_its_quotations(tmp_path):
    (tmp_path / "a.md").write_text("---\ntitle: No\n---\nHe said:\n\n> Never.")
    assert read_documents(tmp_path / "a.md", aloud=True) == ["He said:\n\nNever."]


@pytest.mark.parametrize(
    "heading",
    ["To: Bob\nFrom: Ann\nSubject: Lunch", "X-ray: normal.", "Re: Ann\nReceived: from Dr. Lee"],
)
def test_a_typed_memo_is_not_mail(tmp_path, heading):
    memo = f"{heading}\n\nFrom Monday, at 12:00.\n"
    (tmp_path / "memo.txt").write_text(memo)
    assert read_documents(tmp_path) == [memo]
