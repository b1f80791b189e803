import click


@click.command("worker")
def command() -> None:
    """Take runs of a backfill from `broker_url`, until stopped. It needs the same home folder."""
    import os
    import socket

    from lifelog_assets.cluster import work
    from lifelog_resources.home import Home

    work(Home(), f"lifelog-{os.getpid()}@{socket.gethostname()}")
