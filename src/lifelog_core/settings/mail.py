"""Settings of mail."""

from urllib.parse import urlsplit

from pydantic import BaseModel, Field, field_validator

from lifelog_core.settings.fields import Listed


class MailSettings(BaseModel):
    mail_addresses: Listed = Field((), description="The owner's own addresses, beside `imap_user`.")
    imap_url: str | None = Field(
        None, description="A mail server that `up` and `sync` read and never change, such as `imaps://imap.gmail.com`."
    )
    imap_user: str | None = Field(None, description="The account there.")
    imap_password: str | None = Field(None, repr=False, description="Its password, or an app password.")
    imap_folders: Listed = Field((), description="The folders that are read. Else all but spam, trash and drafts.")

    @field_validator("imap_url")
    @classmethod
    def _server(cls, url: str | None) -> str | None:
        if not url:
            return None
        if "@" in url:
            raise ValueError("it names the server alone: give the account in imap_user and imap_password")
        parts = urlsplit(url if "://" in url else f"{'imap' if url.endswith(':143') else 'imaps'}://{url}")
        if parts.scheme not in ("imap", "imaps") or not parts.hostname or parts.port == 0:
            raise ValueError("it is not an address such as imaps://imap.example.com")
        return f"{parts.scheme}://{parts.netloc}"
