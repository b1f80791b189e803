"""All that the app says has its Vietnamese, and names no command."""

import json
import re
from pathlib import Path

from server_messages import templates

import lifelog_app.web

STATIC = Path(lifelog_app.web.__file__).with_name("static")
COMMAND = re.compile(r"`(lifelog|uv|brew|apt|gcloud) |\blifelog (link|sync|import)\b|(?<![\w-])--[a-z]{2}|\bchmod ")


def phrases_in(path):
    written = path.read_text(encoding="utf-8").partition("export default ")[2]
    return json.loads(written.rstrip(";\n").replace(",\n}", "\n}"))


def test_every_phrase_has_its_vietnamese():
    known = {}
    for path in (STATIC / "vietnamese").glob("*.js"):
        known |= {} if path.stem == "index" else phrases_in(path)
    own = [path for folder in (".", "parts", "views") for path in (STATIC / folder).glob("*.js")]
    code = "".join(path.read_text(encoding="utf-8") for path in own)
    used = {*re.findall(r'\bt\(\s*"([^"]+)"', code), *re.findall(r'"(\{\} [^"]+)"\s*[,)]', code)}
    assert used - known.keys() == set()
    assert [phrase for phrase, own in known.items() if phrase.count("{}") != own.count("{}")] == []


def test_every_message_of_the_server_has_its_vietnamese_and_names_no_command():
    vietnamese, english = (phrases_in(STATIC / "messages" / name) for name in ("vietnamese.js", "english.js"))
    written = templates()
    assert {template: file for template, file in written.items() if template not in vietnamese} == {}
    shown = [*vietnamese.values(), *(english.get(template, template) for template in written)]
    assert [text for text in shown if COMMAND.search(text)] == []
    for wordings in (vietnamese, english):
        assert [template for template, own in wordings.items() if template.count("{}") != own.count("{}")] == []
