import zipfile

import pytest

from tangora.text.documents import read_documents

USUAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
WANTED = "We will not pay."


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def around(middle):
    return f"<w:p>{run('We will ')}{middle}{run('pay.')}</w:p>"


def links(**targets):
    listed = (f'<Relationship Type="x/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(listed)}</Relationships>"


def read(path, parts, **options):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return read_documents(path, **options)[0]


def word(body, namespace=USUAL, note=""):
    return {
        "_rels/.rels": links(officeDocument="/word/document2.xml"),
        "word/document2.xml": f'<w:document xmlns:w="{namespace}" xmlns:mc="mc">'
        f"<w:body>{body}</w:body></w:document>",
        "word/_rels/document2.xml.rels": links(footnotes="notes.xml", comments="absent.xml"),
        "word/notes.xml": f'<w:footnotes xmlns:w="{namespace}">{note}</w:footnotes>',
    }


NOT = run("not ")
BODIES = {
    "inserted": around(
        f"<w:ins>{NOT}</w:ins><w:del><w:r><w:delText>gladly</w:delText></w:r></w:del>"
    ),
    "moved": around(f"<w:moveTo>{NOT}</w:moveTo><w:moveFrom>{NOT}</w:moveFrom>"),
    "control": around(f"<w:sdt><w:sdtContent>{NOT}</w:sdtContent></w:sdt>"),
    "prompt": around(f"{NOT}<w:sdt><w:sdtPr><w:showingPlcHdr/></w:sdtPr>{run('Click')}</w:sdt>"),
    "smart tag": around(f"<w:smartTag><w:hyperlink>{NOT}</w:hyperlink></w:smartTag>"),
    "field": around(f"<w:r><w:instrText>REF a</w:instrText></w:r><w:fldSimple>{NOT}</w:fldSimple>"),
    "hidden": around(run("x", "<w:vanish/>") + run("not ", '<w:vanish w:val="0"/>')),
    "joined": f'<w:p><w:pPr><w:rPr><w:del w:id="0"/></w:rPr></w:pPr>{run("We will no")}</w:p>'
    f"<w:p>{run('t pay.')}</w:p>",
    "table": f"<w:tbl><w:tr><w:tc>{around(NOT)}</w:tc></w:tr>"
    f"<w:tr><w:trPr><w:del/></w:trPr><w:tc>{around('')}</w:tc></w:tr></w:tbl>",
}


@pytest.mark.parametrize("namespace", [USUAL, STRICT])
@pytest.mark.parametrize("body", BODIES)
def test_word_gives_what_shows_once_changes_are_accepted(tmp_path, body, namespace):
    assert read(tmp_path / "a", word(BODIES[body], namespace)) == WANTED


def test_words_text_boxes_and_footnotes_come_once_and_apart(tmp_path):
    box = f"<w:txbxContent><w:p>{run('Box.')}</w:p></w:txbxContent>"
    twice = f"<w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>"
    parts = word(around(twice + NOT), note=f"<w:p>{run('Note.')}</w:p>")
    assert read(tmp_path / "a.docx", parts) == f"{WANTED}\n\nNote.\n\nBox."
    assert read(tmp_path / "a.docx", parts, aloud=True) == f"{WANTED}\n\nBox."


def test_opendocument(tmp_path):
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.text",
        "content.xml": '<o:document-content xmlns:o="o" xmlns:t="t"><o:body><o:text>'
        "<t:tracked-changes><t:p>gladly</t:p></t:tracked-changes><t:h>Terms</t:h>"
        "<t:list><t:p>We<t:s/>wi<t:span>ll</t:span><o:annotation><t:p>Why?</t:p></o:annotation> not"
        "<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>Note.</t:p></t:note-body>"
        "</t:note><t:tab/>pay.</t:p></t:list></o:text></o:body></o:document-content>",
    }
    assert read(tmp_path / "a", parts) == f"Terms\n\n{WANTED}\n\nNote."
    assert read(tmp_path / "a", parts, aloud=True) == f"Terms\n\n{WANTED}"
