"""What real exports hold beside plain text, and how importing again mends what an earlier release stored."""

import json
from datetime import UTC, datetime

import pytest
from exports import drafts, record, said, take
from hypothesis import given
from hypothesis import strategies as st

from lifelog_clients.claude_code import _batches
from lifelog_core.ids import digest
from lifelog_core.records import OWNER, Event
from lifelog_ingest.chatgpt_markers import without_markers
from lifelog_ingest.importers import Cue, Options, subtitles
from lifelog_ingest.text_encodings import UTF_8
from lifelog_resources.ledger import tombstones
from lifelog_resources.ledger.schema import tombstones as tombstones_table

AT, MOMENT = "2026-03-02T02:00:00Z", datetime(2026, 3, 2, 2, tzinfo=UTC)
REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"


def texts(home):
    return [text for *_, text in said(home)]


def cited(home):
    return [turn.event.uid for draft in drafts(home) for turn in draft.said]


def bury(home, *uids):
    with home.ledger.engine.begin() as db:
        rows = [{"item": "", "digest": tombstones.digest_of("uid", uid)} for uid in uids]
        tombstones.bury(db, tombstones_table, rows)


def marker(*fields):
    return "\ue200" + "\ue202".join(fields) + "\ue201"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (marker("entity", '["city", "Huế", "in Vietnam"]'), "Huế"),
        (marker("entity", '["book","The "Real" One","a novel"]'), 'The "Real" One'),
        (marker("product_entity", '["turn0product1","Kettle 2"]'), "Kettle 2"),
        (marker("products", '{"selections":[["turn0product1","Oak"],["turn0product2","Ash"]]}'), "Oak, Ash"),
        (marker("url", "Docs", "https://example.org"), "Docs (https://example.org)"),
        (marker("video", "Knots", "turn0youtube1"), "Knots"),
        (marker("genui", '{"math_block_widget":{"content":"y=x^2"}}'), "y=x^2"),
        (marker("cite", "turn0search1") + marker("image_group", '{"query":["a"]}') + marker("map"), ""),
        ("\ue203Rain.\ue204【4:0†source】 【note】\ue200cite\ue202tu", "Rain. 【note】"),
    ],
)
def test_markers_read_as_on_the_screen(written, shown):
    assert without_markers(written) == shown


@given(st.lists(st.sampled_from(["\ue200", "\ue201", "\ue202", "entity", "products", "genui", "[", "]", '"a"', "{}"])))
def test_no_marker_is_left_however_it_is_broken(pieces):
    assert not set(without_markers("".join(pieces))) & set("\ue200\ue201\ue202")


def test_a_reply_stored_without_its_names_is_mended_once(home, tmp_path):
    def export(reply):
        def node(parent, text, recipient):
            message = {"author": {"role": "assistant"}, "create_time": MOMENT.timestamp(), "recipient": recipient}
            return {"parent": parent, "message": message | {"content": {"parts": [text]}}}

        canvas = node("a", json.dumps({"name": "Plan", "content": "Day one"}), "canmore.create_textdoc")
        return {"id": "c", "current_node": "b", "mapping": {"a": node(None, reply, "all"), "b": canvas}}

    uid = f"chatgpt:{digest('a', MOMENT.timestamp())}"
    payload = {"thread_id": "c", "sender": "ChatGPT", "text": "Try  for mussels", "order": 0}
    home.ledger.add_events([Event(uid, "chatgpt", "message", MOMENT, payload)])
    whole = export("Try " + marker("entity", '["place","Quill"]') + " for mussels")
    assert [take(home, tmp_path / "c.json", each).new for each in ([whole], whole, export("Try Quill"))] == [2, 0, 0]
    assert (texts(home), cited(home)[0]) == (["Try Quill for mussels", "[canvas] Plan\nDay one"], uid)


def test_claude_keeps_what_was_pasted_spoken_and_written_but_not_in_a_forgotten_chat(home, tmp_path):
    def chat(key):
        artifact = {"type": "tool_use", "name": "artifacts", "input": {"title": "Letter", "content": "Dear Sir"}}
        messages = [
            {"sender": "human", "attachments": [{"file_name": "", "extracted_content": "The lease"}]},
            {"sender": "assistant", "content": [{"type": "text", "text": "Here"}, artifact]},
            {"sender": "human", "content": [{"type": "voice_note", "text": "Shorter"}]},
        ]
        numbered = [message | {"uuid": f"{key}{n}"} for n, message in enumerate(messages)]
        return {"uuid": key, "created_at": AT, "chat_messages": numbered}

    bury(home, "claude:gone1")
    take(home, tmp_path / "c.json", [chat("kept"), chat("gone")])
    assert texts(home) == ["[pasted]\nThe lease", "Here\n\n[artifact] Letter\nDear Sir", "Shorter"]


def removed(text):
    return json.dumps({"type": "queue-operation", "operation": "remove", "sessionId": "s1", "timestamp": AT, **text})


def queued(uuid, prompt, **more):
    return record(uuid, AT, None, "attachment", attachment={"type": "queued_command", "prompt": prompt, **more})


def session():
    answers = {"questions": [{}], "answers": {"Which?": "Blue"}}
    return [
        record("a", AT, "<command-name>/plan</command-name>\n<command-args>a roof</command-args>"),
        record("b", AT, [{"type": "tool_result", "is_error": True, "content": f"{REFUSED}keep it"}]),
        record("c", AT, [{"type": "tool_result", "content": f"{REFUSED}Zebra in a file"}]),
        record("d", AT, [{"type": "tool_result", "content": "Zebra"}], toolUseResult=answers),
        removed({"content": "twice"}) + "\n",
        queued("e", "twice"),
        removed({}) + "\n",
        queued("f", [{"type": "text", "text": "once"}]),
        removed({"content": "Nightly check"}) + "\n",
        queued("g", "Nightly check", origin={"kind": "cron"}),
        removed({"content": "[monitor] up"}) + "\n",
        record("h", AT, '<channel source="chat">hello</channel>'),
        record("i", AT, "Done in the background", origin={"kind": "task-notification"}),
        record("j", AT, "<div> is off centre", origin={"kind": "human"}),
        record("k", "2026-03-02T02:01:00Z", "Fixed", "assistant"),
    ]


TYPED = {"/plan a roof", "keep it", "Which? → Blue", "twice", "once", "<div> is off centre", "Fixed"}


def test_a_session_keeps_all_that_was_typed_and_loses_what_programs_sent(home, tmp_path):
    def stored(name, text):
        return Event(f"claude-code:{name}:0", "claude-code", "prompt", MOMENT, {"session": "s1", "text": text})

    by_queue = {digest(MOMENT.timestamp(), [("prompt", text)]): text for text in ("twice", "Nightly check")}
    by_queue[digest(MOMENT.timestamp(), [("prompt", "[monitor] up")])] = "[monitor] up"
    home.ledger.add_events([stored(*old) for old in {"i": "Done in the background", **by_queue}.items()])
    take(home, tmp_path / "s1.jsonl", "".join(session()))
    assert sorted(texts(home)) == sorted(TYPED)
    assert take(home, tmp_path / "s1.jsonl").new == 0
    take(home, tmp_path / "rest.jsonl", "".join(session()[5:6]))  # As when a file is read while it grows.
    assert sorted(texts(home)) == sorted(TYPED)


def test_the_plugin_sends_all_that_was_typed_and_no_tool_result(home, tmp_path):
    (path := tmp_path / "s1.jsonl").write_text("".join(session()))
    sent = b"".join(_batches({"path": str(path), "start": 0, "end": 10**6})).decode()
    take(home, tmp_path / "sent.jsonl", sent)
    assert (sorted(texts(home)), "Zebra" in sent) == (sorted(TYPED), False)


def test_a_session_of_machine_text_alone_goes(home, tmp_path):
    payload = {"session": "s1", "text": "[monitor] up"}
    home.ledger.add_events([Event("claude-code:a:0", "claude-code", "prompt", MOMENT, payload)])
    take(home, tmp_path / "s1.jsonl", record("a", AT, "[monitor] up"))
    assert not said(home)


def test_a_forgotten_session_brings_back_no_prompt_that_was_once_passed_over(home, tmp_path):
    bury(home, "claude-code:k:0")
    take(home, tmp_path / "s1.jsonl", "".join([*session()[:2], session()[-1]]))
    assert not said(home)


SPOKEN = {
    "cp1252": "Le café de Hélène ferme à midi",
    "cp1250": "Příští týden přijedu",
    "cp1251": "Привет, как дела",
    "utf-16": "Chiều nay họp",
    "utf-16-le": "Chiều nay họp",
    "utf-16-be": "Chiều nay họp",
}


@pytest.mark.parametrize("encoding", SPOKEN)
def test_text_reads_the_same_in_any_encoding(home, tmp_path, encoding):
    text = SPOKEN[encoding]
    chat = [{"uuid": "k", "created_at": AT, "chat_messages": [{"sender": "human", "text": text}]}]
    files = {"2026-03-04 21.00.srt": f"1\r\n00:00:02,000 --> 00:00:05,000\r\n{text}\r\n"}
    for name, content in {**files, "c.json": json.dumps(chat, ensure_ascii=False)}.items():
        (tmp_path / name).write_bytes(content.encode(encoding))
        take(home, tmp_path / name)
    assert texts(home) == [text, text]


def test_subtitles_stored_with_wrong_letters_are_mended_under_their_citations(home, tmp_path):
    cues = "00:02,000 --> 00:05,000\nHélène: Le café ferme à midi\n\n00:06,000 --> 00:07,000\nMarc: Bon\n"
    (path := tmp_path / "2026-03-04 21.00.srt").write_bytes(cues.encode("cp1252"))
    misread = [item.event for item in subtitles._items(path, UTF_8, Options(home.zone)) if isinstance(item, Cue)]
    home.ledger.add_events(misread)
    assert [take(home, path, me=("Hélène",)).new, take(home, path).new, take(home, path, cues).new] == [1, 0, 0]
    assert [turn[1:] for turn in said(home)] == [(OWNER, "Le café ferme à midi"), ("Marc", "Bon")]
    assert cited(home) == [event.uid for event in misread]


@pytest.mark.parametrize(
    ("lines", "count"),
    [
        ("RRULE:", 1),
        ("rrule: \nEXDATE;VALUE=DATE:\nDTEND:\nRECURRENCE-ID:\nSEQUENCE:", 1),
        ("RRULE:FREQ=DAILY;COUNT=2;", 2),
    ],
)
def test_a_calendar_may_write_properties_that_it_does_not_use(home, tmp_path, lines, count):
    event = f"BEGIN:VEVENT\nUID:1\nSUMMARY:Fair\nDTSTART:20260304\n{lines}\nEND:VEVENT\n"
    report = take(home, tmp_path / "a.ics", f"BEGIN:VCALENDAR\n{event}END:VCALENDAR\n")
    assert (report.problems, texts(home)) == ([], ["Fair · all day"] * count)
