"""Mail from files."""

import textwrap
from datetime import timedelta

import pytest
from exports import drafts, said, take
from hypothesis import given
from hypothesis import strategies as st
from papers import mail, mbox, pdf, saved

from lifelog_core.records import OWNER
from lifelog_ingest.edits.chats import block_thread
from lifelog_ingest.importers import mail as mail_files
from lifelog_ingest.mail.bodies import KnownText, parted
from lifelog_ingest.versions import mail as mail_versions

BAO = "Bảo Trần <bao@example.vn>"
QUESTION = "Can the roofer come before the rains begin in May?"
SIGNED = f"{QUESTION}\nShall I say yes to his price?\n\n-- \nLan, Acme Roofs\n"
QUOTED = textwrap.indent(SIGNED, "> ", lambda line: True)
OUTLOOK = "From: Lan <lan@example.vn>\nSent: Monday, March 2, 2026 9:01 AM\nTo: Bảo\nSubject: Mái nhà\n\n"


def texts(home):
    return [text for _, _, text in said(home)]


def take_mbox(home, tmp_path, *mails, **options):
    return take(home, saved(tmp_path / "All mail.mbox", mbox(*mails)), **options)


@pytest.mark.parametrize(
    "reply",
    [
        f"Friday.\n\nOn Mon, Mar 2, 2026 at 9:01 AM Lan <lan@example.vn> wrote:\n\n{QUOTED}",
        f"Friday.\n\nVào Th 2, 2 thg 3, 2026 vào lúc 09:01 Lan Nguyễn <\nlan@example.vn> đã viết:\n\n{QUOTED}",
        f"Friday.\n\nĐược gửi từ iPhone của tôi\n\n"
        f"> Ngày 2 thg 3, 2026, lúc 09:01, Lan <lan@example.vn> viết:\n>\n{QUOTED}",
        f"Friday.\n\nGet Outlook for iOS\n________________________________\n{OUTLOOK}{SIGNED}",
        f"Friday.\n-----Thư gốc-----\n"
        f"Từ: Lan <lan@example.vn>\nĐã gửi: 2/3/2026\nĐến: Bảo\nChủ đề: Mái nhà\n\n{SIGNED}",
        "> Can the roofer come before the *rains* begin in\n> May?\n\nFriday.\n",
        f"<div>Friday.</div><div>On 2 Mar 2026, at 09:01, Lan wrote:</div>"
        f"<blockquote>{QUESTION}</blockquote><img src=x>",
    ],
    ids=["gmail", "gmail-vi", "iphone-vi", "outlook", "outlook-vi", "rewrapped", "html"],
)
def test_a_reply_keeps_only_its_own_words(home, tmp_path, reply):
    newest_first = mail(2, reply, BAO, answers=[1], html=reply[0] == "<"), mail(1, SIGNED)
    assert take_mbox(home, tmp_path, *newest_first, me=("BAO@example.vn",)).new == 2
    assert [(draft.kind, draft.title) for draft in drafts(home)] == [("mail", "Mái nhà")]
    assert said(home) == [
        ("2026-03-02 09:01", "Lan Nguyễn", f"{QUESTION}\nShall I say yes to his price?"),
        ("2026-03-02 09:01", "Lan Nguyễn", "Lan, Acme Roofs"),
        ("2026-03-02 09:02", OWNER, "Friday."),
    ]


def test_answers_written_into_a_quotation_are_kept(home, tmp_path):
    inline = f"See below.\n\n{OUTLOOK}{QUESTION}\nOn Friday.\nShall I say yes to his price?\nYes\n"
    take_mbox(home, tmp_path, mail(1, SIGNED), mail(2, inline, BAO, answers=[1]))
    assert said(home)[-1][1:] == ("Bảo Trần", "See below.\n\nOn Friday.\nYes")


def test_forwarded_text_is_kept_and_is_not_the_senders(home, tmp_path):
    text = f"FYI\n\n---------- Forwarded message ---------\n{OUTLOOK}I will pay on Friday."
    take(home, saved(tmp_path / "a.eml", mail(1, text, BAO, Subject="Fwd: Mái nhà")))
    own, forwarded = said(home)
    assert (own[1:], forwarded[1]) == (("Bảo Trần", "FYI"), "")
    assert all(part in forwarded[2] for part in ("lan@example.vn", "I will pay on Friday."))


def test_a_quotation_is_shown_until_its_mail_comes(home, tmp_path):
    reply = f"Friday.\n\nOn 2 Mar 2026, at 09:01, Lan wrote:\n{QUOTED}"
    take(home, saved(tmp_path / "2.eml", mail(2, reply, BAO, answers=[1], day=4)))
    assert sum(QUESTION in text for text in texts(home)) == 1
    take(home, saved(tmp_path / "1.eml", mail(1, SIGNED)))
    assert [time for time, _, text in said(home) if QUESTION in text] == ["2026-03-02 09:01"]


def test_a_signature_is_stored_once_and_a_postscript_each_time(home, tmp_path):
    signed = "{}\n\nTrân trọng,\nLan Nguyễn\n0901 234 567\nP.S. {}\n"
    take_mbox(home, tmp_path, mail(1, signed.format("One", "keys")), mail(2, signed.format("Two", "gate"), day=3))
    assert texts(home) == ["One\n\nP.S. keys", "Trân trọng,\nLan Nguyễn\n0901 234 567", "Two\n\nP.S. gate"]


def test_takeouts_labels_and_quirks(home, tmp_path, monkeypatch):
    monkeypatch.setattr(mail_files, "_READ_BYTES", 97)
    labelled = [mail(n, "gone", X_Gmail_Labels=label) for n, label in enumerate(["Spam", "Inbox,Trash", "Thư rác"], 10)]
    kept = [
        mail(1, "Hi\nFrom here on, no.", BAO, X_Gmail_Labels="Sent,Opened"),
        mail(2, "undated", Date=None),
        mail(3, "Sale!", "Shop <shop@example.com>", List_Unsubscribe="<https://example.com/u>"),
        b"From: a@example.vn\nDate: 2 Mar 2026 09:04 +0700\n\n" + "Chào bạn\n".encode(),
        mail(5, "same id", Message_ID="<3@example.vn>", Subject="Other"),
    ]
    report = take_mbox(home, tmp_path, *labelled, *kept)
    assert (report.new, report.skipped.total(), report.bad) == (5, 3, 0)
    assert sorted((draft.kind, *draft.said[0][1:]) for draft in drafts(home)) == [
        ("mail", "Lan Nguyễn", "same id"),
        ("mail", "Lan Nguyễn", "undated"),
        ("mail", "a@example.vn", "Chào bạn"),
        ("mail", OWNER, "Hi\nFrom here on, no."),
        ("newsletter", "Shop", "Sale!"),
    ]
    for raw in (kept[0], *kept[2:]):
        assert take(home, saved(tmp_path / "copy.eml", raw.replace(b"\n", b"\r\n"))).new == 0
    take(home, saved(tmp_path / "later.eml", mail(6, "mine too", BAO, day=3)))
    assert said(home)[-1][1:] == (OWNER, "mine too")
    with home.ledger.engine.connect() as db:
        offset = db.exec_driver_sql("SELECT utc_offset FROM events ORDER BY position DESC").scalar()
    assert offset == timedelta(hours=7).total_seconds()


def test_a_long_thread_that_names_only_parents_is_one_and_quoted_once(home, tmp_path, monkeypatch):
    monkeypatch.setattr(mail_versions, "_RECENT_MAILS", 2)
    monkeypatch.setattr(mail_versions.Mail, "BLOCK_SIZE", 2)
    monkeypatch.setattr("lifelog_ingest.importing._BATCH", 2)
    text, mails = "", []
    for n in range(1, 13):
        text = f"This is message {n}.\n\n" + textwrap.indent(text, "> ")
        mails.append(mail(n, text, answers=[n - 1][: n - 1], References=None))
    take_mbox(home, tmp_path, *mails[::-1])
    assert (len(drafts(home)), texts(home)) == (1, [f"This is message {n}." for n in range(1, 13)])


def test_attachments_are_documents_and_a_bad_one_fails_alone(home, tmp_path):
    files = [("quote.pdf", pdf("Tiles cost 900")), ("cut.pdf", b"%PDF-1.4"), ("a.zip", b"PK")]
    report = take(home, saved(tmp_path / "a.eml", mail(1, "Here", files=files)))
    assert (report.new, report.missed.total()) == (1, 1)
    assert report.problems == ["cut.pdf in the mail of 2026-03-02 09:01: the PDF is damaged or cut off"]
    assert [(draft.kind, *draft.said[-1][1:]) for draft in drafts(home)][1] == ("document", "page 1", "Tiles cost 900")


def test_a_blocked_thread_leaves_nothing(home, tmp_path):
    block_thread(home, "Mái nhà")
    before = home.ledger.position()
    assert take(home, saved(tmp_path / "a.eml", mail(1, SIGNED, files=[("a.txt", b"x")]))).blocked == 1
    assert home.ledger.position() == before


_LINES = ["", "> ", "--", "Thanks,", "Lan", "On 2 Mar 2026, Lan wrote:", "From: a@b", "To: c", "Date: d", "P.S."]


@given(st.lists(st.sampled_from([*_LINES, "{}", "> {}", "Lan said {}"]), max_size=25))
def test_no_line_that_is_nowhere_else_is_lost(lines):
    lines = [line.format(f"word{n}x") for n, line in enumerate(lines)]
    body, nothing = parted("\n".join(lines)), KnownText([])
    kept = " ".join([body.own, body.signature, *nothing.without(body.quoted)[0], *nothing.without(body.below)[0]])
    assert all(kept.count(f"word{n}x") == 1 for n, line in enumerate(lines) if "word" in line)
