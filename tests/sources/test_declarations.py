"""A source is one module, and the rest of the code knows it only by what it declares."""

import ast
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import pytest
from samples import post
from traces import holders

from lifelog_core import sources
from lifelog_core.records import Event
from lifelog_core.routing import Lane
from lifelog_core.source_declarations import EventType, Source
from lifelog_core.translations import Phrasebook
from lifelog_maintenance.forgetting.operations import chosen, forget
from lifelog_recall.search import search
from lifelog_recall.summary import summary

EXAMPLE = Path(__file__).parent / "example" / "postcards.py"
SOURCES = Path(sources.__file__).parent


@pytest.fixture
def postcards(monkeypatch):
    monkeypatch.setattr(sources, "__path__", [*sources.__path__, str(EXAMPLE.parent)])
    sources.registry.cache_clear()
    yield
    sources.registry.cache_clear()
    sys.modules.pop(f"{sources.__name__}.{EXAMPLE.stem}", None)


def card(uid, writer, town, greeting):
    payload = {"writer": writer, "town": town, "greeting": greeting}
    return {"uid": uid, "source": "letterbox", "type": "card", "ts": "2026-03-02T09:00", "payload": payload}


@pytest.mark.slow
def test_a_source_in_one_short_file_is_searched_journalled_and_forgotten(postcards, home, materialize):
    assert len(EXAMPLE.read_text(encoding="utf-8").splitlines()) < 100
    lan, minh = ("Lan", "Stone Town", "The zanzibar beaches are white"), ("Minh", "Sa Pa", "It snowed on the terraces")
    post(home, card("1", *lan), card("2", *minh))
    materialize(home)

    found = search(home, "zanzibar beaches", kinds=["postcard"]).passages[0]
    assert (found.kind, [(turn.speaker, turn.text) for turn in found.turns]) == ("postcard", [("Lan", lan[2])])
    journal = summary(home, date(2026, 3, 2)).text
    assert all(part in journal for part in ("2 postcards", "## Postcards", "From Stone Town; with Lan"))
    assert Phrasebook(["vi"]).count(2, "postcard") == "2 bưu thiếp"

    forget(chosen(home, episode=found.episode_id))
    assert holders(home.root, "zanzibar") == []
    assert holders(home.root, "terraces")
    assert post(home, card("1 again", *lan), card("3", "Lan", "Huế", "Rain all week")).new == 1
    forget(chosen(home, person="Minh"))
    assert holders(home.root, "terraces") == []


def test_two_sources_cannot_declare_one_event_type():
    with pytest.raises(ValueError, match="'card'"):
        sources.Registry([Source((EventType("card"),)), Source((EventType("card"),))])


def test_a_device_cannot_send_an_event_that_is_taken_for_a_note():
    forged = Event("1", "phone", "note_written", datetime(2026, 3, 2, tzinfo=UTC), {"text": "hello"})
    assert sources.route(forged).lanes == (Lane.OTHER,)


def test_pages_screens_images_and_copied_text_are_only_read():
    only_read = [name for name in sources.kind_names() if sources.kind_named(name).only_read]
    assert only_read == ["activity", "document", "image", "newsletter", "read", "screen"]


def is_name_of_source_or_type(node):
    if isinstance(node, ast.Attribute):  # A Markdown token has a type too.
        return node.attr in ("kind", "kinds", "episode_kind", "type", "source") and ast.unparse(node.value) != "token"
    return isinstance(node, ast.Name) and node.id in ("kinds", "source")


def names_tested_in(code, names):
    """The lines that compare a kind, type or source with one of the names, or look it up in a table of them."""
    tree = ast.parse(code)
    constants = {ast.unparse(node.targets[0]): node.value for node in tree.body if isinstance(node, ast.Assign)}

    def literals(operand):
        value = constants.get(operand.id, operand) if isinstance(operand, ast.Name) else operand
        parts = value.keys if isinstance(value, ast.Dict) else ast.walk(value)
        return {part.value for part in parts if isinstance(part, ast.Constant)}

    for node in ast.walk(tree):
        match node:
            case ast.Compare(left=left, comparators=others):
                operands = [left, *others]
            case ast.Subscript(value=table, slice=key) | ast.Call(
                ast.Attribute(value=table, attr="get" | "in_"), [key, *_]
            ):
                operands = [table, key]
            case ast.Match(subject=subject, cases=cases):
                operands = [subject, *(case.pattern for case in cases)]
            case _:
                continue
        if any(map(is_name_of_source_or_type, operands)) and any(literals(operand) & names for operand in operands):
            yield node.lineno


@pytest.mark.parametrize(
    "code",
    [
        "episode.kind == 'chat'",
        "KINDS = ('chat', 'note')\nepisode.kind not in KINDS",
        "VERBS = {'chat': 'chatted'}\nVERBS.get(episode.kind)",
        "events.c.type.in_(['chat'])",
        "'chat' in access.kinds",
        "match event.type:\n case 'chat': pass",
    ],
)
def test_the_guard_sees_each_way_to_test_a_name(code):
    assert list(names_tested_in(code, {"chat"}))


def test_nothing_outside_the_sources_tests_a_name():
    devices = {"whatsapp", "telegram", "zalo", "git", "mac", "desktop", "chrome", "subtitles"}
    names = {*sources.kind_names(), *sources.type_names(lambda event_type: True), *devices}
    outside = (path for path in SOURCES.parents[1].glob("lifelog_*/**/*.py") if SOURCES not in path.parents)
    found = [f"{path}:{line}" for path in outside for line in names_tested_in(path.read_text(encoding="utf-8"), names)]
    assert found == []
