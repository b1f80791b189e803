"""The demo's files: a recording, a photo, mail, a document and an address book.

`call.opus` is synthetic speech, made with Piper's voices `en_US-ljspeech` and `en_US-john`.
"""

import shutil
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from importlib import resources
from pathlib import Path
from typing import Any

from lifelog_resources.home import Home

OWNER_ADDRESS = "bao@example.org"
_DA_LAT = {1: "N", 2: (11.0, 56.0, 24.0), 3: "E", 4: (108.0, 26.0, 24.0)}
_GPS = 0x8825


def began(home: Home, item: dict[str, Any]) -> datetime:
    return datetime.combine(home.today() - timedelta(item["day"]), time.fromisoformat(item["at"]), home.zone)


def written_files(home: Home, week: dict[str, Any], folder: Path) -> Iterator[tuple[Path, datetime]]:
    """Write each file into the folder, and give it with its time."""
    for file in week["files"]:
        (path := folder / file["name"]).write_text(file["text"], encoding="utf-8")
        yield path, began(home, file)
    for number, mail in enumerate(week["mails"]):
        (path := folder / f"{number}.eml").write_bytes(_mail(number, mail, began(home, mail)))
        yield path, began(home, mail)
    with resources.as_file(resources.files(__package__) / "call.opus") as call:
        yield Path(shutil.copy(call, folder)), began(home, week["call"])
    yield _photo(folder / "Hill plots.jpg"), began(home, week["photo"])


def _mail(number: int, mail: dict[str, Any], sent_at: datetime) -> bytes:
    message = EmailMessage()
    for header in ("From", "To", "Subject"):
        message[header] = mail[header.lower()]
    message["Date"], message["Message-ID"] = format_datetime(sent_at), f"<{number}@example.org>"
    if number:
        message["References"] = "<0@example.org>"
    message.set_content(mail["text"])
    return message.as_bytes()


def _photo(path: Path) -> Path:
    """Hills under a sun, drawn here."""
    from PIL import Image, ImageDraw

    picture, exif = Image.new("RGB", (1200, 750), "#bfe0f0"), Image.Exif()
    pen = ImageDraw.Draw(picture)
    pen.ellipse((880, 90, 1020, 230), "#ffe08a")
    pen.ellipse((-300, 330, 800, 1200), "#7fb069")
    pen.ellipse((400, 420, 1600, 1300), "#4f8f52")
    exif[_GPS] = _DA_LAT
    picture.save(path, exif=exif)
    return path
