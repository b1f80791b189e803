from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifelog_core.days import now
from lifelog_core.errors import LifelogError
from lifelog_core.notes import WRITTEN, NoteContent
from lifelog_core.paragraphs import paragraphs_of
from lifelog_core.records import Event
from lifelog_ingest.edits.notes import link_notes, write_note
from lifelog_mcp.access import Access
from lifelog_mcp.tools import context, delete_note, notes, remember, update_note
from lifelog_recall.budget import tokens_in
from lifelog_recall.graph.facts import facts
from lifelog_recall.notes.brief import brief


def write(client, text, **more):
    reply = client.post("/api/notes", json={"text": text, **more})
    assert reply.status_code == 201, reply.text
    return reply.json()


def found(client, words):
    passages = client.get("/api/search", params={"q": words}).json()["passages"]
    return [turn["text"] for passage in passages for turn in passage["turns"] if words in turn["text"]]


def test_every_write_shows_in_search_at_once_and_after_a_sync(home, client, materialize):
    note = write(client, "Billing runs on Postgres, says Mr Minh")
    url = f"/api/notes/{note['id']}"
    assert found(client, "Postgres") == [note["text"]]
    assert client.get(f"/api/episodes/{note['id']}").json()["kind"] == "note"
    materialize(home)
    assert found(client, "Postgres") == [note["text"]]
    assert "Postgres" in facts(home, "Minh").text
    client.patch(url, json={"version": 1, "text": "Billing runs on SQLite"})
    for _ in range(2):
        assert (found(client, "Postgres"), found(client, "SQLite")) == ([], ["Billing runs on SQLite"])
        assert "Postgres" not in facts(home, "Minh").text
        materialize(home)
    client.delete(url)
    assert (found(client, "Billing"), client.get(f"/api/episodes/{note['id']}").status_code) == ([], 404)
    assert client.post(f"{url}/undo").json()["text"] == "Billing runs on SQLite"
    assert client.post(f"{url}/undo").json()["version"] == 5
    assert found(client, "Billing") == [note["text"]]
    assert client.post(f"{url}/undo").status_code == 400


def test_of_edits_made_at_once_one_wins(client):
    url = f"/api/notes/{write(client, 'First')['id']}"
    with ThreadPoolExecutor(4) as pool:
        replies = pool.map(lambda n: client.patch(url, json={"version": 1, "text": f"Edit {n}"}), range(4))
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]


def test_notes_are_masked_listed_linked_and_suggested(client):
    first = write(client, "Deploy the shop with password=hunter2222", tags="#Ops, shop", type="Decision")
    write(client, "Mẹ thích hoa sen")
    second = write(client, "How we deploy the shop", tags=["ops"])
    assert (first["text"], first["tags"]) == ("Deploy the shop with password=[secret]", ["ops", "shop"])
    assert [similar["id"] for similar in second["similar"]] == [first["id"]]
    totals = [
        client.get(f"/api/notes?{query}").json()["total"]
        for query in ("tag=OPS", "type=decision", "q=me sen", "until=2020-01-01")
    ]
    assert totals == [2, 1, 1, 0]
    link = {"to": first["id"], "relation": "derived from"}
    assert client.post(f"/api/notes/{second['id']}/links", json=link).json()["similar"] == []
    back = client.get(f"/api/notes/{first['id']}").json()["links"]
    assert [(link["id"], link["relation"], link["outgoing"]) for link in back] == [
        (second["id"], "derived_from", False)
    ]
    assert client.post(f"/api/notes/{second['id']}/links", json=link | {"remove": True}).json()["links"] == []
    for bad in ({"text": " "}, {"text": "a" * 100_001}, {"text": "a", "importance": 2}, {"text": "a", "type": "mood"}):
        assert client.post("/api/notes", json=bad).status_code in (400, 422)


def test_an_attachment_cannot_run_as_a_page(client):
    url = f"/api/notes/{write(client, 'Plan')['id']}"
    added = client.post(f"{url}/attachments", params={"name": "../sơ đồ\r\n.html"}, content=b"<script>").json()
    reply = client.get(f"{url}/attachments/{added['attachments'][0]['sha256']}")
    assert (added["attachments"][0]["name"], reply.content) == ("sơ đồ.html", b"<script>")
    assert (reply.headers["content-type"], reply.headers["content-disposition"][:10]) == (
        "application/octet-stream",
        "attachment",
    )
    stolen = [{"sha256": "0" * 64, "name": "a", "size": 1}]
    assert client.patch(url, json={"version": 2, "attachments": stolen}).status_code == 400
    assert client.patch(url, json={"version": 2, "attachments": []}).json()["attachments"] == []


def test_the_brief_is_the_projects_alone_and_old_slight_notes_sink(home):
    def aged(text, days, **more):
        payload = NoteContent(text=text, project="shop", **more).model_dump()
        home.ledger.add_events([Event(f"lifelog:{text}", "lifelog", WRITTEN, now() - timedelta(days), payload)])

    aged("Slight and old", 400, importance=0.3)
    aged("Vital and old", 400, importance=1)
    aged("Pinned rule", 900, importance=0, pinned=True)
    aged("Slight and new\n- [ ] add refunds\n- [x] add carts", 1, importance=0.2)
    write_note(home, NoteContent(text="My shop of worries", pinned=True))
    old, new = (
        write_note(home, NoteContent(text=text, project="/code/Shop", importance=0.1))
        for text in ("Use npm", "Use pnpm")
    )
    link_notes(home, old, "invalidated_by", new)
    text = brief(home, "~/code/shop/").text
    order = [
        text.index(words)
        for words in ("Pinned rule", "- add refunds", "Vital", "Slight and new", "pnpm", "Slight and old")
    ]
    assert order == sorted(order)
    assert not any(words in text for words in ("worries", "Use npm", "- add carts"))
    short = brief(home, "shop", 100)
    assert (tokens_in(short.text) <= 100, "Pinned rule" in short.text, "Slight and old" in short.text) == (
        True,
        True,
        False,
    )


def test_agents_write_as_agents_and_only_where_notes_are_shown(home, client):
    access, limited = Access(lambda: home), Access(lambda: home, ["coding"])
    name = remember.tool(access, "Prefers tabs", project="shop").structured_content["id"]
    assert client.get(f"/api/episodes/{name}").json()["speakers"] == ["Agent"]
    delete_note.tool(access, name)
    assert notes.tool(access).structured_content["total"] == 0
    update_note.tool(access, name, 2, undo=True)
    assert "Prefers tabs" in context.tool(access, "shop").content[0].text
    assert "tabs" not in context.tool(limited, "shop").content[0].text
    with pytest.raises(LifelogError, match="does not show notes"):
        notes.tool(limited)


@given(st.lists(st.sampled_from(["word", " ", "\n", "\n\n", ". ", "x" * 900]), max_size=60).map("".join))
def test_paragraphs_lose_no_text(text):
    parts = paragraphs_of(text)
    assert "".join("".join(parts).split()) == "".join(text.split())
    assert all(0 < len(part) <= 1500 for part in parts)


def test_forgetting_a_note_erases_every_version_and_its_files(home, client, lifelog):
    name = write(client, "Zanzibar plans")["id"]
    client.patch(f"/api/notes/{name}", json={"version": 1, "text": "Quokka plans"})
    client.post(f"/api/notes/{name}/attachments?name=a.txt", content=b"Wombat")
    lifelog("forget", "--episode", name, "--yes")
    assert client.get(f"/api/notes/{name}").status_code == 404
    kept = b"".join(path.read_bytes() for path in home.root.rglob("*") if path.is_file())
    assert not any(word in kept for word in (b"Zanzibar", b"Quokka", b"Wombat"))
