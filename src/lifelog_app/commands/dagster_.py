import click


@click.command("dagster", context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def command(arguments: tuple[str, ...]) -> None:
    """Run Dagster's own CLI on the owner's instance. The code location is `lifelog_assets.definitions`."""
    import os
    import sys

    from lifelog_assets.instance import LOCATION, prepare
    from lifelog_resources.home import Home

    os.environ["LIFELOG_HOME"] = str(Home().root)
    prepare()
    targets = ("-m", "--module-name", "-f", "--python-file", "-w", "--workspace", "--package-name", "--grpc")
    if not any(argument.startswith(targets) for argument in arguments):
        os.environ.setdefault("DAGSTER_MODULE_NAME", LOCATION)
    sys.stdout.flush()
    os.execv(sys.executable, [sys.executable, "-m", "dagster", *arguments])
