"""Edits of a whole person, and of who a speaker is. They are made of links and of decisions on voices."""

from lifelog_core.errors import ConflictError, LifelogError, NotFoundError
from lifelog_core.facts import parts_of
from lifelog_core.person_names import whole_name_key
from lifelog_core.records import OWNER, VOICE_PREFIX
from lifelog_core.sources import kind_named
from lifelog_ingest.edits.voices import checked_name, name_numbered_speaker, name_speaker, name_voice
from lifelog_resources.current_episodes import find_transcript
from lifelog_resources.decisions.links import LINKED, ME, RESPELT, WHOLE_NAME, Links
from lifelog_resources.decisions.names import Names
from lifelog_resources.decisions.people import People, Person
from lifelog_resources.graph.stated import StatedFacts
from lifelog_resources.home import Home
from lifelog_resources.voices.decisions import DecidedVoices
from lifelog_resources.voices.keys import chosen_voice


def rename_person(home: Home, name: str, new_name: str) -> None:
    """Give a person another name. If someone has that name already, the two become one. `me` is the owner."""
    people, new_name = People(home, home.shared(StatedFacts).person_nodes()), checked_name(new_name)
    person = _called(people, name)
    is_owners_name = whole_name_key(new_name) in (ME, whole_name_key(people.names.owner))
    if person.id == ME:
        if whole_name_key(new_name) == ME:
            raise LifelogError("That is already you.")
        name_voice(home, ME, new_name, me=True)
    elif is_owners_name:
        _rename_handles_and_voices(home, person, people.names, ME)
    else:
        _rename_handles_and_voices(home, person, people.names, new_name)


def _called(people: People, name: str) -> Person:
    for person in people.matching(name):
        if people.is_called(person, name) or (person.id == ME and whole_name_key(name) == ME):
            return person
    raise NotFoundError("No one has that name.")


def _rename_handles_and_voices(home: Home, person: Person, names: Names, new_name: str) -> None:
    """Each of the person's handles and voices now shows under some name. Link or rename each of those names."""
    links, voices = Links(home), DecidedVoices.of(home)
    old_names = {}
    for node in person.nodes:
        _, source, key = parts_of(node)
        old_name = links.person(names.speaker(key) if key.startswith(VOICE_PREFIX) else key, source)
        old_names[whole_name_key(old_name)] = old_name
    is_only_heard = all(parts_of(node)[2].startswith(VOICE_PREFIX) for node in person.nodes)
    for old_name in old_names.values():
        voice = voices.named(old_name)
        # A link would keep a misspelt name as an alias, and would not make a voice the owner's own.
        if voice and (is_only_heard or new_name == ME):
            name_voice(home, voice.id, new_name)
            if is_only_heard and not links.linked_handles(old_name):
                continue
        if old_name != new_name:
            respelt = {RESPELT: True} if whole_name_key(old_name) == whole_name_key(new_name) else {}
            home.decide(LINKED, name=new_name, source="", handle=old_name, **{WHOLE_NAME: True}, **respelt)


def identify_speaker(home: Home, episode_id: str, key: str, name: str, *, everywhere: bool = False) -> None:
    """Say who an episode's speaker or sender is. With `everywhere`, a voice that has a name is renamed."""
    transcript = find_transcript(home, episode_id)
    if not transcript:
        raise NotFoundError("There is no such episode.")
    if key == OWNER or all(turn.speaker != key for turn in transcript.turns):
        raise ConflictError("That speaker is no longer in this episode.")
    names = Names(home)
    voice = names.voice(key)
    if not key.startswith(VOICE_PREFIX):
        _link_sender(home, key, transcript.episode.source, checked_name(name))
    elif voice and (everywhere or chosen_voice(key) or _is_unknown(home, voice)):
        name_voice(home, voice, name)  # In every episode that it is heard in.
    elif kind_named(transcript.episode.kind).spoken:
        name_speaker(home, episode_id, key, name)  # Here alone, since it was matched to the wrong voice or to none.
    else:
        name_numbered_speaker(home, key, name)  # An imported transcript has no sound.


def _is_unknown(home: Home, voice: str) -> bool:
    return voice != ME and DecidedVoices.of(home).get(voice) is None


def _link_sender(home: Home, sender: str, source: str, name: str) -> None:
    home.decide(LINKED, name=name, source="", handle=sender, **{WHOLE_NAME: True})
    links = Links(home)
    if links.person(sender, source) != links.person(sender):  # An earlier link for this source alone would win.
        home.decide(LINKED, name=name, source=source, handle=sender, **{WHOLE_NAME: True})
