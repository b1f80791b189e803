"""What the owner is shown before anything is erased."""

from typing import Literal

from pydantic import BaseModel, Field

BACKUPS = "Earlier backups and exports still hold it."
_LISTED_EPISODES = 20


class ErasedEpisode(BaseModel):
    episode_id: str
    kind: str
    title: str
    started_at: str
    whole: bool
    speakers: list[str] = []

    @property
    def line(self) -> str:
        what = f"{'' if self.whole else 'part of '}{self.kind} {' '.join(self.title.split())}"
        return f"{self.started_at[:10]} {self.started_at[11:16]} {what} [{self.episode_id}]"


class TextMatch(BaseModel):
    """Something that was found by its words alone, so the owner has the last say on it."""

    id: str
    kind: Literal["mention", "lines", "file"] = Field(
        description="A turn or event that names the person; some lines of a file in `failed/`; or such a file whole."
    )
    text: str
    doubtful: bool = Field(
        description="A doubtful match stays unless `also` names it. Another goes unless `keep` does."
    )
    erased: bool
    optional: bool = Field(default=True, description="False if it goes with something else, whatever `keep` says.")


class Preview(BaseModel):
    episodes: list[ErasedEpisode]
    events: int
    recordings: int
    shortened_recordings: int
    audio_seconds: int
    quotations: int = Field(description="Replies that stay, but lose their copy of an erased message.")
    matches: list[TextMatch]
    notes: list[str]
    shown: str = Field(description="Send it back with `confirm`, to erase just what this preview lists.")

    @property
    def text(self) -> str:
        lines = [episode.line for episode in self.episodes[:_LISTED_EPISODES]]
        if len(self.episodes) > _LISTED_EPISODES:
            lines.append(f"and {len(self.episodes) - _LISTED_EPISODES:,} more episodes")
        lines.append(
            f"Events: {self.events:,}. Recordings: {self.recordings:,} whole and "
            f"{self.shortened_recordings:,} in part, {self.audio_seconds / 60:,.1f} minutes."
        )
        if self.quotations:
            lines.append(f"Replies that stay, but lose their quotation of it: {self.quotations:,}.")
        headings = {
            (True, True): "These matches go. `--keep ID` spares one:",
            (True, False): "These matches go with what they belong to, and cannot be spared alone:",
            (False, True): "These matches stay. `--also ID` erases one, and `--also all` every one:",
        }
        for fate, heading in headings.items():
            if listed := [match for match in self.matches if (match.erased, match.optional) == fate]:
                lines += [heading, *(f"  [{match.id}] {match.text}" for match in listed)]
        return "\n".join([*lines, *self.notes])
