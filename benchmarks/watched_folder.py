"""How long it takes to find that nothing in a watched folder has changed.

python benchmarks/watched_folder.py [--files 50000]
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

from lifelog_ingest.watching import folders
from lifelog_ingest.watching.folder_scan import FolderMarks, key_of, scan
from lifelog_resources.home import Home

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--files", type=int, default=50_000)
    count = parser.parse_args().files
    with tempfile.TemporaryDirectory() as scratch:
        vault = Path(scratch).resolve() / "vault"
        for number in range(count):
            (path := vault / str(number % 50) / str(number % 2000) / f"{number}.md").parent.mkdir(
                parents=True, exist_ok=True
            )
            path.write_text(f"Note {number}")
        os.environ["LIFELOG_WATCH_FOLDERS"] = str(vault)
        home = Home(Path(scratch) / "home")
        marks = FolderMarks(home, vault)
        marks.files = {key_of(name): mark for name, mark in scan(home, vault, marks).changed.items()}
        marks.save()
        for name, work in (("the sensor's look", folders.changes), ("a sync's", folders.take_in)):
            started = time.perf_counter()
            assert not work(home)
            print(f"{name}: {time.perf_counter() - started:.2f} s for {count:,} files")
