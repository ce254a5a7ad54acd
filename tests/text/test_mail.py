import gzip
import mailbox
from email.message import EmailMessage

import pytest

from tangora.text.documents import read_documents

BODIES = ["The zorbulator came.\n\nFrom now on we pay by card.", "Café at noon."]
HEADERS = b"From: ann@example.org\nMIME-Version: 1.0\n"


def messages():
    for body in BODIES:
        mail = EmailMessage()
        mail["From"], mail["Subject"] = "ann@example.org", "No"
        mail.set_content(body)
        mail.add_alternative(f"<p>{body}</p>", subtype="html")
        mail.add_attachment(bytes(range(256)) * 50, "application", "pdf", filename="a.pdf")
        yield mail


def as_mbox(path):
    path.parent.mkdir(exist_ok=True)
    box = mailbox.mbox(path)
    for mail in messages():
        box.add(mail)
    box.close()
    return path.read_bytes()


def thunderbird(folder):
    deleted = b"From - Mon Jan 04 10:00:00 2027\nX-Mozilla-Status: 0009\n\nGone.\n\n"
    (folder / "Sent").write_bytes((deleted + as_mbox(folder / "Sent")).replace(b"\n", b"\r\n"))
    (folder / "Sent.msf").write_text("// index")


def apple_export(folder):
    as_mbox(folder / "Sent.mbox/mbox")
    (folder / "Sent.mbox/table_of_contents").write_bytes(bytes(9))


def outlook_for_mac(folder):
    (folder / "a").write_bytes(as_mbox(folder / "a").replace(b"\n", b"\r"))


def apple_store(folder):
    for number, mail in enumerate(map(bytes, messages())):
        (folder / f"{number}.emlx").write_bytes(b"%-10d\n%s<plist>no</plist>" % (len(mail), mail))


def maildir(folder):
    box = mailbox.Maildir(folder / "Maildir").add_folder("Sent")
    for mail in messages():
        box.add(mail)


def packed_and_unescaped(folder):
    (folder / "a").write_bytes(gzip.compress(as_mbox(folder / "a").replace(b">From", b"From")))


@pytest.mark.parametrize(
    "save", [thunderbird, apple_export, outlook_for_mac, apple_store, maildir, packed_and_unescaped]
)
def test_mail_however_it_is_kept(tmp_path, caplog, save):
    save(tmp_path)
    assert sorted(text.strip() for text in read_documents(tmp_path)) == sorted(BODIES)
    assert not caplog.text


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        (
            b"text/plain; format=flowed; delsp=yes",
            "It’s a zorbu \nlator,  \nAnn.\n> No \n> no".encode(),
        ),
        (b"text/plain; Format=Flowed", "It’s a \n zorbulator, Ann.\n-- \nNo".encode()),
        (b"text/plain; charset=iso-8859-1", b"It\x92s a zorbulator, Ann."),
        (b"text/plain; charset=x-unheard-of", "It’s a zorbulator, Ann.".encode()),
        (b"text/plain; charset=macintosh", "It’s a zorbulator, Ann.".encode("mac_roman")),
        (
            b"text/plain",
            "-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\nIt’s a zorbulator, Ann.\n"
            "-----BEGIN PGP SIGNATURE-----\n\niQEz\n-----END PGP SIGNATURE-----\n".encode(),
        ),
        (b"text/plain", "It’s a zorbulator, Ann.\n\nBegin forwarded message:\n\nNo".encode()),
        (
            b"text/html",
            b"It&rsquo;s<div>a zorbulator,</div><div class='gmail_quote gmail_quote_container'>"
            b"<div>On Mon, Jan 4, 2021 at 9:00 AM Bob &lt;b@example.com&gt; wrote:<br></div>"
            b"<blockquote>No</blockquote><div>Ann.</div></div><div class=gmail_signature>No</div>",
        ),
        (
            b"text/html",
            b"<p>It&rsquo;s a zorbulator, Ann.</p><hr><div id=divRplyFwdMsg><b>From:</b> Bob<br>"
            b"<b>Sent:</b> Monday<br><b>To:</b> Ann<br><b>Subject:</b> No</div><div>No</div>",
        ),
        (
            b"multipart/mixed; boundary=b",
            "--b\n\nIt’s a\n--b\nContent-Type: image/png\n\nNo\n--b\n\nzorbulator, Ann.\n"
            "--b\nContent-Type: message/rfc822\n\nFrom: b@example.org\n\nNo\n--b--\n".encode(),
        ),
    ],
)
def test_a_message_however_it_was_sent(tmp_path, kind, body):
    (tmp_path / "a.txt").write_bytes(HEADERS + b"Content-Type: " + kind + b"\n\n" + body)
    (text,) = read_documents(tmp_path / "a.txt")
    assert " ".join(text.split()) == "It’s a zorbulator, Ann."


@pytest.mark.parametrize(
    "prose", ["On Monday the tenant wrote:", "From: the start we agreed.\nTo: be honest, no."]
)
def test_prose_that_looks_like_a_reply_is_kept(tmp_path, prose):
    body = f"Dear Bob,\n\n{prose}\n\nI doubt it."
    quoted = "Sent from my iPhone\n\nOn 4 Jan 2027, at 10:00, Bob wrote:\n\nNo"
    (tmp_path / "a").write_bytes(HEADERS + f"\n{body}\n\n{quoted}".encode())
    assert read_documents(tmp_path)[0].split() == body.split()


def test_a_postmark_may_have_its_date_in_figures(tmp_path):
    (tmp_path / "a").write_bytes((b"From a@b.org 2027-01-04 10:00\n" + HEADERS + b"\nYes\n\n") * 2)
    assert read_documents(tmp_path) == ["Yes", "Yes"]
