"""Mail, documents and contacts, from their files to answers, and then forgotten."""

import shutil
from datetime import date

import pytest
from exports import take
from needs import needs
from papers import mail, mbox, saved, scan
from samples import message, post
from traces import holders

from lifelog_ingest.importers import Options
from lifelog_maintenance.export import export
from lifelog_maintenance.export_import import import_export
from lifelog_maintenance.forgetting.operations import chosen, forget
from lifelog_recall.search import search
from lifelog_recall.summary import summary
from lifelog_resources.home import Home

CARDS = """BEGIN:VCARD
VERSION:3.0
FN:Lan Quokka
TEL:0901234567
TEL:028 3822 0000
EMAIL:lan@example.vn
BDAY:1990-03-05
REV:2026-03-02T01:00:00Z
END:VCARD
"""


@pytest.mark.slow
def test_they_are_searched_journalled_joined_and_forgotten(home, lifelog, tmp_path, materialize):
    needs(shutil.which("tesseract"), "Tesseract is not installed")
    promise = "I will send you the signed contract tomorrow."
    forwarded = "FYI\n\n-----Original Message-----\nFrom: x@example.com\n\nI will pay the invoice tomorrow."
    mails = [
        mail(1, f"{promise}\n-- \nWombat Roofs", files=[("receipt.pdf", scan("cover sheet", "zanzibar receipt"))]),
        mail(2, f"Thanks!\n\n> {promise}", "Bảo <bao@example.vn>", answers=[1], To="lan@example.vn"),
        mail(3, forwarded, "Bảo <bao@example.vn>", Subject="Fwd: Invoice", To="minh@example.vn"),
        mail(4, "I will send you a coupon tomorrow.", "Shop <noreply@example.com>", Subject="Sale"),
    ]

    def bring():
        take(home, saved(tmp_path / "mail.mbox", mbox(*mails)), me=("bao@example.vn",))
        take(home, tmp_path / "contacts.vcf", CARDS)

    bring()
    take(home, tmp_path / "2026-03-02 terms.txt", "I will repaint the walls tomorrow.")
    post(home, message("m", "2026-03-02T10:00", "On my way", "+84 90 123 45 67"))
    materialize(home)

    found = search(home, "zanzibar receipt", kinds=["document"]).passages[0]
    assert ("page 2", "zanzibar receipt") in [(turn.speaker, turn.text) for turn in found.turns]
    journal = summary(home, date(2026, 3, 2)).text
    assert all(part in journal for part in ("2 mail threads", "1 newsletter", "2 documents"))
    assert "0901234567" not in journal
    commitments = lifelog.json("commitments", "--status", "all")["commitments"]
    assert [(commitment["who"], commitment["quote"]) for commitment in commitments] == [("Lan Quokka", promise)]
    person = lifelog.json("people", "Lan Quokka")["person"]
    assert {"mail:Lan Nguyễn", "chat:+84 90 123 45 67"} <= set(person["handles"])
    assert sorted((detail["value"], detail["held_until"]) for detail in person["details"]) == [
        (value, None) for value in ("028 3822 0000", "0901234567", "1990-03-05", "lan@example.vn")
    ]
    assert lifelog.json("people", "Shop")["person"] is None
    assert "Birthday: Lan Quokka" in lifelog("agenda", "2027-03-03")

    import_export(other := Home(tmp_path / "other"), export(home, tmp_path / "export")[0], Options(home.zone))
    assert (other.ledger.counts(), len(other.raw.files())) == (home.ledger.counts(), 1)

    forget(chosen(home, person="Lan Quokka"))
    bring()
    take(home, saved(tmp_path / "late.eml", mail(5, f"Well?\n\n> {promise}", "minh@example.vn", answers=[1, 2])))
    take(home, tmp_path / "contacts.vcf", CARDS.replace("1990", "1991"))
    for word in ("zanzibar", "signed contract", "wombat", "quokka", "On my way", "lan@example.vn"):
        assert holders(home.root, word) == [], word
    assert (home.raw.files(), bool(holders(home.root, "repaint"))) == ([], True)


def test_a_promise_by_mail_is_owed_to_the_owner_and_its_forward_is_forgotten_with_it(home, lifelog, tmp_path):
    text = "Hi Bao,\n\nThe kumquat quote is 3,400,000 VND. I will send the contract by March 8."
    files = [("terms.txt", b"Payment within thirty days, says the wombat")]
    forward = f"See below\n\n---------- Forwarded message ---------\nFrom: Lan <lan@example.vn>\n\n{text}"
    sent_on = mail(2, forward, "Kim <kim@example.vn>", files=files, day=3, Subject="Fwd: Roof")
    lifelog("import", saved(tmp_path / "all.mbox", mbox(mail(1, text, files=files), sent_on)))
    (promise,) = lifelog.json("commitments", "--to", "me")["commitments"]
    assert (promise["who"], promise["due"]) == ("Lan Nguyễn", "2026-03-08")
    lifelog("forget", "--person", "Lan Nguyễn", "--yes")
    assert not holders(home.root, "kumquat")
    assert not holders(home.root, "wombat")
    assert "See below" in lifelog("search", "see below")
