"""What a day's pictures show, as vectors."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from lifelog_core.errors import LifelogError
from lifelog_core.records import Event, Failure
from lifelog_core.sources import type_of
from lifelog_resources.home import Home
from lifelog_resources.pictures import PictureEmbedding, file_of, picture_model_name, town_of
from lifelog_resources.storage.day_tables import RAW_EVENTS, TRANSCRIPTS
from lifelog_resources.storage.memo import memo_key


class PictureModel:
    """The picture model of the settings. It is downloaded when the first picture needs it."""

    def __init__(self, home: Home) -> None:
        self._home, self.name = home, picture_model_name(home)
        self._failure = ""

    def vectors(self, picture: Event) -> list[bytes]:
        """One for each frame, from the memo if it is there."""
        key = "picture:" + memo_key(picture.text("sha256"), self.name)
        return list(map(bytes.fromhex, self._home.memo.remember(key, [picture.id], lambda: self._embedded(picture))))

    def _embedded(self, picture: Event) -> list[str]:
        from lifelog_resources.models.image_text import upright_frames
        from lifelog_resources.models.siglip import Siglip

        if self._failure:  # A download is slow to fail, and is not tried for each picture.
            raise LifelogError(self._failure)
        try:
            model = Siglip(self.name)
        except LifelogError as error:
            self._failure = str(error)
            raise
        frames = upright_frames(self._home, picture, (1024, 1024))
        return [model.embed_picture(frame).astype(np.float16).tobytes().hex() for frame in frames]


def embeddings_of(home: Home, day: date, model: PictureModel, failures: list[Failure]) -> Iterator[PictureEmbedding]:
    """A picture that cannot be embedded is added to `failures`, and can still be found by its town."""
    events = home.days.read(RAW_EVENTS, day)
    pictures = {event.uid: event for event in events if type_of(event).has_picture and file_of(home, event)}
    for turn in home.days.read(TRANSCRIPTS, day) if pictures else ():
        if not (picture := pictures.pop(turn.uid or "", None)):
            continue
        town, vectors = town_of(home, picture), [b""]
        try:
            vectors = model.vectors(picture) if model.name else vectors
        except LifelogError as error:
            failures.append(Failure(picture.id, str(error)))
        for vector in vectors:
            town_keys = " ".join(town.name_keys if town else ())
            yield PictureEmbedding(turn.episode_id, turn.n, turn.ts, town_keys, model.name, vector)
