"""Finding pictures by what they show and by the town that they were taken in."""

import os
import re
import threading
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import islice

import numpy as np

from lifelog_core.days import day_of
from lifelog_core.errors import LifelogError
from lifelog_core.sources.images import IMAGE
from lifelog_core.words import words_of
from lifelog_recall.search.candidate_turns import Candidate
from lifelog_recall.search.question import Question
from lifelog_recall.search.ranking import Ranking
from lifelog_resources.home import Home
from lifelog_resources.index.rows import WindowFilter
from lifelog_resources.index.windows import WINDOWS
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.pictures import PICTURE_EMBEDDINGS, PictureEmbedding
from lifelog_resources.towns import name_key

_LEAST_SIMILARITY = 0.085
_LEAST_WHEN_NOT_ASKED_FOR = 0.11
"""Higher, since a picture that is found takes the place of "Nothing is close"."""
_BELOW_THE_BEST = 0.035
_MOST_PICTURES_WHEN_NOT_ASKED_FOR = 3
_LONGEST_TOWN_NAME = 5
_PICTURE = (
    r"\b(?:photo(?:graph)?s?|pictures?|pics?|images?|screenshots?|selfies?|videos?|hình ảnh|hinh anh|anh chup"
    r"|ảnh(?! hưởng)|(?<!tình )(?<!mô )(?<!màn )(?<!cấu )hình(?! như| thức))\b"
)
_NAMES_PICTURES = re.compile(_PICTURE, re.IGNORECASE)
_ASKING = """a all an any are at did do find for from get have i in is look me my near of on our please search show
some taken take that the those took was we were where which with bức các chụp cho có của cái đã đâu hãy hồi kiếm lúc
mình mấy những ở tại tấm tìm tôi trong vào về xem"""
_ASKING_WORDS = frozenset(_ASKING.split())
"""What a request for pictures holds besides what they show."""


class Pictures:
    """All days' picture embeddings. Get it with `home.shared`: it reads only the days that have changed."""

    def __init__(self, home: Home) -> None:
        self._days, self._lock = home.days, threading.Lock()
        self._read: dict[str, tuple[os.stat_result, list[PictureEmbedding]]] = {}

    def all(self) -> list[PictureEmbedding]:
        with self._lock:
            self._read = dict(self._current())
            return [picture for _, pictures in self._read.values() for picture in pictures]

    def _current(self) -> Iterator[tuple[str, tuple[os.stat_result, list[PictureEmbedding]]]]:
        for day in sorted(self._days.partitions(PICTURE_EMBEDDINGS.name)):
            try:
                file = self._days.path(PICTURE_EMBEDDINGS.name, day).stat()
            except FileNotFoundError:
                continue
            known = self._read.get(day)
            if known and (known[0].st_mtime_ns, known[0].st_ino) == (file.st_mtime_ns, file.st_ino):
                yield day, known
            elif self._days.has_rows(PICTURE_EMBEDDINGS, day):
                yield day, (file, self._days.read(PICTURE_EMBEDDINGS, day))


def add_pictures(home: Home, ranking: Ranking, question: Question, where: WindowFilter, wanted: int) -> None:
    """Put the pictures that answer the question first.

    All of them if it asks for pictures, and a few if it only speaks of pictures or no words come close to it.
    """
    named = _NAMES_PICTURES.search(question.text)
    opens_with_them = named and _ASKING_WORDS.issuperset(words_of(question.text[: named.start()].lower()))
    is_asked_for = bool(opens_with_them) or list(where.kinds or ()) == [IMAGE.name]
    if not question.text or (ranking.close and ranking.turns and not named and not is_asked_for):
        return
    try:
        matching = _matching(home, question, where, is_asked_for)
        most = wanted + 1 if is_asked_for else _MOST_PICTURES_WHEN_NOT_ASKED_FOR
        found = list(islice(_turns_of(home, matching, where), most))
    except LifelogError as error:
        ranking.notes.append(f"Pictures were not searched by what they show. {error}")
        return
    if found:
        places = {(candidate.turn.episode_id, candidate.turn.n) for candidate in found}
        others = [other for other in ranking.turns if (other.turn.episode_id, other.turn.n) not in places]
        ranking.turns, ranking.on_subject = found + others, ranking.on_subject | places
        ranking.closeness = max(ranking.closeness, 0)  # From 0 up, a ranking counts as close.


def _matching(home: Home, question: Question, where: WindowFilter, is_asked_for: bool) -> list[PictureEmbedding]:
    """Best first, or newest first if the question gives only a town or a time."""
    pictures = [
        picture
        for picture in home.shared(Pictures).all()
        if (not where.start or picture.ts >= where.start) and (not where.end or picture.ts < where.end)
    ]
    words = words_of(_NAMES_PICTURES.sub(" ", question.subject).lower())
    while named := _town_among(words, pictures):  # Such as a town and then its country.
        town_key, words = named
        pictures = [picture for picture in pictures if town_key in picture.town_keys.split()]
    if spans := question.dates.spans:
        clock = OwnerClock(home)
        days = {picture.ts: clock.local(picture.ts).date() for picture in pictures}
        pictures = [picture for picture in pictures if any(first <= days[picture.ts] <= last for first, last in spans)]
    telling = [at for at, word in enumerate(words) if word not in _ASKING_WORDS]
    if telling:
        least = _LEAST_SIMILARITY if is_asked_for else _LEAST_WHEN_NOT_ASKED_FOR
        return _showing(home, " ".join(words[telling[0] : telling[-1] + 1]), pictures, least)
    return sorted(pictures, key=lambda picture: picture.ts, reverse=True) if is_asked_for else []


def _town_among(words: list[str], pictures: Sequence[PictureEmbedding]) -> tuple[str, list[str]] | None:
    """The key of the longest name of a picture's town that the words hold, and the other words."""
    known = {key for keys in {picture.town_keys for picture in pictures} for key in keys.split()}
    for length in range(_LONGEST_TOWN_NAME, 0, -1):
        for at in range(len(words) - length + 1):
            if (key := name_key(" ".join(words[at : at + length]))) in known:
                return key, words[:at] + words[at + length :]
    return None


def _showing(home: Home, subject: str, pictures: Sequence[PictureEmbedding], least: float) -> list[PictureEmbedding]:
    name = home.settings.picture_model
    if not (embedded := [picture for picture in pictures if picture.vector and picture.model == name]):
        return []
    from lifelog_resources.models.siglip import Siglip, is_downloaded

    if not is_downloaded(name):
        raise LifelogError("`lifelog models pull` downloads their model.")
    vectors = np.frombuffer(b"".join(picture.vector for picture in embedded), np.float16).reshape(len(embedded), -1)
    similarity = vectors @ Siglip(name).embed_text(f"this is a photo of {subject}.")
    least = max(least, similarity.max() - _BELOW_THE_BEST)
    return [embedded[at] for at in np.argsort(-similarity, kind="stable") if similarity[at] >= least]


def _turns_of(home: Home, pictures: Sequence[PictureEmbedding], where: WindowFilter) -> Iterator[Candidate]:
    """The turn of each picture that passes the filter. A video's comes once."""
    by_day: dict[date, dict[tuple[str, int], Candidate]] = {}
    for picture in pictures:
        if (day := day_of(picture.ts, home.zone)) not in by_day:
            by_day[day] = {
                (turn.episode_id, turn.n): Candidate(turn, window, terms="", heading="")
                for window in home.days.read(WINDOWS, day)
                for turn in window.turns
            }
        candidate = by_day[day].pop((picture.episode_id, picture.n), None)
        if candidate and candidate.turn.ts == picture.ts and where.passes(candidate.window, candidate.turn):
            yield candidate
