"""The picture of an image episode."""

import io
from typing import Annotated

from fastapi import APIRouter, Query, Response

from lifelog_app.request_home import ServedHome
from lifelog_core.errors import NotFoundError
from lifelog_recall.episodes import episode

router = APIRouter(prefix="/api", tags=["episodes"])

_LONGEST_SIDE = 1600


@router.get("/episodes/{episode_id}/image", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}})
def get_image(
    home: ServedHome, episode_id: str, side: Annotated[int, Query(ge=16, le=_LONGEST_SIDE)] = _LONGEST_SIDE
) -> Response:
    """As a JPEG of at most `side` pixels each way, whatever format it came in."""
    import pillow_heif
    from PIL import Image, ImageOps

    pillow_heif.register_heif_opener()
    uids = [turn.uid for turn in episode(home, episode_id, kinds=["image"]).turns if turn.uid]
    named = {event.text("sha256") for event in home.ledger.events_by_uid(uids[:1])}
    try:
        with Image.open(home.raw.path(next(event for event in named if event.isalnum()))) as picture:
            picture.thumbnail((side, side))
            ImageOps.exif_transpose(picture).convert("RGB").save(jpeg := io.BytesIO(), "JPEG", quality=88)
    except (StopIteration, OSError):
        raise NotFoundError("Its picture is not here") from None
    return Response(jpeg.getvalue(), media_type="image/jpeg")
