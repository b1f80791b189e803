"""Commands that the shell hooks left, one to a file. Masking them here keeps that work away from the prompt."""

import time

from lifelog_clients.agent.outbox import Outbox
from lifelog_clients.folder import Folder
from lifelog_clients.masking import mask_cut


def collect_commands(folder: Folder, outbox: Outbox) -> None:
    for path in sorted(folder.part("shell").iterdir()):
        try:
            began, ended, status, cwd, command, _ = path.read_bytes().decode(errors="replace").split("\0")
            at, until = (float(text.replace(",", ".")) for text in (began, ended))
            done = {"cmd": mask_cut(command, 2000), "cwd": cwd, "status": int(status)}
            uid = f"shell:{outbox.device}:{path.name}"
            outbox.add("shell", at, done | {"seconds": round(max(until - at, 0), 3)}, uid=uid)
        except ValueError:
            if time.time() - path.stat().st_mtime < 60:  # Still being written.
                continue
        path.unlink()
