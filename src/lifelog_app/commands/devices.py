from pathlib import Path

import click

from lifelog_app.output import answer, json_option, print_json, say


@click.group("devices")
def command() -> None:
    """Pair the devices that feed the lifelog, and get their programs."""


@command.command("add")
@click.argument("name")
@click.option("--url", help="The server as the device reaches it. Else the first of `hosts`, or this machine.")
@json_option
def add(name: str, url: str | None, as_json: bool) -> None:
    """Print a link and a QR code, with a token that can write but not read."""
    from lifelog_app.pairing import pairing_link, server_address, show_link
    from lifelog_ingest.edits.devices import pair
    from lifelog_resources.home import Home

    home = Home()
    address = server_address(home, url)
    token = pair(home, name)
    if as_json:
        print_json({"token": token, "link": pairing_link(address, token)})
    else:
        show_link(pairing_link(address, token))


@command.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Show each device's last contact, and any problem that it reported."""
    from lifelog_recall.devices import list_devices
    from lifelog_resources.home import Home

    answer(list_devices(Home()), as_json)


@command.command("revoke")
@click.argument("name")
def revoke_(name: str) -> None:
    """End a device's token, at once. What it sent is kept."""
    from lifelog_ingest.edits.devices import revoke
    from lifelog_resources.home import Home

    revoke(Home(), name)
    say(f"{name} can no longer send.")


@command.command("write")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--url", help="The server, for the plugin's hooks. Else where it listens on this machine.")
def write(folder: Path, url: str | None) -> None:
    """Write the Chrome extension, the shell hooks, the Zalo sensor and the Claude Code plugin into FOLDER."""
    from lifelog_app.client_files import write_clients
    from lifelog_app.pairing import server_address
    from lifelog_resources.home import Home

    home = Home()
    say(write_clients(home, folder.expanduser().absolute(), server_address(home, url) if url else None))
