import json

from lifelog_ingest.events import accept_events


def message(uid, ts, text, sender="Lan", thread="Lan", **more):
    """A chat message as a device sends it. A time with no offset is in the owner's zone."""
    payload = {"thread": thread, "sender": sender, "text": text, **more}
    return {"uid": uid, "source": "chat", "type": "message", "ts": ts, "payload": payload}


def post(home, *events):
    receipt = accept_events(home, list(events))
    assert not receipt.rejected
    return receipt


def jsonl(path, events):
    path.write_text("".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events), encoding="utf-8")
    return path
