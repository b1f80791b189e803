"""The `lifelog` command. Each module in `commands` gives one `command`, and imports what is slow only when it runs."""

import importlib
import pkgutil
from typing import Any

import click

from lifelog_app import commands
from lifelog_core.errors import LifelogError


def _typed(module: str) -> str:
    return module.rstrip("_").replace("_", "-")


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(_typed(module.name) for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for module in pkgutil.iter_modules(commands.__path__):
            if _typed(module.name) == cmd_name:
                command: click.Command = importlib.import_module(f"{commands.__name__}.{module.name}").command
                return command
        return None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly on this one, as `lifelog show ID | head` needs.
        except (LifelogError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except Exception as error:
            # SQLAlchemy's error, for the ledger's database or Dagster's, holds the driver's. Neither is imported here.
            if type(cause := getattr(error, "orig", None) or error).__name__ not in (
                "OperationalError",
                "DatabaseError",
            ):
                raise
            advice = "Is the disk full? `lifelog check` looks for damage."
            raise click.ClickException(f"A database cannot be used: {str(cause).strip()}. {advice}") from None


@click.group("lifelog", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lifelog")
def main() -> None:
    """A private memory of your life, for you and your agents to question."""
