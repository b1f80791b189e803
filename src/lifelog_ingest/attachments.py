"""Photos and voice notes of chat exports: finding the file that a message names, and storing it with that message.

An importer yields `attachment_in(folder, name, message_uid)`, if that is not None, beside the message.
"""

import contextlib
import unicodedata
from pathlib import Path

from lifelog_core.errors import LifelogError
from lifelog_core.ids import digest
from lifelog_core.records import Event
from lifelog_core.sources.chat.attachments import PHOTO, SOURCE, VOICE_NOTE
from lifelog_ingest.importers import Attachment, images, recordings
from lifelog_resources.audio_files.decoding import probe, silent_video
from lifelog_resources.home import Home
from lifelog_resources.ledger.lookups import forgotten_uids
from lifelog_resources.storage.raw_files import sha256_of


def file_in(folder: Path, name: str) -> Path | None:
    """The file that an export names, if it is there. A name cannot lead out of the export's folder."""
    for form in ("NFC", "NFD") if name else ():
        with contextlib.suppress(OSError, ValueError):
            path = folder / unicodedata.normalize(form, name.replace("\\", "/"))
            if path.is_file() and ".." not in path.parts[len(folder.parts) :]:
                return path if path.resolve().is_relative_to(folder.resolve()) else None
    return None


def attachment_in(folder: Path, name: str, message_uid: str) -> Attachment | None:
    """None if the file is missing, damaged, or neither a picture nor sound. It is then read as any other file is."""
    from lifelog_resources.models.image_text import opened

    if not (path := file_in(folder, name)):
        return None
    with contextlib.suppress(LifelogError, OSError):
        if images.recognises(path, ""):
            with opened(path):
                return Attachment(path, message_uid, PHOTO.name)
        if path.suffix.lower() in recordings.SUFFIXES:
            if silent_video(path):
                return Attachment(path, message_uid, PHOTO.name, {"is_video": True})
            info = probe(path)
            return Attachment(path, message_uid, VOICE_NOTE.name, {"seconds": info.seconds, "is_video": info.is_video})
    return None


def attachment_event(attachment: Attachment, message: Event) -> Event:
    sha256 = sha256_of(attachment.path)
    payload = {"message": message.uid, "sha256": sha256, "name": attachment.path.name, **attachment.fields}
    return Event(f"{SOURCE}:{digest(message.uid, sha256)}", SOURCE, attachment.type, message.ts, payload)


def came_alone(home: Home, sha256: str) -> bool:
    """Whether the file was imported without its chat. It is not shown twice, nor brought back if it was forgotten."""
    uids = [f"image:{sha256}"]
    ledger = home.ledger
    return bool(ledger.duplicate_of(sha256, None) or ledger.events_by_uid(uids) or forgotten_uids(ledger, uids))
