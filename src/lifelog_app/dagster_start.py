"""Before the daemon starts: make the instance, and end the runs that the last `up` left unfinished."""

from lifelog_assets.instance import open_instance
from lifelog_assets.runs import live_runs

if __name__ == "__main__":
    with open_instance() as instance:
        live_runs(instance, grace=False)
