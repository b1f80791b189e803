import click

from lifelog_app.output import json_option, note, print_json, say


@click.command("remember")
@click.argument("text", nargs=-1, required=True)
@click.option("--type", "note_type", default="context", show_default=True, help="Such as decision or preference.")
@click.option("--tag", "tags", multiple=True)
@click.option("--project", default="", help="The name of the project's folder.")
@click.option("--importance", default=0.5, show_default=True, help="From 0 to 1.")
@click.option("--pinned", is_flag=True, help="Always put it in the project's brief.")
@json_option
def command(
    text: tuple[str, ...],
    note_type: str,
    tags: tuple[str, ...],
    project: str,
    importance: float,
    pinned: bool,
    as_json: bool,
) -> None:
    """Write a note. With - as TEXT, it is read from standard input."""
    from pydantic import ValidationError

    from lifelog_core.errors import LifelogError
    from lifelog_core.notes import LONGEST, NoteContent
    from lifelog_ingest.edits.notes import masked_fields, write_once
    from lifelog_recall.notes.listing import shown_note
    from lifelog_resources.home import Home

    written = click.open_file("-", errors="replace").read(LONGEST + 1) if text == ("-",) else " ".join(text)
    fields = {"type": note_type, "tags": list(tags), "project": project, "importance": importance, "pinned": pinned}
    try:
        content = NoteContent.model_validate({"text": written, **fields})
    except ValidationError as error:
        raise LifelogError(f"The note's {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}") from None
    home = Home()
    note_id, is_new = write_once(home, content)
    if masked := masked_fields(content):
        note("Part of it looks like a secret, and is stored with a mask.")
    if as_json:
        print_json(shown_note(home, note_id, masked).model_dump(mode="json"))
    else:
        say(f"Saved as {note_id}." if is_new else f"Note {note_id} says so already, and nothing was stored.")
