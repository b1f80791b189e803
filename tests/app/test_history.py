"""Every change but forget is listed, can be undone later, and that can be undone in turn."""

from datetime import UTC, date, datetime

import pytest
from samples import message, post
from talking import quiet, record
from traces import holders

from lifelog_core.chunk_metadata import BY_OWNER
from lifelog_core.records import OWNER_SOURCE, Event
from lifelog_core.routing import Lane
from lifelog_core.sources.reviews import REVIEW
from lifelog_ingest.edits.chats import block_thread
from lifelog_ingest.edits.places import name_place
from lifelog_ingest.edits.recordings import retime
from lifelog_ingest.edits.travel import declare_trip
from lifelog_resources.catalog.spans import Span
from lifelog_resources.catalog.staleness import partition_states
from lifelog_resources.decisions.chats import BlockedChats
from lifelog_resources.decisions.links import Links
from lifelog_resources.decisions.names import Names
from lifelog_resources.ledger.lookups import decisions_between
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.voices.decisions import IGNORED, MERGED, NAMED, DecidedVoices

SAMPLE = {"chunk_id": "c", "track": "mix", "start": 0.0, "end": 5.0}
RULE = {"kind": "app", "pattern": "Figma", "category": "Design"}


def history(client, **query):
    return client.get("/api/history", params=query).json()["changes"]


def undo(client, change=None):
    return client.post(f"/api/history/{(change or history(client)[0])['id']}/undo")


def voice_names(home):
    return sorted(voice.name for voice in DecidedVoices.of(home).all() if voice.name)


def two_voices(home):
    home.decide(NAMED, voice="a", samples=[SAMPLE], name="Lan")
    home.decide(NAMED, voice="b", samples=[SAMPLE | {"start": 9.0, "end": 12.0}], name="Minh")


CHANGES = {
    "link": (
        lambda home, client: client.post("/api/links", json={"name": "Lan", "handles": ["lannie", "ln"]}),
        lambda home, client: Links(home).linked_handles("Lan"),
    ),
    "rename": (
        lambda home, client: home.decide(NAMED, voice="a", samples=[], name="Hoa"),
        lambda home, client: voice_names(home),
    ),
    "merge": (
        lambda home, client: home.decide(MERGED, voice="a", samples=[], into="b"),
        lambda home, client: voice_names(home),
    ),
    "ignore": (
        lambda home, client: home.decide(IGNORED, voice="b", samples=[]),
        lambda home, client: voice_names(home),
    ),
    "rule": (
        lambda home, client: client.post("/api/time/rules", json=RULE),
        lambda home, client: client.get("/api/time/rules").json(),
    ),
    "goal": (
        lambda home, client: client.post("/api/time/goals", json={"category": "Coding", "minutes": 60}),
        lambda home, client: client.get("/api/time/rules").json(),
    ),
    "trip": (
        lambda home, client: declare_trip(home, "Asia/Tokyo", "2026-03-02", "2026-03-04"),
        lambda home, client: str(OwnerClock(home).zone_at(datetime(2026, 3, 3, tzinfo=UTC))),
    ),
    "place": (
        lambda home, client: name_place(home, "10.5,106.5", "Office"),
        lambda home, client: Names(home).place("geo:10.500,106.500"),
    ),
    "chat": (lambda home, client: block_thread(home, "Ads"), lambda home, client: BlockedChats(home).threads),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_is_undone_after_others_and_so_is_its_undo(home, client, name):
    make, state = CHANGES[name]
    two_voices(home)
    before = state(home, client)
    make(home, client)
    after, change = state(home, client), history(client)[0]
    client.post("/api/notes", json={"text": "Something later"})
    assert after != before

    assert undo(client, change).status_code == 204
    assert state(home, client) == before
    assert undo(client, change).status_code == 409
    assert [(row["takes_back"], row["undone"]) for row in history(client)[:3:2]] == [(True, False), (False, True)]
    assert history(client)[0]["decisions"] == change["decisions"]

    assert undo(client).status_code == 204
    assert state(home, client) == after
    assert undo(client, change).status_code == 204
    assert state(home, client) == before


def test_the_list_is_paged_narrowed_and_tells_what_the_app_has_changed_since(home, client):
    two_voices(home)
    position = client.get("/api/history?limit=0").json()["position"]
    client.post("/api/time/rules", json=RULE, headers={"X-Lifelog": "1"})
    block_thread(home, "Ads")
    assert [(row["kind"], row["in_app"]) for row in history(client, after=position)] == [
        ("chat", False),
        ("time", True),
    ]
    page = client.get("/api/history", params={"kind": "voice", "limit": 1, "offset": 1}).json()
    assert (page["total"], [row["decisions"][0]["value"] for row in page["changes"]]) == (2, ["Lan"])
    assert client.get("/api/history?kind=forget").status_code == 422
    assert [undo(client, {"id": wrong}).status_code for wrong in ("x", "0-0", "1-4", "9" * 30 + "-1")] == [404] * 4


def test_a_voice_does_not_lose_the_sound_that_a_later_name_needs(home, client):
    two_voices(home)
    home.decide(NAMED, voice="a", samples=[], name="Hoa")
    renamed, _, first = history(client)
    assert undo(client, first).status_code == 409
    assert [undo(client, change).status_code for change in (renamed, first)] == [204, 204]
    assert voice_names(home) == ["Minh"]


def test_a_recording_goes_back_to_its_time(home, client):
    chunk_id = record(home, "2026-03-02T09:00:00+07:00", quiet(1), time_from="name")
    retime(home, chunk_id, "2026-03-05 10:00")
    assert undo(client).status_code == 204
    chunk = home.ledger.chunk(chunk_id)
    assert (chunk.started_at.day, chunk.metadata["time_from"]) == (2, "name")
    assert undo(client).status_code == 204
    chunk = home.ledger.chunk(chunk_id)
    assert (chunk.started_at.day, chunk.metadata["time_from"]) == (5, BY_OWNER)


def test_an_undo_is_pending_on_the_days_of_its_decision(home, client):
    declare_trip(home, "Asia/Tokyo", "2026-03-02", "2026-03-04")
    undo(client)
    assert home.ledger.marks()[date(2026, 3, 3)][Lane.TEXT] == home.ledger.position()


def test_an_agents_review_is_undone(home, client):
    at = datetime(2026, 3, 2, tzinfo=UTC)
    payload = {"ended_at": at.isoformat(), "made_from": [], "read": [], "items": []}
    home.ledger.add_events([Event("lifelog:review", OWNER_SOURCE, REVIEW.name, at, payload)])
    assert [(row["kind"], row["by_agent"], row["ts"]) for row in history(client)] == [("review", True, None)]
    undo(client)
    assert decisions_between(home.ledger, REVIEW.name, at, at) == []
    assert home.ledger.marks()[at.date()][Lane.TEXT] == home.ledger.position()


def test_a_note_is_changed_back_without_losing_what_came_later(home, client):
    note = f"/api/notes/{client.post('/api/notes', json={'text': 'One'}).json()['id']}"

    def edit(*changes):
        block_thread(home, "Ads")  # Any other change ends a run of saves.
        for change in changes:
            client.patch(note, json={"version": client.get(note).json()["version"], **change})
        return history(client)[0]

    def shown():
        return tuple(client.get(note).json()[field] for field in ("text", "tags", "deleted"))

    typed, tagged, retyped = edit({"text": "Tw"}, {"text": "Two"}), edit({"tags": ["x"]}), edit({"text": "Three"})
    assert len(history(client, kind="note")) == 4
    assert undo(client, typed).status_code == 409
    assert [undo(client, change).status_code for change in (retyped, typed)] == [204, 204]
    assert shown() == ("One", ["x"], False)
    undo(client)
    undo(client, tagged)
    assert shown() == ("Two", [], False)
    client.delete(note)
    undo(client)
    assert shown() == ("Two", [], False)
    undo(client, history(client)[-1])
    assert shown() == ("Two", [], True)

    client.post("/api/forget", json={"episode": note.rpartition("/")[2], "confirm": True}).raise_for_status()
    assert history(client, kind="note") == []


@pytest.mark.slow
def test_what_was_rejected_is_shown_undone_exported_and_forgotten(home, client, lifelog, materialize, tmp_path):
    post(home, message("m1", "2026-03-02T09:00", "I will send you the zanzibar report tomorrow."))
    materialize(home)
    (promise,) = client.get("/api/commitments").json()["commitments"]
    episode = f"/api/episodes/{promise['episode_id']}"

    def promises():
        return [row["id"] for row in client.get("/api/commitments").json()["commitments"]]

    client.patch(f"/api/commitments/{promise['id']}", json={"status": "done"})
    assert promises() == []
    undo(client)
    assert promises() == [promise["id"]]

    client.patch(f"{episode}/turns/1", json={"speaker": "Hoa"})
    for speaker in ("Lan", "Hoa", "Lan"):
        assert undo(client).status_code == 204
        assert client.get(episode).json()["turns"][0]["speaker"] == speaker

    client.post(f"/api/facts/{promise['id']}/reject")
    materialize(home)
    (rejection,) = history(client, kind="rejection")
    assert "zanzibar" in rejection["decisions"][0]["subject"]
    undo(client)
    (lifetime,) = partition_states(home, Span.LIFETIME, date(2026, 3, 2), date(2026, 3, 2)).values()
    assert lifetime.outdated("temporal_graph")
    materialize(home)
    assert promises() == [promise["id"]]

    lifelog("export", tmp_path / "export")
    with pytest.MonkeyPatch.context() as patched:
        patched.setenv("LIFELOG_HOME", str(tmp_path / "other"))
        lifelog("import", "--no-sync", tmp_path / "export")
        other = type(home)()
    assert len(other.ledger.decisions("claim_rejected", undone_too=True)) == 1
    assert other.ledger.decisions("claim_rejected") == []

    client.post("/api/links", json={"name": "Lan", "handles": ["quokkalan"]})
    undo(client)
    home.decide(NAMED, voice="a", samples=[SAMPLE], name="Lan")
    home.decide(NAMED, voice="a", samples=[], name="Minh")
    client.post("/api/forget", json={"person": "Lan", "confirm": True}).raise_for_status()
    told = client.get("/api/history").text
    assert [word for word in ("zanzibar", "Lan", "quokka") if word in told] == []
    assert {row["kind"] for row in history(client)} == {"voice"}
    assert undo(client).status_code == 409
    assert not holders(home.root, "quokkalan")
