"""Paired devices: the owner's list of them, and each one's report on itself."""

import shutil
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field, ValidationError
from starlette.concurrency import run_in_threadpool

from lifelog_app.pairing import hosts_with, is_local, pairing_link, qr_image, server_address
from lifelog_app.request_home import ServedHome
from lifelog_app.settings.changes import change_settings
from lifelog_core.errors import LifelogError
from lifelog_core.masking import mask
from lifelog_ingest.edits.devices import pair, revoke
from lifelog_ingest.request_bodies import bounded
from lifelog_recall.devices import DeviceList, list_devices
from lifelog_resources.decisions.devices import Device, Devices
from lifelog_resources.home import LOW_DISK, Home

_MAX_REPORT = 2**16

router = APIRouter(tags=["devices"])


class DeviceReport(BaseModel):
    problems: list[Annotated[str, Field(max_length=300)]] = Field(max_length=20)


class Warnings(BaseModel):
    warnings: list[str]


class NewDevice(BaseModel):
    name: str
    url: str | None = Field(None, max_length=300, description="The server as the device reaches it.")


class Pairing(BaseModel):
    link: str = Field(description="It holds the device's token, and is given only now.")
    qr: str = Field(description="The link as a QR code, in a `data:` URL.")
    is_local: bool = Field(description="Whether the link works only on this machine.")


@router.get("/api/devices")
def devices(home: ServedHome) -> DeviceList:
    """Each paired device, with its last contact and the problems that it reported."""
    return list_devices(home)


@router.post("/api/devices")
def post_device(home: ServedHome, body: NewDevice) -> Pairing:
    """Pair a device. A `url` that the server does not answer at yet is added to `hosts`."""
    address = server_address(home, body.url)
    token = pair(home, body.name)
    try:
        if hosts := hosts_with(home, address):
            change_settings(home, {"hosts": hosts})
    except LifelogError:
        revoke(home, body.name)
        raise
    link = pairing_link(address, token)
    return Pairing(link=link, qr=qr_image(link), is_local=is_local(address))


@router.delete("/api/devices", status_code=204)
def delete_device(home: ServedHome, name: str) -> None:
    """End a device's token, at once. What it sent is kept."""
    revoke(home, name)


def _take(home: Home, device: Device | None, report: DeviceReport) -> Warnings:
    if device:
        home.shared(Devices).report(device, [mask(problem) for problem in report.problems])
    warnings = [f"{listed.name} has gone quiet" for listed in list_devices(home).devices if listed.quiet]
    if shutil.disk_usage(home.root).free < LOW_DISK:
        warnings.append("The server's disk is low")
    return Warnings(warnings=warnings)


@router.post(
    "/devices/report",
    openapi_extra={
        "requestBody": {"required": True, "content": {"application/json": {"schema": DeviceReport.model_json_schema()}}}
    },
)
async def report(request: Request, home: ServedHome) -> Warnings:
    """A device says what is wrong with it now, such as a missing permission. The reply is for its tray."""
    try:
        sent = DeviceReport.model_validate_json(b"".join([block async for block in bounded(request, _MAX_REPORT)]))
    except ValidationError as error:
        raise LifelogError(f"`problems` must be a short list of texts: {error.errors()[0]['msg']}") from None
    return await run_in_threadpool(_take, home, getattr(request.state, "device", None), sent)
