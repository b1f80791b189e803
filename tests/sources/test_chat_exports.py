import json
import zipfile
from datetime import date

import pytest
from exports import drafts, event, said, take
from samples import message, post

from lifelog_core.records import OWNER


@pytest.mark.parametrize(
    "header",
    [
        "3/14/26, 3:05\u202fPM - ",
        "14/03/2026, 15:05 - ",
        "[14/03/2026, 15:05:00] ",
        "\u200e[3/14/26, 3:05:00 pm] ",
        "14.03.26, 15:05 - ",
        "14.3.2026 klo 15.05 - ",
        "14-03-2026 15:05 - ",
        "2026-03-14, 3:05 p.\xa0m. - ",
        "[15:05:00 14/3/26] ",
        "15:05, 14/03/2026 - ",
        "14/03/2026, 3:05 CH - ",
        "[2026/3/14 下午3:05:00] ",
        "2026. 3. 14. 오후 3:05 - ",
        "١٤/٣/٢٠٢٦، ٣:٠٥ م - ",
        "14/03/2026, 3:05 in the afternoon - ",
        "14/03/2026 3:05 da tarde - ",
        "14/3/2026, 3:05 μ.μ. - ",
        "14/3/2569 15:05 - ",
        "14 Mar 2026, 15:05 - ",
        "Mar 14, 2026, 3:05 PM - ",
    ],
)
def test_whatsapp_dates_in_every_spelling(home, tmp_path, header):
    take(home, tmp_path / "chat.txt", f"\ufeff{header}Lan: Tỉ lệ 3:1\r\n3/15 mang lều\r\n")
    assert said(home) == [("2026-03-14 15:05", "Lan", "Tỉ lệ 3:1\n3/15 mang lều")]


def test_whatsapp_parts_of_the_day_run_across_twelve_and_an_unknown_one_is_named(home, tmp_path):
    times = ["12:10 nachts", "2:00 nachts", "11:30 中午", "12:30 mittags", "9:00 spät", "9:06 abends", "11:00 at night"]
    report = take(home, tmp_path / "chat.txt", "".join(f"13.03.26, {time} - Lan: hi\n" for time in times))
    assert [when[11:] for when, *_ in said(home)] == ["00:10", "02:00", "11:30", "12:30", "21:06", "23:00"]
    assert ({text for *_, text in said(home)}, report.problems[0][:7]) == ({"hi"}, "line 5:")


def test_whatsapp_caption_is_one_message_with_or_without_its_media(home, tmp_path):
    for media in ("image omitted", "<attached: 00000012-PHOTO-2026-03-13-09-05-07.jpg>"):
        take(home, tmp_path / "_chat.txt", f"\u200e[13/03/26, 09:05:07] Lan: Our cat \u200e{media}\n")
    assert [text for *_, text in said(home)] == ["[media]\nOur cat"]


def test_ambiguous_dates_name_the_flag_that_settles_them(home, lifelog, tmp_path):
    (path := tmp_path / "chat.txt").write_text("02/03/26, 09:00 - Lan: one\n02/03/26, 09:01 - Bảo: two\n")
    assert "--date-order" in lifelog.fails("import", path)
    assert not said(home)
    lifelog("import", path, "--date-order", "mdy", "--me", "bao", "--no-sync")
    assert said(home) == [("2026-02-03 09:00", "Lan", "one"), ("2026-02-03 09:01", OWNER, "two")]


def test_a_later_export_adds_only_what_is_new(home, tmp_path):
    lines = [f"13/03/26, 09:00 - Lan: {text}\n" for text in ("zebra", "ok", "ok", "<Media omitted>", "apple")]
    assert take(home, tmp_path / "WhatsApp Chat with Lan.txt", "".join(lines[:4])).new == 4
    lines[3] = "13/03/26, 09:00 - Lan: IMG-20260313-WA0001.jpg (file attached)\n"
    with zipfile.ZipFile(later := tmp_path / "WhatsApp Chat with Lan (1).zip", "w") as archive:
        archive.writestr("WhatsApp Chat with Lan.txt", "".join(lines))
        archive.writestr("IMG-0001.jpg", b"\xff\xd8\xff")
    assert take(home, later, dry_run=True).new == 1
    assert str(take(home, later)) == "zip: 5 read, 1 new, 4 already known, 1 unreadable"
    assert [text for *_, text in said(home)] == ["zebra", "ok", "ok", "[media]", "apple"]
    assert [draft.title for draft in drafts(home)] == ["Lan"]


def test_a_group_member_who_was_since_saved_as_a_contact_is_not_doubled(home, tmp_path):
    for name in ("+84 90 123 4567", "Lan"):
        take(
            home, tmp_path / "WhatsApp Chat with Team.txt", f"13/03/26, 09:00 - Bo: ok\n13/03/26, 09:00 - {name}: ok\n"
        )
    assert [who for _, who, _ in said(home)] == ["Bo", "+84 90 123 4567"]


def test_the_same_words_in_two_chats_are_both_kept(home, tmp_path):
    for name in ("Lan", "Minh"):
        take(home, tmp_path / f"WhatsApp Chat - {name}" / "_chat.txt", "[13/03/26, 09:00:00] Bảo: Happy new year\n")
    assert sorted(draft.title for draft in drafts(home)) == ["Lan", "Minh"]


def test_a_bad_line_is_named_and_notices_are_skipped(home, tmp_path):
    report = take(
        home,
        tmp_path / "chat.txt",
        "[13/03/26, 09:00:00] Lan: \u200eMessages and calls are end-to-end encrypted.\n"
        "[13/03/26, 09:01:00] Lan: old\n[31/02/26, 09:02:00] Lan: never\n"
        "[14/03/26, 09:03:00] Lan: new \u200e<This message was edited>\n",
        since=date(2026, 3, 14),
    )
    assert (report.too_old, report.skipped.total(), report.problems[0][:7]) == (1, 1, "line 3:")
    assert said(home) == [("2026-03-14 09:03", "Lan", "new")]


def test_typed_text_is_not_taken_for_media_or_a_notice(home, tmp_path):
    typed = ['Bo "B": see example.com (it is good)', 'Lan: <div class="media">', 'Lan named the group "a: b"']
    take(home, tmp_path / "chat.txt", "".join(f"13/03/26, 09:00 - {line}\n" for line in typed))
    assert [f"{who}: {text}" for _, who, text in said(home)] == typed[:2]


def test_a_zip_bomb_is_refused_unread(home, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_chat.txt", b"a" * 40 * 2**20)
    assert "100 times" in take(home, path).failure
    path.write_bytes(path.read_bytes()[:500])
    assert "damaged" in take(home, path).failure


def telegram(number, text, sender="user7", **more):
    told = {"id": number, "type": "message", "date": "2026-03-02T01:00:00", "date_unixtime": "1772416800"}
    return {**told, "from": "Kai", "from_id": sender, "text": text, **more}


def test_telegram_direct_chat_tells_the_owner_from_a_deleted_account(home, tmp_path):
    sent = [telegram(1, "theirs", **{"from": None}), telegram(2, "mine", "user1")]
    take(home, tmp_path / "result.json", {"name": None, "type": "personal_chat", "id": 7, "messages": sent})
    assert ([who for _, who, _ in said(home)], drafts(home)[0].title) == (["Deleted account", OWNER], "Deleted account")


def test_telegram_account_with_several_chats(home, tmp_path):
    chats = [
        {"name": "Empty", "type": "personal_chat", "id": 5, "messages": []},
        {"type": "saved_messages", "id": 1, "messages": [telegram(1, "to self", "user1")]},
        {"name": "Kai", "id": 7, "messages": [telegram(1, ["a ", {"text": "b"}], photo="p.jpg"), {"text": "no id"}]},
    ]
    export = {"about": "Telegram data", "personal_information": {"user_id": 1}, "chats": {"list": chats}}
    assert take(home, tmp_path / "result.json", export).problems == ["message 3: it has no id"]
    assert said(home) == [("2026-03-02 09:00", OWNER, "to self"), ("2026-03-02 09:00", "Kai", "[photo] a b")]
    assert [draft.title for draft in drafts(home)] == ["Saved messages", "Kai"]
    assert take(home, tmp_path / "one.json", json.dumps(chats[2], sort_keys=True)).new == 0


def test_json_that_is_cut_off_or_too_deep(home, tmp_path):
    whole = json.dumps({"name": "Kai", "id": 7, "messages": [telegram(1, "kept"), telegram(2, "lost")]})
    report = take(home, tmp_path / "a.json", whole[:-20])
    assert (report.new, "cut off" in report.failure) == (1, True)
    assert "nested" in take(home, tmp_path / "b.json", whole[:-2] + "," + "[" * 10**6).failure
    assert "32 MB" in take(home, tmp_path / "c.json", whole[:-2] + ',"' + "a" * 34 * 2**20).failure


def test_half_an_emoji_costs_one_character(home, tmp_path):
    texts = ["a \ude00 b \ud83d", "😀\\ud83d " * 20_000 + "end"]
    take(home, tmp_path / "a.json", {"name": "Kai", "id": 7, "messages": list(map(telegram, (1, 2), texts))})
    assert [text for *_, text in said(home)] == ["a \ufffd b \ufffd", texts[1]]


def test_chatgpt_keeps_the_branch_that_was_shown(home, tmp_path):
    def node(parent, role, text):
        told = {"author": {"role": role}, "create_time": 1772416800.5, "content": {"parts": [text]}}
        return {"parent": parent, "message": told}

    mapping = {
        "root": {"parent": None, "message": None},
        "q": node("root", "user", "Why?"),
        "old": node("q", "assistant", "Regenerated"),
        "tool": node("q", "tool", "Search results"),
        "a": node("tool", "assistant", "Because.\ue200cite\ue202turn0\ue201"),
    }
    take(home, tmp_path / "c.json", [{"title": "Bees", "id": "c1", "mapping": mapping, "current_node": "a"}])
    assert [turn[1:] for turn in said(home)] == [(OWNER, "Why?"), ("ChatGPT", "Because.")]


def test_claude_leaves_out_thinking(home, tmp_path):
    blocks = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": "Because."}]
    messages = [
        {"uuid": "2", "sender": "human", "text": "Why?", "created_at": "2026-03-02T02:00:00Z"},
        {
            "uuid": "1",
            "sender": "assistant",
            "text": "hm Because.",
            "content": blocks,
            "created_at": "2026-03-02T02:00:00Z",
        },
    ]
    take(home, tmp_path / "c.json", [{"uuid": "c", "name": "Bees", "chat_messages": messages}])
    assert [turn[1:] for turn in said(home)] == [(OWNER, "Why?"), ("Claude", "Because.")]


def zalo(number, text, **more):
    told = {"msgId": str(number), "toUid": "41", "fromUid": "41", "dName": "Mai", "sendDttm": "1772427600000"}
    return json.dumps({**told, "msgType": 1, "message": text, **more})


def test_zalo_backup_meets_the_sensor_and_a_recall_hides(home, tmp_path):
    thread = {"thread_id": "41", "thread_kind": "user"}
    post(home, event("undo", "2026-03-05T09:00", "zalo", msg_id="2", **thread))
    post(home, event("message", "2026-03-02T12:00", "zalo", "zalo:msg:user:41:1", skipped=True, **thread))
    call = {"action": "recommened.calltime", "params": '{"duration": 65}'}
    lines = [zalo(1, "two\nlines").replace("\\n", "\n"), '{"msgId": "9", "mess', zalo(2, "regretted")]
    lines += [zalo(3, call, msgType=6, fromUid="0"), zalo(4, "gone", uidSenderDel="41")]
    report = take(home, tmp_path / "_zmessage.zdb", "\n".join(lines))
    assert (report.read, report.problems[0][:7]) == (3, "line 3:")
    assert [turn[1:] for turn in said(home)] == [("Mai", "two\nlines"), (OWNER, "[call, 65 s]")]
    assert len(drafts(home)[0].episode().items) == 4  # So that forgetting takes the hidden message and its recall.


def test_a_blocked_thread_is_not_kept(home, lifelog, tmp_path):
    def from_owner(uid):
        return event("message", "2026-03-02T10:00", "zalo", uid, thread_id="72", is_self=True, text=uid)

    post(home, event("contact", "2026-01-01T09:00", "zalo", thread_id="72", name="Gia đình"), from_owner("before"))
    lifelog("chats", "block", "gia đình")
    lifelog("chats", "block", "Lan")
    assert post(home, from_owner("during"), message("m", "2026-03-02T09:00", "secret")).new == 0
    assert take(home, tmp_path / "WhatsApp Chat with Lan.txt", "13/03/26, 09:00 - Lan: hi\n").blocked == 1
    lifelog("sync")
    listed = [(thread["name"], thread["messages"], thread["blocked"]) for thread in lifelog.json("chats")["threads"]]
    assert listed == [("Gia đình", 1, True), ("Lan", 0, True)]
    lifelog("chats", "unblock", "Gia đình")
    assert post(home, from_owner("after")).new == 1
