"""The owner's acts of forgetting."""

from lifelog_core.errors import LifelogError, NotFoundError
from lifelog_ingest.forgetting.choosing import add_episode, of_episode, of_span
from lifelog_ingest.forgetting.erasure import Erasure
from lifelog_ingest.forgetting.leftovers import notes_on_failed, scrub_failed
from lifelog_ingest.forgetting.persons import of_person
from lifelog_ingest.forgetting.sweep import finish_forgetting
from lifelog_resources.home import Home
from lifelog_resources.ledger.erasing import erase
from lifelog_resources.links import ME
from lifelog_resources.never_keep import LISTED, NeverKeep
from lifelog_resources.voices.decisions import DecidedVoices


def chosen(
    home: Home,
    *,
    episode: str | None = None,
    person: str | None = None,
    since: str | None = None,
    until: str | None = None,
    last: str | None = None,
    mentions: bool = False,
    exact: bool = False,
) -> Erasure:
    if sum(map(bool, (episode, person, since or until, last))) != 1:
        raise LifelogError("Give one of --episode, --person, --since with --until, and --last")
    if episode:
        erasure = of_episode(home, episode)
    else:
        erasure = of_person(home, person, mentions, exact) if person else of_span(home, since, until, last)
    erasure.notes += notes_on_failed(erasure)
    return erasure


def forget(erasure: Erasure) -> bool:
    """Gives whether it is finished. It is not while a run that began earlier may still write some of it back."""
    home = erasure.home
    with home.lock("raw"):  # No recording arrives between the last look and the tombstones.
        erasure.complete()
        scrub_failed(erasure)  # First, since only now are the words known.
        days = erasure.days()
        left_to_do = {
            "days": sorted(map(str, days)),
            "items": sorted(erasure.items()),
            "beside": sorted({item for episode in erasure.episodes() for item in episode.items} - erasure.items()),
            "files": sorted(erasure.files()),
            "shortened": sorted(erasure.shortened),
        }
        erase(home.ledger, erasure.events.values(), erasure.redacted, erasure.chunks, erasure.spans, days, left_to_do)
    return finish_forgetting(home)


def enforce_never_keep(home: Home) -> int:
    erasure, episodes = Erasure(home), list(NeverKeep(home).episodes())
    for episode in episodes:
        add_episode(erasure, episode)
    if episodes:
        forget(erasure)
    return len(episodes)


def list_never_keep(home: Home, kind: str, name: str, removed: bool = False) -> None:
    key = " ".join(name.split())
    if kind == "voice":
        voices = DecidedVoices.of(home)
        if not (voice := voices.named(key) or voices.get(key)) or voice.id == ME:
            raise NotFoundError(
                f"No voice but your own is named {name[:80]!r}. Enrol or name it with `lifelog speakers`."
            )
        key = next((one for one in voices.ids_of(voice.id) if one in NeverKeep(home).voices), voice.id)
    if not key or (removed and (kind, key) not in NeverKeep(home).since):
        raise NotFoundError(f"{name[:80]!r} is not on the list")
    home.decide(LISTED, kind=kind, key=key, removed=removed)
