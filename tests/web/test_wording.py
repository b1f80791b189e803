"""All that the app says has its Vietnamese, and names no command."""

import json
import re
from pathlib import Path

import lifelog_app.web

STATIC = Path(lifelog_app.web.__file__).with_name("static")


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
