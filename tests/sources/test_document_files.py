"""PDF, Word, HTML, CSV and plain text."""

import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from exports import drafts, said, take
from papers import pdf, saved, scan

from lifelog_ingest import inbox
from lifelog_ingest.versions.documents import withdraw
from lifelog_maintenance.forgetting.operations import chosen, forget
from lifelog_maintenance.raw_in_use import raw_files_in_use


def paragraphs(home):
    return [text for _, _, text in said(home)][1:]


def test_a_pdf_is_read_by_page_and_follows_its_file(home, tmp_path):
    path = saved(tmp_path / "lease.pdf", pdf("Lease of the flat", "", "Rent is 900 a month"))
    assert take(home, path).new == 1
    assert said(home) == [
        ("2026-03-02 09:00", "", "[document] lease.pdf"),
        ("2026-03-02 09:00", "page 1", "Lease of the flat"),
        ("2026-03-02 09:00", "page 3", "Rent is 900 a month"),
    ]
    assert take(home, path).new == 0
    take(home, saved(path, pdf("Rent is 950 a month")))
    take(home, path.rename(tmp_path / "flat.pdf"))
    assert [(draft.kind, draft.title) for draft in drafts(home)] == [("document", "flat")]
    assert (paragraphs(home), home.raw.files()) == (["Rent is 950 a month"], [])


def test_scans_are_kept_and_told_apart_by_their_bytes(home, tmp_path):
    first, second = saved(tmp_path / "a.pdf", scan("one")), saved(tmp_path / "b.pdf", scan("two"))
    take(home, first)
    first.unlink()
    assert withdraw(home, first) == 1
    with zipfile.ZipFile(archive := tmp_path / "scans.zip", "w") as packed:
        packed.write(second, "b.pdf")
    take(home, archive)
    assert [draft.title for draft in drafts(home)] == ["b"]
    assert set(raw_files_in_use(home)) == set(home.raw.files())
    assert second.read_bytes() in [path.read_bytes() for path in home.raw.files()]


def test_the_inbox_loses_no_pdf(home, monkeypatch):
    monkeypatch.setattr(inbox, "QUIET_SECONDS", 0)
    content = pdf("Signed lease") + b"%\xe2\xe3\xcf\xd3\n"
    saved(home.inbox / "lease.pdf", content)
    inbox.drain(home)
    assert [path.read_bytes() for path in home.raw.files()] == [content]
    assert list(home.inbox.rglob("*.pdf")) == []


def test_word_gives_tables_insertions_and_headers(home, tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Acme Ltd"
    paragraph = document.add_paragraph("Rent is ")._p
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph.append(parse_xml(f"<w:del {namespace}><w:r><w:delText>900</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {namespace}><w:r><w:t>950</w:t></w:r></w:ins>"))
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ("Tiền cọc", "2 tháng"), strict=True):
        cell.text = text
    document.save(path := tmp_path / "lease.DOCX")
    assert take(home, path).format == "Word"
    assert paragraphs(home) == ["Rent is 950", "Tiền cọc | 2 tháng", "Acme Ltd"]


def test_html_gives_what_is_seen(home, tmp_path):
    page = "<title>Booking</title><style>p{}</style><p>Room <b>4</b>&amp;5<br>Huế<script>x()</script>"
    page += "<table><tr><td>In<td>3 May"
    take(home, tmp_path / "b.html", page)
    assert (drafts(home)[0].title, paragraphs(home)) == ("Booking", ["Room 4&5\nHuế", "In | 3 May"])


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ('Item,Cost\nRoof,"1,5"\nGate,2\n', "utf-8"),
        ("Item;Cost\r\n\r\nRoof;1,5\r\n;\r\nGate;2", "utf-8-sig"),
        ("sep=;\nItem;Cost\nRoof;1,5\nGate;2\n", "utf-8"),
        ("Item\tCost\t\nRoof\t1,5\t\nGate\t2\t\n", "utf-16"),
        ('Repairs,\n\nItem, Cost\nRoof, "1,5"\nGate, 2\n', "utf-8"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(home, tmp_path, table, encoding):
    take(home, saved(tmp_path / "costs.csv", table.encode(encoding)))
    assert [row for row in paragraphs(home) if row != "Repairs"] == ["Item: Roof; Cost: 1,5", "Item: Gate; Cost: 2"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("main.py", b"print('hello')", "not in a format"),
        ("requirements.txt", b"numpy", "not in a format"),
        ("run.txt", b"#!/bin/sh\nls", "not in a format"),
        ("result.txt", b'{"messages": [', "not in a format"),
        ("WhatsApp Chat with Lan.txt", b"garbled", "not in a format"),
        ("cut.pdf", pdf("text")[:60], "damaged or cut off"),
        ("cut.docx", b"PK\x03\x04 word/document", "damaged or cut off"),
        ("locked.docx", b"\xd0\xcf\x11\xe0\0\0", "password"),
        ("long.txt", b"word " * 400_001, "more than"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_document_is_named_and_not_stored(home, tmp_path, name, content, cause):
    assert cause in take(home, saved(tmp_path / name, content)).failure
    assert home.ledger.position() == 0


def test_forgetting_a_withdrawn_note_does_not_stop_other_withdrawals(home, tmp_path):
    for name in ("a.md", "b.md"):
        take(home, tmp_path / name, f"About {name}")
    episode = next(draft for draft in drafts(home) if draft.title == "a").episode().id
    withdraw(home, tmp_path / "a.md")
    take(home, tmp_path / "a.md")
    forget(chosen(home, episode=episode))
    assert (withdraw(home, tmp_path / "b.md"), said(home)) == (1, [])
