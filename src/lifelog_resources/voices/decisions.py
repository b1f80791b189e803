"""What the owner has decided about voices. Each decision points at sound, so it outlives any model."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field

from lifelog_core.records import Event
from lifelog_resources.home import Home
from lifelog_resources.voices.keys import ME

ENROLLED, NAMED, MERGED, IGNORED = TYPES = ("voice_enrolled", "voice_named", "voices_merged", "voice_ignored")


@dataclass(frozen=True, slots=True)
class Sample:
    """A span of a chunk in which a voice speaks."""

    chunk_id: str
    track: str
    start: float
    end: float


@dataclass
class DecidedVoice:
    id: str
    name: str = ""
    ignored: bool = False
    samples: list[Sample] = field(default_factory=list)
    enrolments: list[Event] = field(default_factory=list)
    """Each has the `sha256` of a raw file that holds this voice alone."""

    @property
    def known(self) -> bool:
        return bool(self.name) or self.id == ME


def folded(name: str) -> str:
    """The form in which two spellings of a name are compared."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


class DecidedVoices:
    def __init__(self, decisions: Iterable[Event]) -> None:
        self._by_id: dict[str, DecidedVoice] = {}
        self._voice_of_speaker: dict[str, str] = {}
        for decision in decisions:
            self._apply(decision)

    @classmethod
    def of(cls, home: Home) -> "DecidedVoices":
        return cls(home.ledger.decisions(*TYPES))

    def get(self, voice: str) -> DecidedVoice | None:
        """A voice that was merged into another leads to that one."""
        return self._by_id.get(voice)

    def all(self) -> list[DecidedVoice]:
        return [voice for key, voice in self._by_id.items() if key == voice.id]

    def ids_of(self, voice: str) -> list[str]:
        """A voice's own id, and the ids of the voices that were merged into it."""
        return [key for key, decided in self._by_id.items() if decided.id == voice]

    def of_speaker(self, key: str) -> DecidedVoice | None:
        """The voice that the owner gave to one episode's speaker. It holds before voices are matched again."""
        return self._by_id[self._voice_of_speaker[key]] if key in self._voice_of_speaker else None

    def speakers_of(self, voice: str) -> list[str]:
        """The keys of the speakers to whom the owner gave this voice."""
        return [key for key, given in self._voice_of_speaker.items() if self._by_id[given].id == voice]

    def named(self, name: str) -> DecidedVoice | None:
        return next((voice for voice in self.all() if voice.name and folded(voice.name) == folded(name)), None)

    def _voice(self, key: str) -> DecidedVoice:
        return self._by_id.setdefault(key, DecidedVoice(key))

    def _apply(self, decision: Event) -> None:
        voice = self._voice(decision.text("voice"))
        samples = [Sample(**sample) for sample in decision.payload.get("samples", ())]
        for other in self.all() if samples else ():  # The later word on a sample holds.
            other.samples = [sample for sample in other.samples if sample not in samples]
        voice.samples += samples
        self._voice_of_speaker |= dict.fromkeys(decision.payload.get("speakers", ()), voice.id)
        if decision.type == ENROLLED:
            voice.enrolments.append(decision)
        if into := decision.text("into"):
            voice = self._merge(voice, self._voice(into))
        if name := decision.text("name"):
            if namesake := self.named(name):
                voice = self._merge(voice, namesake)
            voice.name = name
        if decision.type == IGNORED:
            voice.name, voice.ignored = "", True
        elif voice.known:
            voice.ignored = False

    def _merge(self, voice: DecidedVoice, into: DecidedVoice) -> DecidedVoice:
        if voice is into:
            return voice
        name = into.name or voice.name
        if voice.id == ME:
            voice, into = into, voice
        into.name = name
        into.samples += voice.samples
        into.enrolments += voice.enrolments
        self._by_id.update({key: into for key, decided in self._by_id.items() if decided is voice})
        return into
