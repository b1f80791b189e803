"""Writing the clients that other programs load into a folder of the owner's."""

import json
import shlex
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

import lifelog_clients
from lifelog_app.pairing import local_address
from lifelog_clients.folder import write_whole
from lifelog_mcp.prompts import REVIEW_DESCRIPTION, REVIEW_YESTERDAY
from lifelog_resources.home import Home
from lifelog_resources.storage.atomic_files import write_text

_CLIENTS = Path(lifelog_clients.__file__).parent


def lifelog_command(name: str = "lifelog") -> str:
    """The full path of one of lifelog's commands, since a service or an editor lacks the shell's PATH."""
    return str(Path(sys.executable).with_name(name))


def _write_plugin(home: Home, folder: Path, address: str) -> None:
    token_file = home.root / "token"
    if home.token == home.settings.token:
        write_whole(token_file := folder.with_suffix(".token"), home.token)

    def hook(action: str) -> list[object]:
        # -P keeps the project's own folder off Python's path. Exit status 2 would block the session.
        line = [sys.executable, "-P", "-m", "lifelog_clients.claude_code", action, address, str(token_file)]
        return [{"hooks": [{"type": "command", "command": f"{shlex.join(line)} || true", "timeout": 5}]}]

    about = {
        "name": "lifelog",
        "description": "Your lifelog's tools and each project's context. Keeps allowed sessions.",
    }
    server = {"command": lifelog_command(), "args": ["mcp"], "env": {"LIFELOG_HOME": str(home.root)}}
    files = {
        ".claude-plugin/plugin.json": about | {"version": version("lifelog")},
        ".claude-plugin/marketplace.json": {
            "name": "lifelog",
            "owner": {"name": "lifelog"},
            "plugins": [about | {"source": "./"}],
        },
        ".mcp.json": {"mcpServers": {"lifelog": server}},
        "hooks/hooks.json": {
            "hooks": {"SessionStart": hook("start"), "Stop": hook("stop"), "SessionEnd": hook("stop")}
        },
    }
    for name, content in files.items():
        write_text(folder / name, json.dumps(content, indent=2) + "\n")
    front_matter = f"---\nname: review-yesterday\ndescription: {json.dumps(REVIEW_DESCRIPTION)}\n---\n"
    write_text(folder / "skills/review-yesterday/SKILL.md", f"{front_matter}\n{REVIEW_YESTERDAY}")


def write_clients(home: Home, folder: Path, address: str | None = None) -> str:
    """Write the clients' files into the folder. Returns the steps that are left to the owner."""
    for name in ("chrome", "shell", "zalo"):
        shutil.copytree(
            _CLIENTS / name, folder / name, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules")
        )
    for name in ("chrome", "zalo"):
        shutil.copytree(_CLIENTS / "shared", folder / name / "shared", dirs_exist_ok=True)
    _write_plugin(home, folder / "claude-code", address or local_address(home))
    at = shlex.quote(str(folder))
    return (
        f"Chrome       (cd {at}/chrome && npm install), then Load unpacked in chrome://extensions\n"
        f"zsh          echo {shlex.quote(f'source {at}/shell/lifelog.zsh')} >> ~/.zshrc\n"
        f"bash         echo {shlex.quote(f'source {at}/shell/lifelog.bash')} >> ~/.bashrc\n"
        f"Zalo         cd {at}/zalo && npm install && node sensor.js\n"
        f"Claude Code  claude plugin marketplace add {at}/claude-code && claude plugin install lifelog@lifelog"
    )
