import click

from lifelog_app.output import say


@click.group("categories", invoke_without_command=True)
@click.pass_context
def command(context: click.Context) -> None:
    """List the rules and goals of time use, or change one."""
    if context.invoked_subcommand:
        return
    from lifelog_core.time_use.rules import GOAL_SET, RULE_SET, Rules, goals_of
    from lifelog_resources.home import Home

    decisions = Home().ledger.decisions
    for rule in Rules(decisions(RULE_SET)).all():
        say(f"{rule.category:<16} {rule.kind:<7} {rule.pattern}")
    for goal in goals_of(decisions(GOAL_SET)):
        say(f"{goal.category:<16} goal    at {'most' if goal.at_most else 'least'} {goal.minutes} min a {goal.per}")


@command.command("rule")
@click.argument("kind", type=click.Choice(["app", "site", "folder"], case_sensitive=False))
@click.argument("pattern")
@click.argument("category")
def rule_(kind: str, pattern: str, category: str) -> None:
    """Put an app, a site or a folder in a category. An empty CATEGORY takes the rule away."""
    from lifelog_core.time_use.rules import Rule
    from lifelog_ingest.edits.time_rules import set_rule
    from lifelog_resources.home import Home

    if len(pattern) > 500 or len(category) > 60:
        raise click.UsageError("A pattern has at most 500 characters, and a category 60.")
    set_rule(Home(), Rule.model_validate({"kind": kind, "pattern": pattern, "category": category}))


@command.command("goal")
@click.argument("category")
@click.argument("minutes", type=click.IntRange(0, 7 * 1440))
@click.option("--weekly", is_flag=True, help="The minutes are for a week, not a day.")
@click.option("--at-most", is_flag=True, help="It is a limit.")
def goal_(category: str, minutes: int, weekly: bool, at_most: bool) -> None:
    """Set a category's goal. 0 takes it away."""
    from lifelog_core.time_use.rules import Goal
    from lifelog_ingest.edits.time_rules import set_goal
    from lifelog_resources.home import Home

    goal = Goal(category=category[:60], minutes=minutes)
    # Only the flags that were given narrow which goals a 0 takes away.
    if weekly:
        goal.per = "week"
    if at_most:
        goal.at_most = True
    set_goal(Home(), goal)
