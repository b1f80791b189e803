"""What the web app asks and decides about people, speakers and the graph. All tests share one sync."""

import shutil

import pytest
from exports import take
from papers import mail, mbox, saved
from samples import message, post

from lifelog_resources.home import Home

CARDS = {"Trần Quốc Bảo": "EMAIL:bao@example.vn", "Thợ Mộc": "TEL:0912345678", "Hùng": "TEL:+84 912 345 678"}
TALK = [
    {"uid": f"cue{number}", "source": "plaud", "type": "cue", "ts": f"2026-03-02T15:00:0{number}"}
    | {"payload": {"transcript": "roof", "title": "Roof", "speaker_number": number, "text": text}}
    for number, text in enumerate(["Shall we begin with the roof?", "Yes."], 1)
]
CHATS = [
    message("a", "2026-01-05T09:00", "My phone number is 0901111111", "Lan Nguyễn", "Family"),
    message("b", "2026-01-05T09:01", "Noted, thanks", "Bo", "Family"),
    message("c", "2026-03-02T09:00", "My new phone number is 0902222222", "Lan Nguyễn", "Family"),
    message("d", "2026-03-03T09:00", "My phone number is 0902222222", "Lan Nguyễn", "Family"),
    message("e", "2026-03-03T10:00", "See you at the market", "Lan Nguyen", "Work"),
    message("f", "2026-03-03T11:00", "Chào cháu", "Cô Hà", "Cô Hà"),
    message("g", "2026-03-03T12:00", "Chào anh", "Em Hà", "Em Hà"),
    message("h", "2026-01-06T09:00", "My email is one@example.org", "kim", "kim"),
    message("i", "2026-02-06T09:00", "My new email is two@example.org", "kim", "kim"),
    message("j", "2026-03-01T09:00", "My new email is three@example.org", "kim", "kim"),
    *(message(f"tam{n}", f"2026-03-03T13:{n:02}", "Did Lan Nguyễn call?", "Tâm", f"Club {n}") for n in range(11)),
]


@pytest.fixture(scope="module")
def synced(tmp_path_factory, materialize):
    folder = tmp_path_factory.mktemp("people")
    with pytest.MonkeyPatch.context() as patched:
        patched.setenv("LIFELOG_HOME", str(folder / "home"))
        patched.setenv("DAGSTER_HOME", str(folder / "home" / "dagster"))
        home = Home()
        post(home, *CHATS, *TALK)
        cards = "".join(f"BEGIN:VCARD\nVERSION:3.0\nFN:{name}\n{line}\nEND:VCARD\n" for name, line in CARDS.items())
        take(home, saved(folder / "cards.vcf", cards.encode()))
        sent = mail(1, "Here is the plan.", "Bảo <bao@example.vn>", X_Gmail_Labels="Sent")
        take(home, saved(folder / "mail.mbox", mbox(sent)))
        materialize(home)
        home.ledger.engine.dispose()
    return home.root


@pytest.fixture
def app(synced, home, request):
    home.ledger.engine.dispose()
    shutil.copytree(synced, home.root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("dagster"))
    return request.getfixturevalue("client")


def read(app, path, **query):
    return app.get(f"/api/{path}", params=query).raise_for_status().json()


def write(app, path, **body):
    app.post(f"/api/{path}", json=body).raise_for_status()


def undo(app):
    write(app, f"history/{read(app, 'history')['changes'][0]['id']}/undo")


def person(app, name, **query):
    return read(app, "person", name=name, **query)["person"]


def names(app):
    return {listed["name"] for listed in read(app, "people")}


def reasons(app, name):
    return {other["name"]: other["reason"] for other in read(app, "person/duplicates", name=name)}


def details(app, name):
    return [(detail["value"], bool(detail["held_until"])) for detail in person(app, name)["details"]]


def reject_detail(app, name, value):
    (detail,) = (detail for detail in person(app, name)["details"] if detail["value"] == value)
    write(app, f"facts/{detail['id']}/reject")


def test_owner_has_a_page_and_can_be_named_in_an_empty_home(client):
    assert (person(client, "me")["me"], read(client, "person/duplicates", name="me")) == (True, [])
    write(client, "person/name", name="me", new_name="Bảo")
    assert person(client, "me")["name"] == "Bảo"
    assert read(client, "voice-group")["counts"] == {"worth_naming": 0, "passing": 0, "named": 1, "ignored": 0}
    assert read(client, "graph")["nodes"] == []


def test_handle_becomes_the_owners_in_turns_too_and_is_given_back(app):
    episode = person(app, "Bo")["chats"]["recent"][0]["episode_id"]
    write(app, "links", name="me", handles=["chat:Bo"])
    assert ("Bo" in names(app), read(app, f"episodes/{episode}")["speakers"]) == (False, ["Lan Nguyễn", "Me"])
    write(app, "links", name="me", handles=["chat:Bo"], split=True)
    assert ("Bo" in names(app), read(app, f"episodes/{episode}")["speakers"]) == (True, ["Lan Nguyễn", "Bo"])
    write(app, f"episodes/{episode}/speakers", key="Bo", name="me")
    assert [speaker["me"] for speaker in read(app, f"episodes/{episode}/speakers")] == [False, True]


def test_speaker_who_said_one_word_is_named_renamed_and_unnamed_with_no_sync(app):
    address = f"episodes/{read(app, 'episodes', kind='transcript')['episodes'][0]['episode_id']}"
    key = read(app, f"{address}/speakers")[1]["key"]
    write(app, f"{address}/speakers", key=key, name="Bethny")
    write(app, f"{address}/speakers", key=key, name="Bethany", everywhere=True)
    assert read(app, address)["speakers"] == ["Speaker 1", "Bethany"]
    write(app, "person/name", name="Bethany", new_name="Beth")
    assert [voice["name"] for voice in read(app, "voice-group", group="named")["voices"]] == ["Beth"]
    write(app, f"{address}/speakers", key=key, name="me")
    assert read(app, address)["speakers"] == ["Speaker 1", "Me"]
    undo(app)
    assert read(app, address)["speakers"] == ["Speaker 1", "Beth"]
    assert app.post(f"/api/{address}/speakers", json={"key": "nobody", "name": "Al"}).status_code == 409
    assert app.post(f"/api/{address}/speakers", json={"key": key, "name": " "}).status_code == 400


@pytest.mark.parametrize("new_name", ["Kim", "Kim Lê"])
def test_person_is_renamed_and_that_is_undone(app, new_name):
    write(app, "person/name", name="kim", new_name=new_name)
    assert names(app) & {"kim", new_name} == {new_name}
    assert person(app, new_name)["chats"]["count"] == 3
    undo(app)
    assert names(app) & {"kim", new_name} == {"kim"}


def test_duplicates_have_their_reasons_and_go_once_joined(app):
    assert reasons(app, "Lan Nguyễn") == {"Lan Nguyen": "same_name"}
    assert reasons(app, "Hùng") == {"Thợ Mộc": "phone"}
    assert reasons(app, "me") == {"Trần Quốc Bảo": "own_card"}
    assert reasons(app, "Trần Quốc Bảo") == {"Me": "own_card"}
    assert reasons(app, "Cô Hà") == {}
    write(app, "person/name", name="Lan Nguyen", new_name="Lan Nguyễn")
    write(app, "person/name", name="Trần Quốc Bảo", new_name="me")
    assert (reasons(app, "Lan Nguyễn"), reasons(app, "me")) == ({}, {})
    assert person(app, "Lan Nguyễn")["chats"]["count"] == 4
    assert details(app, "me") == [("bao@example.vn", False)]


def test_a_persons_lists_say_how_long_they_are_and_give_the_rest(app):
    assert [len(person(app, "Tâm", limit=limit)["chats"]["recent"]) for limit in (8, 28)] == [8, 11]
    mentioned = [person(app, "Lan Nguyễn", limit=limit) for limit in (8, 28)]
    assert [(len(page["mentions"]), page["mention_count"]) for page in mentioned] == [(8, 11), (11, 11)]


def test_rejected_line_goes_with_its_repeats_and_what_it_replaced_holds_again(app):
    before = [("0902222222", False), ("0901111111", True)]
    assert details(app, "Lan Nguyễn") == before
    reject_detail(app, "Lan Nguyễn", "0902222222")
    assert details(app, "Lan Nguyễn") == [("0901111111", False)]
    undo(app)
    assert details(app, "Lan Nguyễn") == before
    reject_detail(app, "kim", "two@example.org")
    assert details(app, "kim") == [("three@example.org", False), ("one@example.org", True)]


def test_portrait_entry_that_a_rejected_fact_ended_holds_again(app, home, materialize):
    write(app, "person/name", name="Lan Nguyễn", new_name="me")
    materialize(home)
    reject_detail(app, "me", "0902222222")
    (section,) = read(app, "profile", section="background")["sections"]
    assert [(entry["text"][-10:], entry["until"]) for entry in section["entries"]] == [("0901111111", None)]


def test_graph_tells_what_it_leaves_out_and_a_line_is_rejected_whole(app):
    few, whole = read(app, "graph", limit=3), read(app, "graph", rare_topics=True)
    assert len(few["nodes"]) == 3 < few["node_count"] == len(whole["nodes"])
    drawn = [{node["name"] for node in read(app, "graph", days=days)["nodes"]} for days in (30, 90)]
    assert ["Bo" in own for own in drawn] == [False, True]
    ends = {"source": "me", "target": "named tâm", "as_of": whole["as_of"]}
    first, *others = ids = read(app, "graph/edge", **ends, limit=2)["ids"]
    assert len(ids) == 11
    write(app, f"facts/{first}/reject", also=others)
    assert "Tâm" not in {node["name"] for node in read(app, "graph")["nodes"]}
    undo(app)
    assert read(app, "graph/edge", **ends)["ids"] == ids
