"""Settings of the briefs that `lifelog up` sends unasked."""

import re
from datetime import time
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field, field_validator

_OFF = ("", "off", "none", "false")
_CLOCK = re.compile(r"(\d\d?)(?:[:.h](\d\d)?(?::00)?)? ?(?:([ap])\.?m\.?)?")


def _clock(typed: str) -> str:
    """A time of day as HH:MM, from 7:30, 7.30, 7h30 or 7:30 pm."""
    found = _CLOCK.fullmatch(typed.strip())
    if not found or int(found[1]) > (12 if found[3] else 24) or int(found[2] or 0) > 59:
        raise ValueError(f"{typed[:20]!r} is not a time of day such as 07:30")
    hour = int(found[1]) % 12 + (12 if found[3] == "p" else 0) if found[3] else int(found[1]) % 24
    return f"{hour:02}:{found[2] or '00'}"


def _clock_or_off(value: object) -> str:
    return "off" if (typed := str(value).strip().lower()) in _OFF else _clock(typed)


def _hours_or_off(value: object) -> str:
    if (typed := str(value).strip().lower()) in _OFF:
        return "off"
    if len(ends := re.split(r"[-–—]| to ", typed)) != 2:
        raise ValueError(f"{typed[:30]!r} is not two times of day such as 22:00-07:00")
    return "-".join(map(_clock, ends))


def _urls(value: object) -> object:
    """A comma may stand inside one, as between the addresses of a mail."""
    return re.split(r"[\s,;]+(?=\w+://)", value.strip()) if isinstance(value, str) and value.strip() else value or ()


class BriefSettings(BaseModel):
    morning_brief_at: Annotated[str, BeforeValidator(_clock_or_off)] = Field(
        "07:30", description="When the morning brief is sent, or `off`."
    )
    meeting_brief_minutes: int = Field(
        15, ge=0, le=1440, description="How long before a meeting its brief is sent. 0 sends none."
    )
    quiet_hours: Annotated[str, BeforeValidator(_hours_or_off)] = Field(
        "22:00-07:00", description="When nothing is sent, or `off`."
    )
    notify_desktop: bool = Field(True, description="Whether a brief is announced on this machine's screen.")
    notify_urls: Annotated[tuple[str, ...], BeforeValidator(_urls)] = Field(
        (), repr=False, description="Apprise URLs of your own phone or mailbox, such as `ntfys://TOPIC`."
    )
    notify_details: bool = Field(False, description="Whether a notification holds the brief, and not just its link.")
    notify_address: str | None = Field(
        None, description="The web app's address in links, such as a Tailscale one. Else the one that `up` prints."
    )

    @field_validator("notify_urls")
    @classmethod
    def _have_schemes(cls, urls: tuple[str, ...]) -> tuple[str, ...]:
        if not all(re.match(r"\w{1,20}://", url) for url in urls):  # The message must not quote what may be a key.
            raise ValueError("each must be an Apprise URL, such as ntfys://TOPIC")
        return urls

    def is_quiet_at(self, clock: time) -> bool:
        if self.quiet_hours == "off":
            return False
        start, end = map(time.fromisoformat, self.quiet_hours.split("-"))
        return start <= clock < end if start <= end else clock >= start or clock < end
