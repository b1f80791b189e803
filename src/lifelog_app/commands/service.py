import click

from lifelog_app.commands.serve import port_option
from lifelog_app.output import say


@click.group("service")
def command() -> None:
    """Run lifelog in the background from sign-in on, with launchd or systemd."""


@command.command()
@port_option
@click.option("--server/--no-server", default=True, help="Run `lifelog up`. On by default.")
@click.option("--agent/--no-agent", default=None, help="Run the desktop agent. On if it is paired.")
def install(port: int, server: bool, agent: bool | None) -> None:
    """Install and start it, with the `LIFELOG_*` variables that are set now. Run it again after an upgrade."""
    from lifelog_app import service
    from lifelog_clients.folder import Folder
    from lifelog_resources.home import Home

    agent = Folder().link.exists() if agent is None else agent
    if not (server or agent):
        raise click.UsageError("That leaves nothing to install.")
    say(service.install(Home(), port, server, agent))


@command.command()
def status() -> None:
    """Say whether the server and the agent are installed and running."""
    from lifelog_app import service
    from lifelog_resources.home import Home

    for name, state in service.states(Home()).items():
        say(f"{name:<14} {state}")


@command.command()
def uninstall() -> None:
    """Stop and remove it. No data is touched."""
    from lifelog_app import service

    say("\n".join(f"Stopped and removed {path}" for path in service.uninstall()) or "It was not installed.")
