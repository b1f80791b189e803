import click

from lifelog_app.output import json_option, print_json, say

_SHOWN_CHARACTERS = 300


@click.command("notes")
@click.argument("note_id", metavar="[ID]", required=False)
@click.option("--tag", "tags", multiple=True, help="Only those with this tag.")
@click.option("--type", "note_type", help="Only those of this type, such as decision.")
@click.option("--project", help="Only this project's.")
@click.option("--words", default="", help="Only those that hold all of these words.")
@click.option("--since", metavar="DATE")
@click.option("--until", metavar="DATE")
@click.option("--limit", default=50, show_default=True)
@click.option("--offset", default=0)
@json_option
def command(
    note_id: str | None,
    tags: tuple[str, ...],
    note_type: str | None,
    project: str | None,
    words: str,
    since: str | None,
    until: str | None,
    limit: int,
    offset: int,
    as_json: bool,
) -> None:
    """List notes, newest first, with those of your Markdown files. With an ID, print that one."""
    from lifelog_recall.notes.listing import list_notes, shown_note
    from lifelog_resources.home import Home

    if note_id:
        note = shown_note(Home(), note_id)
        print_json(note.model_dump(mode="json")) if as_json else say(note.told())
        return
    chosen_type = note_type.strip().lower() if note_type else None
    found = list_notes(
        Home(),
        tags=tags,
        type=chosen_type,
        project=project,
        words=words,
        since=since,
        until=until,
        limit=limit,
        offset=offset,
    )
    if as_json:
        print_json(found.model_dump(mode="json"))
        return
    say("\n\n".join(note.told(_SHOWN_CHARACTERS) for note in found.notes) or "No notes.")
    if found.next_offset:
        say(f"\nOf {found.total:,} in all. More: --offset {found.next_offset}")
