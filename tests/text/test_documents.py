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
        ("a.docx", b"not a zip", "not a Word document"),
        ("a.pdf", b"%PDF", "save it as"),
        ("a.txt", b"a\0", "not text"),
        ("a.md", b"", "no text"),
        ("a.mbox", b"no messages", "no text"),
        ("a.mbox.gz", b"", "unpack it"),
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
