import click

from lifelog_app.output import json_option, print_json, say


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Check the set-up, and say what to do about each fault. Exits 1 if something cannot work."""
    from lifelog_app.doctor import examine
    from lifelog_resources.home import Home

    findings = examine(Home())
    if as_json:
        print_json({"findings": [one.model_dump() for one in findings]})
    else:
        say("\n".join(f"{one.level:<5} {one.name}: {one.message}" for one in findings))
    if any(one.level == "fail" for one in findings):
        raise SystemExit(1)
