"""The state of the home, and signing in and out."""

import contextlib
import os
import shutil
from datetime import date, datetime
from pathlib import Path

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from lifelog_app.doctor import Finding, examine
from lifelog_app.doctor.models import sent_outside
from lifelog_app.request_home import ServedHome
from lifelog_app.web.background_sync import BackgroundSync
from lifelog_app.web.sign_in import cookie_name, end_session, set_cookie
from lifelog_maintenance.backup import last_backup
from lifelog_maintenance.reprocess import retry
from lifelog_recall.status import Status, status
from lifelog_resources.decisions.names import Names
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.storage.sign_outs import sign_out_everywhere

router = APIRouter(prefix="/api", tags=["system"])

DEMO_MARK = "demo"
_PARTS = {"raw": "recordings", "ledger": "ledger", "derived": "derived", "markdown": "derived", "memo": "derived"}


class Session(BaseModel):
    today: date
    timezone: str
    language: str
    owner: str
    empty: bool
    latest_day: date | None = Field(description="The last day, up to today, that has an episode or activity.")
    inbox: str
    demo: bool
    dagster_ui: str | None


class Progress(Status):
    working: bool = Field(description="Whether a sync that the web app asked for is still going.")


class System(BaseModel):
    findings: list[Finding]
    disk: dict[str, int] = Field(description="Bytes in use, by part of the home.")
    disk_free: int
    sent_outside: dict[str, str]
    backed_up_at: datetime | None
    backup_folder: str | None = Field(description="The setting `backup_to`, or else where the last backup went.")


class RetryRequest(BaseModel):
    ids: list[str] = Field([], description="None means all.")


@router.get("/session")
def get_session(home: ServedHome, request: Request) -> Session:
    days = [day for day in home.days.partitions("day_journal") if day <= str(home.today())]
    return Session(
        today=OwnerClock(home).today(),
        timezone=home.zone.key,
        language=next(iter(home.settings.language), ""),
        owner=Names(home).owner,
        empty=not days and not home.ledger.counts()[0],
        latest_day=date.fromisoformat(max(days)) if days else None,
        inbox=str(home.inbox),
        demo=(home.root / DEMO_MARK).exists(),
        dagster_ui=getattr(request.app.state, "dagster_ui", None),
    )


@router.post("/session", status_code=204)
def sign_in(home: ServedHome, request: Request, response: Response) -> None:
    """Exchange the owner's token for the web app's cookie."""
    set_cookie(home, request, response)


@router.delete("/session", status_code=204)
def sign_out(home: ServedHome, request: Request, response: Response) -> None:
    """End this browser's session. A copy of its cookie is refused too."""
    end_session(home, request)
    response.delete_cookie(cookie_name(home), httponly=True, samesite="strict")


@router.delete("/sessions", status_code=204)
def sign_out_all(home: ServedHome, response: Response) -> None:
    """End every browser's session, and every sign-in link printed so far. Tokens keep working."""
    sign_out_everywhere(home)
    response.delete_cookie(cookie_name(home), httponly=True, samesite="strict")


@router.get("/status")
def get_status(home: ServedHome) -> Progress:
    working = home.shared(BackgroundSync).working
    return Progress(**dict(status(home)), working=working)


@router.post("/sync", status_code=202)
def post_sync(home: ServedHome) -> None:
    """Start making what is pending. `/api/status` shows how far it is."""
    home.shared(BackgroundSync).ask()


@router.post("/retry", status_code=204)
def post_retry(home: ServedHome, body: RetryRequest) -> None:
    """Make what failed pending again."""
    retry(home, body.ids)


def _size(path: Path) -> int:
    total = 0
    with contextlib.suppress(FileNotFoundError):  # Derived files come and go.
        total = path.stat().st_size
        for folder, _, names in os.walk(path):
            with contextlib.suppress(FileNotFoundError):
                total += sum(Path(folder, name).stat().st_size for name in names)
    return total


@router.get("/system")
def get_system(home: ServedHome) -> System:
    """What `lifelog doctor` finds, disk use, and what is sent to which outside service."""
    disk = dict.fromkeys([*_PARTS.values(), "other"], 0)
    for path in home.root.iterdir():
        disk[_PARTS.get(path.name.partition(".")[0], "other")] += _size(path)
    free = shutil.disk_usage(home.root).free
    backup = last_backup(home)
    return System(
        findings=examine(home),
        disk=disk,
        disk_free=free,
        sent_outside=sent_outside(home),
        backed_up_at=backup[0].astimezone(home.zone) if backup else None,
        backup_folder=home.settings.backup_to or (str(backup[1]) if backup else None),
    )
