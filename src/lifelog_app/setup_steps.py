"""The steps of `lifelog setup`. Enter leaves a step as it is, so it is safe to run again."""

import os
import shlex
import socket
import sys
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import click
from pydantic import ValidationError
from rich.progress import Progress

from lifelog_app import service
from lifelog_app.client_files import lifelog_command, write_clients
from lifelog_app.output import say
from lifelog_app.pairing import hosts_with, local_address, pairing_link, server_address, show_link
from lifelog_app.startup import CONSENT
from lifelog_clients.folder import Folder, write_whole
from lifelog_core.errors import LifelogError
from lifelog_core.settings.general import GeneralSettings
from lifelog_ingest.edits.devices import pair
from lifelog_ingest.edits.voices import enroll
from lifelog_resources.home import Home
from lifelog_resources.llm.ollama import LOCAL_MODEL, LOCAL_MODEL_SIZE, installed_models, ollama_address, pull_model
from lifelog_resources.storage.config_file import save_settings


def _ask(question: str, default: str = "") -> str:
    return str(click.prompt(question, default=default, show_default=bool(default))).strip()


def _path(typed: str) -> Path:
    """A terminal quotes or escapes the name of a file that is dropped on it."""
    plain = Path(typed).expanduser()
    return (plain if plain.exists() else Path(typed.strip("'\"").replace("\\ ", " ")).expanduser()).absolute()


def _save(home: Home, name: str, values: list[str]) -> None:
    save_settings(home.config, **{name: values})
    if os.environ.get(variable := f"LIFELOG_{name.upper()}"):
        say(f"Saved, but {variable} is set and wins over it.")


def _languages(home: Home) -> None:
    typed = _ask("Languages that you speak, main one first, such as vi,en", ",".join(home.settings.language))
    try:
        codes = GeneralSettings.model_validate({"language": typed}).language
    except ValidationError as error:
        raise LifelogError(error.errors()[0]["msg"].removeprefix("Value error, ")) from None
    if codes != home.settings.language:
        _save(home, "language", list(codes))


def _voice(home: Home) -> None:
    if typed := _ask("A recording of about 30 s of you speaking alone (Enter skips)"):
        if not _path(typed).is_file():
            raise LifelogError(f"There is no file {_path(typed)}")
        enroll(home, _path(typed), me=True)
        say("Learned your voice.")


def _projects(home: Home) -> None:
    listed = ", ".join(home.settings.claude_projects) or "none"
    say(f"Sessions are kept only for the folders that you list. Now: {listed}")
    while typed := _ask("A project's folder to add (Enter goes on)"):
        if "*" not in typed and not _path(typed).is_dir():
            raise LifelogError(f"There is no folder {_path(typed)}")
        _save(home, "claude_projects", list(dict.fromkeys([*Home().settings.claude_projects, str(_path(typed))])))


def _devices(home: Home) -> None:
    if not Folder().link.exists() and click.confirm("Record this computer's apps, copies and meetings?"):
        write_whole(Folder().link, pairing_link(local_address(home), pair(home, socket.gethostname().split(".")[0])))
        say(f"Paired. Its settings go in {Folder().settings}.")
    while name := _ask("A name for another device, such as phone or chrome (Enter goes on)"):
        home.follow_config()
        suggested = next(iter(home.settings.hosts), local_address(home))
        address = server_address(home, _ask("The server's address from there", suggested))
        if hosts := hosts_with(home, address):
            _save(home, "hosts", hosts)
        show_link(pairing_link(address, pair(home, name)))


def _agents(home: Home) -> None:
    say(f"Any MCP client can run: {shlex.quote(lifelog_command())} mcp")
    if typed := _ask("A folder for the Claude Code plugin, the extension, the shell hooks and Zalo (Enter skips)"):
        say(write_clients(home, _path(typed)))


def _service(home: Home) -> None:
    if click.confirm("Run lifelog in the background, from now and at each sign-in?"):
        say(
            service.install(home, urlsplit(local_address(home)).port or 8000, server=True, agent=Folder().link.exists())
        )
    else:
        say(f"Start it yourself with `lifelog up`{' and `lifelog-agent run`' * Folder().link.exists()}.")


def use_local_model(home: Home) -> None:
    """Have Ollama download a small model if it lacks it, and name that model in the settings."""
    name, address = f"ollama_chat/{LOCAL_MODEL}", ollama_address(home.settings)
    if home.settings.llm_model not in (None, name):
        raise LifelogError(f"llm_model is already {home.settings.llm_model}. Take that setting out first.")
    if not find_spec("litellm"):
        raise LifelogError(
            "A language model needs the `cloud` extra: `uv run --extra cloud lifelog setup --local-model`"
        )
    if LOCAL_MODEL not in installed_models(address):
        with Progress() as progress:
            bar = progress.add_task(f"Downloading {LOCAL_MODEL}", total=None)
            for done, size in pull_model(address, LOCAL_MODEL):
                progress.update(bar, completed=done, total=size)
    save_settings(home.config, llm_model=name)
    say(f"Episodes' text now goes to {LOCAL_MODEL} at {address}. The next sync reads every day again, newest first.")


def _language_model(home: Home) -> None:
    if home.settings.llm_model:
        say(f"Now: {home.settings.llm_model}")
        return
    say("Optional. It checks the promises and decisions that lifelog finds, and adds facts and summaries.")
    try:
        is_wanted = click.confirm(f"Use {LOCAL_MODEL} through Ollama? It is a download of {LOCAL_MODEL_SIZE}")
    except click.Abort:
        if sys.stdin.isatty():
            raise
        return  # A script's answers may end before this optional step.
    if is_wanted:
        use_local_model(home)


_STEPS = {
    "Languages": _languages,
    "Your voice": _voice,
    "Claude Code projects": _projects,
    "Devices": _devices,
    "MCP": _agents,
    "Background service": _service,
    "Local language model": _language_model,
}


def walk_through() -> None:
    say(f"Your data is in {Home().root}.\n{CONSENT}")
    for number, (title, step) in enumerate(_STEPS.items(), 1):
        click.secho(f"\n{number}/{len(_STEPS)} {title}", bold=True)
        while True:
            home = Home()  # With what the last step saved.
            try:
                step(home)
                break
            except (LifelogError, OSError) as error:
                say(str(error))
    say("\nDone. `lifelog doctor` checks it all.")
