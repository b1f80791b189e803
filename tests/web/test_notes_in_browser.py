"""What a person types in a note is never lost, in Chromium."""

import os
import random
import re
import types

import pytest
from PIL import Image
from playwright.sync_api import expect
from servers import eventually, running

pytestmark = pytest.mark.slow

NETWORK_ERRORS = ["ERR_", "409"]
TYPE_IF_SHOWN = """([wanted, words]) => {
  const editor = document.querySelector(".ProseMirror")?.editor;
  let end;
  editor?.state.doc.descendants((node, at) => {
    if (node.isTextblock && node.textContent.includes(wanted)) end ??= at + node.nodeSize - 1;
  });
  end &&= editor.isEditable && end;
  if (end) editor.view.dispatch(editor.state.tr.insertText(words, end));
  return Boolean(end);
}"""


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    owner = types.SimpleNamespace(root=tmp_path_factory.mktemp("notes") / "home", token=os.environ["LIFELOG_TOKEN"])
    with pytest.MonkeyPatch.context() as patched:
        patched.setenv("LIFELOG_HOME", str(owner.root))
        with running(owner) as client:
            patched.undo()
            yield client


@pytest.fixture
def page(server, visit):
    with visit(server, expected_errors=NETWORK_ERRORS) as opened:
        yield opened


class Network:
    """Stands between a browser's tabs and the server. While it is down, a page still loads, but no write arrives."""

    def __init__(self, context):
        self.down = False
        self.replies_to_lose = 0
        context.route("**/api/notes**", self._pass_on)

    def _pass_on(self, route):
        if route.request.method == "GET":
            route.fallback()
        elif self.down:
            route.abort()
        elif self.replies_to_lose:
            self.replies_to_lose -= 1
            route.fetch()
            route.abort()
        else:
            route.fallback()


def editor(page):
    return page.get_by_role("textbox", name="Note", exact=True)


def write(server, text):
    return server.post("/api/notes", json={"text": text}).json()["id"]


def stored(server, note):
    return server.get(f"/api/notes/{note}").json()


def notes_with(server, word):
    return server.get("/api/notes", params={"q": word}).json()["notes"]


def open_tab(context, note):
    tab = context.new_page()
    tab.goto(f"/notes/{note}")
    expect(editor(tab)).to_be_visible()
    return tab


def type_after(page, paragraph, words):
    """Types at the end of the first line of the editor that holds `paragraph`."""
    editor(page).evaluate(
        """(element, wanted) => {
          let end;
          element.editor.state.doc.descendants((node, at) => {
            if (node.isTextblock && node.textContent.includes(wanted)) end ??= at + node.nodeSize - 1;
          });
          element.editor.commands.setTextSelection(end);
          element.editor.view.focus();
        }""",
        paragraph,
    )
    page.keyboard.insert_text(words)


def saved(page):
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()


def all_sent(page):
    """Waits until no tab of this browser has a draft."""
    no_draft = "!Object.keys(localStorage).some((key) => key.startsWith('draft '))"
    eventually(lambda: all(tab.evaluate(no_draft) for tab in page.context.pages))


def source_of(page):
    page.get_by_role("button", name="Markdown").click()
    text = page.get_by_role("textbox", name="Markdown").input_value()
    page.get_by_role("button", name="Blocks").click()
    return text


def pictures(folder, *names):
    for width, name in enumerate(names, 30):
        Image.new("RGB", (width, 20), "green").save(folder / name)
    return [folder / name for name in names]


@pytest.mark.parametrize("seed", range(3))
def test_every_typed_word_outlives_random_tabs_outages_reloads_and_deletions(server, page, seed):
    chance, network, context = random.Random(seed), Network(page.context), page.context
    paragraphs = ["Apples", "Beans", "Chives"]
    note = write(server, "\n\n".join(paragraphs))
    tabs, typed = [open_tab(context, note), open_tab(context, note)], []
    acts = ["type"] * 6 + ["outage", "outage", "reload", "close", "lose a reply", "agent", "delete", "wait"]
    for step in range(22):
        at, act, word = chance.randrange(2), chance.choice(acts), f"w{seed}x{step}z"
        tab = tabs[at]
        if act == "type":
            # In one step of the page, since a deletion elsewhere can lock the editor at any moment.
            if tab.evaluate(TYPE_IF_SHOWN, [chance.choice(paragraphs), f" {word}"]):
                typed.append(word)
        elif act == "outage":
            network.down = not network.down
        elif act == "reload":
            tab.reload()
        elif act == "close":
            tab.close()
            tabs[at] = context.new_page()
            tabs[at].goto(f"/notes/{note}")
        elif act == "lose a reply":
            network.replies_to_lose = 1
        elif act == "agent":
            latest = stored(server, note)
            edit = {"version": latest["version"], "text": f"{latest['text']}\n\n{word}", "restore": True}
            if server.patch(f"/api/notes/{note}", json=edit).is_success:
                typed.append(word)
        elif act == "delete":
            server.delete(f"/api/notes/{note}")
        else:
            tab.wait_for_timeout(1200)
        expect(tabs[at].get_by_role("region", name="Note", exact=True)).to_be_visible()
    network.down = False
    all_sent(page)
    text = stored(server, note)["text"]
    assert typed
    assert [word for word in [*paragraphs, *typed] if word not in text] == []
    if not stored(server, note)["deleted"]:
        for tab in tabs:
            tab.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
            eventually(lambda tab=tab: source_of(tab) == text)
            saved(tab)


def test_two_offline_tabs_that_are_closed_both_keep_their_text(server, page):
    network, note = Network(page.context), write(server, "Apples\n\nBeans\n\nChives")
    network.down = True
    for paragraph, words in (("Apples", " from one"), ("Beans", " from two")):
        tab = open_tab(page.context, note)
        type_after(tab, paragraph, words)
        expect(tab.get_by_text("It is kept in this browser")).to_be_visible()
    for tab in page.context.pages[1:]:
        tab.close()
    network.down = False
    all_sent(page)
    assert stored(server, note)["text"] == "Apples from one\n\nBeans from two\n\nChives"


def test_edit_brings_back_a_note_deleted_elsewhere_and_undo_has_a_redo(server, page):
    network, note = Network(page.context), write(server, "Apples")
    tab = open_tab(page.context, note)
    network.down = True
    type_after(tab, "Apples", " and pears")
    server.delete(f"/api/notes/{note}").raise_for_status()
    network.down = False
    saved(tab)
    expect(tab.get_by_text("has brought it back")).to_be_visible()
    tab.get_by_role("button", name="Undo").click()
    expect(tab.get_by_text("This note is deleted.")).to_be_visible()
    tab.get_by_role("button", name="Redo").click()
    expect(editor(tab)).to_have_text("Apples and pears")


def test_lost_reply_to_the_first_save_makes_one_note_with_its_tags(server, page):
    network = Network(page.context)
    network.replies_to_lose = 1
    tab = open_tab(page.context, "new")
    editor(tab).fill("Quinces")
    expect(tab.get_by_text("It is kept in this browser")).to_be_visible()
    type_after(tab, "Quinces", " ripen")
    tab.get_by_label("Tags").fill("fruit, autumn")
    tab.reload()
    all_sent(page)
    assert [(note["text"], note["tags"]) for note in notes_with(server, "Quinces")] == [
        ("Quinces ripen", ["fruit", "autumn"])
    ]


def test_notes_begun_offline_are_listed_and_sent_with_their_pictures(server, page, tmp_path):
    network = Network(page.context)
    network.down = True
    tab = open_tab(page.context, "new")
    editor(tab).fill("Medlar one")
    tab.get_by_label("Image or file").set_input_files(pictures(tmp_path, "tree.png"))
    expect(editor(tab).get_by_alt_text("tree.png")).to_have_js_property("naturalWidth", 30)
    tab.get_by_role("link", name="New note").click()
    expect(editor(tab)).to_have_text("")
    editor(tab).fill("Medlar two")
    tab.close()
    page.goto("/notes")
    expect(page.get_by_role("list", name="Not saved yet").get_by_role("link")).to_have_count(2)
    network.down = False
    all_sent(page)
    first, second = sorted(notes_with(server, "Medlar"), key=lambda note: note["text"])
    address = f"/api/notes/{first['id']}/attachments/{first['attachments'][0]['sha256']}"
    assert (first["text"], second["text"]) == (f"Medlar one![tree.png]({address})", "Medlar two")


def test_pictures_stay_through_keys_buttons_a_reload_and_an_edit_elsewhere(server, page, tmp_path):
    note = write(server, "- Beds\n\nEnd")
    tab = open_tab(page.context, note)
    type_after(tab, "Beds", " ")
    saved(tab)
    latest = stored(server, note)
    server.patch(f"/api/notes/{note}", json={"version": latest["version"], "text": f"{latest['text']} of an agent"})
    tab.get_by_label("Image or file").set_input_files(pictures(tmp_path, "a.png", "b [1].png"))
    tab.keyboard.type("x")
    editor(tab).get_by_alt_text("a.png").click()
    tab.get_by_role("button", name="Diagram").click()
    saved(tab)
    tab.reload()
    type_after(tab, "End", "!")
    saved(tab)
    expect(editor(tab).locator("li img[src^='/api']")).to_have_count(2)
    text = stored(server, note)["text"]
    assert len(re.findall(r"!\[.*?\]\(/api/notes/", text)) == 2
    assert "End of an agent!" in text


def test_writer_is_told_of_a_mask_and_the_note_is_not_called_saved(server, page):
    tab = open_tab(page.context, "new")
    editor(tab).fill("Router password=hunter2222")
    expect(tab.get_by_text("looks like a secret")).to_be_visible()
    expect(tab.get_by_text("Saved", exact=True)).to_be_hidden()
    tab.get_by_role("button", name="Show what is stored").click()
    expect(editor(tab)).to_have_text("Router password=[secret]")
    saved(tab)


def test_typed_text_is_stored_without_needless_escapes(server, page):
    tab = open_tab(page.context, "new")
    editor(tab).fill("R&D on snake_case, not &lt;")
    saved(tab)
    assert notes_with(server, "snake_case, not")[0]["text"] == "R&D on snake_case, not &amp;lt;"


def test_note_opened_offline_is_tagged_loses_a_picture_and_is_read_while_deleted(server, page, tmp_path):
    note = write(server, "Rowan")
    page.goto("/notes?q=Rowan")
    listed = page.get_by_role("link", name="Rowan")
    expect(listed).to_be_visible()
    page.context.set_offline(True)
    listed.click()
    expect(page.locator(".notes .problem")).to_be_visible()
    page.context.set_offline(False)
    expect(editor(page)).to_have_text("Rowan")

    page.get_by_label("Tags").fill("tree, " + "x" * 200)
    expect(page.get_by_text("of 80 characters each")).to_be_visible()
    type_after(page, "Rowan", " berries")
    page.get_by_label("Image or file").set_input_files(pictures(tmp_path, "rowan.png"))
    saved(page)
    page.get_by_role("button", name="Remove rowan.png").click()
    expect(editor(page).get_by_alt_text("rowan.png")).to_have_count(0)
    all_sent(page)
    kept = stored(server, note)
    assert (kept["text"], kept["tags"], kept["attachments"]) == ("Rowan berries", ["tree", "x" * 80], [])

    page.get_by_role("button", name="Delete").click()
    page.get_by_label("Deleted").check()
    page.reload()
    expect(page.get_by_label("Find a note")).to_have_value("Rowan")
    expect(listed).to_be_visible()
    expect(editor(page)).to_have_text("Rowan berries")
    expect(editor(page)).to_have_attribute("contenteditable", "false")
    page.get_by_role("button", name="Restore").click()
    expect(editor(page)).to_have_attribute("contenteditable", "true")
    expect(listed).to_be_hidden()


BLOCKS = [
    "# R&D and snake_case",
    "Setext\n======",
    "* star\n* list\n    * deep",
    "3) three\n4) four",
    "- [ ] task\n- plain\n- [x] done",
    "- ![a](data:image/png;base64,AAAA)\n- text ![b](data:image/png;base64,AAAA) more",
    "| a | b |\n|:--|--:|\n| one<br>two | - x<br>- y |\n| `p\\|q` | **z** |",
    "````md\n```js\ncode\n\nmore\n```\n````",
    "~~~python\nif a < b:\n\tpass\n~~~",
    "> quote\n>\n> - in a list",
    "A [reference][1] and a footnote[^n].",
    '[1]: https://example.org "Title"',
    "[^n]: The footnote.",
    "<details><summary>HTML</summary>body</details>",
    "<!-- comment -->",
    "__bold__ _italic_ ~~gone~~ `` a`b `` &copy; 1 < 2",
    "[![badge](data:image/png;base64,AAAA)](https://example.org)",
    "soft\nline and hard  \nline",
    "\\# no heading, and \\*no stars\\*",
    "***",
    "Tiếng Việt có dấu, $x_1 * y_2$",
]


@pytest.mark.parametrize("seed", range(2))
def test_blocks_that_were_not_edited_keep_their_markdown_to_the_letter(server, page, seed):
    blocks = random.Random(seed).sample([*BLOCKS, "Marker"], len(BLOCKS) + 1)
    note = write(server, text := "\n\n".join(blocks) + "\n")
    tab = open_tab(page.context, note)
    type_after(tab, "Marker", " typed")
    all_sent(page)
    assert stored(server, note)["text"] == text.replace("Marker", "Marker typed")


_SHOWN = """(element) => {
  const lines = [];
  element.editor.state.doc.descendants((node, at, parent) => {
    const text = node.isTextblock && node.textBetween(0, node.content.size, "", (leaf) => leaf.attrs.alt ?? "\\n");
    if (text) lines.push(...text.split("\\n").map((line) => line.trim().replace(/ +/g, " ")).filter(Boolean));
  });
  return lines;
}"""
_TYPE_IN_EVERY_BLOCK = """(element, words) => {
  const { state, view } = element.editor;
  const starts = [];
  state.doc.descendants((node, at) => {
    if (node.isTextblock && node.type.name !== "sourceBlock") starts.push(at + 1);
  });
  const { tr } = state;
  starts.reverse().forEach((at, index) => tr.insertText(words[index % words.length], at));
  view.dispatch(tr);
}"""
MARKS = ["# ", "- ", "1. ", "> ", "```", "| a |", "<br>", "&amp;", "*a*", "[b](c)", "\\", "---", "    ", "[ ] ", "é_x_"]


@pytest.mark.parametrize("seed", range(3))
def test_edited_blocks_show_the_same_after_a_reload(server, page, seed):
    chance = random.Random(seed)
    note = write(server, "\n\n".join(chance.sample(BLOCKS, len(BLOCKS))))
    tab = open_tab(page.context, note)
    editor(tab).evaluate(_TYPE_IN_EVERY_BLOCK, [chance.choice(MARKS) + chance.choice(MARKS) for _ in range(40)])
    before = editor(tab).evaluate(_SHOWN)
    all_sent(page)
    tab.reload()
    assert editor(tab).evaluate(_SHOWN) == before


def test_cell_keeps_its_two_lines_and_takes_no_list(server, page):
    note = write(server, "| a |\n| - |\n| one |")
    tab = open_tab(page.context, note)
    type_after(tab, "one", "!")
    tab.keyboard.type("\n- two")
    all_sent(page)
    tab.reload()
    assert editor(tab).locator("td").inner_text().split("\n") == ["one!", "- two"]


def test_note_erased_elsewhere_can_be_saved_as_a_new_one(server, visit):
    with visit(server, expected_errors=[*NETWORK_ERRORS, "404"]) as page:
        network, note = Network(page.context), write(server, "Sloes")
        tab = open_tab(page.context, note)
        network.down = True
        type_after(tab, "Sloes", " for gin")
        tab.route(f"**/api/notes/{note}", lambda route: route.fulfill(status=404, json={"detail": "No such note"}))
        network.down = False
        tab.get_by_role("button", name="Save as a new note").click()
        saved(tab)
    assert [found["text"] for found in notes_with(server, "Sloes for gin")] == ["Sloes for gin"]


def test_draft_of_the_first_release_is_sent(server, page):
    note = write(server, "Damsons")
    page.evaluate(
        "([key, draft]) => localStorage.setItem(key, JSON.stringify(draft))",
        [f"draft {note}", {"unsaved": {"text": "Damsons and plums"}, "version": 1}],
    )
    page.reload()
    all_sent(page)
    assert stored(server, note)["text"] == "Damsons and plums"


_MERGE = """async (cases) => {
  const { mergeText } = await import("/app/parts/note-merge.js");
  return cases.map((texts) => mergeText(...texts).text);
}"""


@pytest.mark.parametrize(("marker", "separator"), [("", "\n\n"), ("- ", "\n")], ids=["paragraphs", "list"])
def test_merge_keeps_each_new_piece_once_and_separate_edits_in_order(page, marker, separator):
    chance, base = random.Random(0), [f"p{n}" for n in range(6)]

    def changed(side, allowed):
        choices = [[[old], [old], [old + side], [], [old, f"{old}new{side}"]] for old in base]
        return [chance.choice(options) if at in allowed else options[0] for at, options in enumerate(choices)]

    def text(groups):
        return separator.join(marker + piece for group in groups for piece in group)

    def pieces(text):
        return re.findall(r"\w+", text)

    overlapping = [(changed("m", range(6)), changed("t", range(6))) for _ in range(300)]
    separate = [(changed("m", (0, 1, 2)), changed("t", (3, 4, 5))) for _ in range(300)]
    cases = [[text([base]), text(mine), text(theirs)] for mine, theirs in overlapping + separate]
    merged = page.evaluate(_MERGE, cases)
    for (_, mine, theirs), result in zip(cases, merged, strict=True):
        mine, theirs = set(pieces(mine)), set(pieces(theirs))
        assert sorted(pieces(result)) == sorted((mine & theirs) | ((mine | theirs) - set(base)))
    assert merged[300:] == [text(mine[:3] + theirs[3:]) for mine, theirs in separate]


def test_list_clashes_only_where_both_changed_one_item(page):
    merge = "async (texts) => (await import('/app/parts/note-merge.js')).mergeText(...texts)"
    both_added = page.evaluate(merge, ["- sofa", "- sofa\n- bed", "- sofa\n- desk"])
    assert both_added == {"text": "- sofa\n- desk\n- bed", "clashed": False}
    both_changed = page.evaluate(merge, ["- sofa\n- bed", "- red sofa\n- bed", "- old sofa\n- bed"])
    assert both_changed == {"text": "- old sofa\n- red sofa\n- bed", "clashed": True}


def test_small_file_is_not_shown_as_zero_megabytes(page):
    shown = "async (sizes) => sizes.map((await import('/app/language.js')).bytes)"
    assert page.evaluate(shown, [0, 300, 42_000, 2_500_000, 10**9]) == ["0 B", "300 B", "42 kB", "2.5 MB", "1 GB"]
