import click

from lifelog_app.output import note, say

_KEPT_VARIABLES = (
    "LIFELOG_MODEL_CACHE",
    "LIFELOG_VOICE_MODEL",
    "LIFELOG_TIMEZONE",
    "LIFELOG_LANGUAGE",
    "LIFELOG_TOKEN",
)


@click.command("demo")
@click.option("--port", type=click.IntRange(1, 65535), help="Else 8001, or a free one.")
@click.option("--no-open", is_flag=True, help="Print the link, and open no browser.")
def command(port: int | None, no_open: bool) -> None:
    """Open the web app on a fictional week, in a temporary home. Your own data is not touched."""
    import os
    import signal
    import sys
    import tempfile
    import threading
    import webbrowser
    from pathlib import Path

    from lifelog_app.demo import fill
    from lifelog_app.server import create_app
    from lifelog_app.server_socket import free_port, listen, serve
    from lifelog_app.syncing import sync
    from lifelog_app.web.sign_in import sign_in_link
    from lifelog_resources.home import Home
    from lifelog_resources.notifications import record_address
    from lifelog_resources.storage.config_file import save_settings

    # The owner's own variables could name their database, their folders or a paid model.
    for name in [name for name in os.environ if name.startswith("LIFELOG_")]:
        if name not in _KEPT_VARIABLES:
            del os.environ[name]
    # Its recording is in English, and clear enough for the smallest model.
    languages = dict.fromkeys([*os.environ.pop("LIFELOG_LANGUAGE", "").replace(",", " ").split(), "en"])
    settings = {"language": list(languages), "asr_model": "openai/whisper-tiny", "picture_model": "off"}
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, lambda *_: sys.exit())
    port = port or free_port(8001)
    with tempfile.TemporaryDirectory(prefix="lifelog-demo-") as folder, listen("127.0.0.1", port) as listener:
        os.environ["LIFELOG_HOME"] = folder
        note("Making a fictional week. It is deleted when you stop this with Ctrl-C.")
        save_settings(Path(folder, "config.toml"), **settings)
        fill(home := Home())
        record_address(home, f"http://127.0.0.1:{port}")
        for cause in dict.fromkeys(failure.cause for failure in sync(home)):
            note(f"Part of it could not be made: {cause}")
        say(link := sign_in_link(home, f"http://127.0.0.1:{port}"))
        if not no_open:
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        serve(create_app(home), listener)
