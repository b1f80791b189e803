"""Names for speakers and places, joined when read."""

from functools import cached_property

from lifelog_core.records import OWNER, VOICE_PREFIX
from lifelog_resources.decisions import places
from lifelog_resources.decisions.links import Links
from lifelog_resources.home import Home
from lifelog_resources.owner_clock import OwnerClock
from lifelog_resources.voices.decisions import DecidedVoices, folded
from lifelog_resources.voices.keys import ME, chosen_voice, label_of, voice_key
from lifelog_resources.voices.table import Voice, stored_voices, voice_by_speaker


class Names:
    """The names as they stand now, and the clock to tell times by. Make one for each answer."""

    def __init__(self, home: Home, whole_names: bool = False) -> None:
        self._home, self._whole_names = home, whole_names
        self.clock = OwnerClock(home)

    @cached_property
    def _decided(self) -> DecidedVoices:
        return DecidedVoices.of(self._home)

    @cached_property
    def _voices(self) -> dict[str, Voice]:
        return voice_by_speaker(self._home)

    @cached_property
    def _places(self) -> places.Places:
        return places.Places(self._home.ledger.decisions(places.NAMED))

    @cached_property
    def _links(self) -> Links:
        return Links(self._home, self._whole_names)

    @property
    def owner(self) -> str:
        me = self._decided.get(ME)
        return me.name if me and me.name else "Me"

    def is_owner(self, key: str) -> bool:
        if key == OWNER or key.startswith(VOICE_PREFIX):
            return self.voice(key) == ME
        return self._links.is_linked(key) and self._means_owner(self._links.person(key))

    def _means_owner(self, name: str) -> bool:
        return folded(name) in (ME, folded(self.owner))

    def _person(self, name: str) -> str:
        """The name of the person that the owner has linked a handle or an alias to."""
        if not self._links.is_linked(name):
            return name
        return self.owner if self._means_owner(person := self._links.person(name)) else person

    def is_named(self, key: str) -> bool:
        """Whether the speaker is shown by a name, not by a label or by nothing."""
        if not key.startswith(VOICE_PREFIX):
            return bool(key)
        decided = self._decided.get(self.voice(key) or "")
        return bool(decided and decided.known)

    def people(self) -> list[str]:
        """The names that the owner has given to voices."""
        return [voice.name for voice in self._decided.all() if voice.name]

    def voice(self, key: str) -> str | None:
        """The id of the voice that a speaker has, if it is known."""
        if key != OWNER and not key.startswith(VOICE_PREFIX):
            return None
        if given := self._decided.of_speaker(key):
            return given.id
        voice = chosen_voice(key) or (self._voices[key].id if key in self._voices else None)
        return voice and self._merged(voice)

    def _merged(self, voice: str) -> str:
        decided = self._decided.get(voice)
        return decided.id if decided else voice

    def voice_name(self, voice: str) -> str:
        decided = self._decided.get(voice)
        if self._merged(voice) == ME:
            return self.owner
        return self._person(decided.name) if decided and decided.name else f"Voice {self._merged(voice)}"

    def speaker(self, key: str) -> str:
        """What to show for a turn's speaker."""
        if not (voice := self.voice(key)):
            return label_of(key) if key.startswith(VOICE_PREFIX) else self._person(key)
        if given := self._decided.of_speaker(key):
            return label_of(key) if given.ignored else self.voice_name(voice)
        if key in self._voices:
            return self._shown(self._voices[key]) or label_of(key)
        return self.voice_name(voice)

    def _shown(self, voice: Voice) -> str:
        """The name to show for a voice.

        Empty for an ignored voice, or an unknown one that is in one episode only: those keep the episode's label.
        """
        decided = self._decided.get(voice.id)
        labelled = decided.ignored if decided else len(voice.speakers) == 1
        return "" if labelled else self.voice_name(voice.id)

    def speaker_keys(self, name: str) -> set[str]:
        """The speaker keys that the owner has joined to this name. A key that is the name itself needs no joining."""
        person = self._person(name)
        aliases = [ME, self.owner] if self._means_owner(person) else [person]
        handles = {handle for alias in aliases for handle in self._links.handles(alias)}
        voices = {named.id for alias in {name, *aliases, *handles} if (named := self._decided.named(alias))}
        if ME in aliases or folded(name).startswith("voice "):
            voices.add(ME if ME in aliases else self._merged(folded(name).removeprefix("voice ")))
        rows = stored_voices(self._home) if voices else ()
        heard = [key for row in rows if self._merged(row.id) in voices for key in row.speakers]
        heard = [key for key in heard if not self._decided.of_speaker(key)]
        heard += [key for voice in voices for key in self._decided.speakers_of(voice)]
        chosen = [voice_key(key) for voice in voices for key in (voice, *self._decided.ids_of(voice))]
        return {*heard, *chosen, *handles, *([person] if person != name else [])}

    def place(self, key: str) -> str:
        return self._places.shown(key)

    def place_keys(self, name: str) -> set[str]:
        named = {key for key in self._places.nameable() if folded(self._places.name(key)) == folded(name)}
        point = places.point_in(name)
        unnamed = places.location_key(*point) if point else places.wifi_key(name.removeprefix("Wi-Fi "))
        return named | {name, unnamed, name.title()}  # A photo's town is its own key.
