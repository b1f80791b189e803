"""Settings of what is watched, and of images."""

from pydantic import BaseModel, Field

from lifelog_core.settings.fields import Listed


class SourceSettings(BaseModel):
    claude_projects: Listed = Field(
        (), description="The folders whose Claude Code sessions are kept, such as `~/work/*`. No others are opened."
    )
    watch_folders: Listed = Field(
        (), description="Folders whose files are taken in and kept up to date, such as a vault. They are never changed."
    )
    git_repositories: Listed = Field((), description="The repositories whose commits are kept. `*` may be used.")
    git_authors: Listed = Field((), description="The owner's addresses in git, beside each repository's `user.email`.")
    picture_model: str = Field(
        "google/siglip2-base-patch16-224",
        description="The SigLIP 2 model that finds pictures by what they show: a hub name, a folder or `off`.",
    )
    vision_model: str | None = Field(
        None, description="A model that captions images. It is named, served and paid for as `llm_model` is."
    )
