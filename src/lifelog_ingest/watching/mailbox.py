"""An IMAP account, read and never changed: folders are opened read-only, and mail is fetched without marking it."""

import contextlib
import ipaddress
import ssl
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from lifelog_core.errors import LifelogError
from lifelog_core.settings import Settings
from lifelog_ingest.importers import Item, Options, Problem
from lifelog_ingest.importing import ImportReport, take
from lifelog_ingest.mail.parsing import LEFT_OUT_FOLDERS, MAX_MAIL, SENT_FOLDERS, TOO_LARGE, mail_items
from lifelog_ingest.watching.bookmarks import Bookmarks
from lifelog_resources.home import Home

_POLL_SECONDS = 300
_TIMEOUT_SECONDS, _POLL_TIMEOUT_SECONDS = 60, 10
_LISTED_AT_ONCE, _FETCHED_AT_ONCE, _FETCHED_BYTES = 1000, 200, 16 * 2**20
_LEFT_OUT_FLAGS = frozenset({b"\\junk", b"\\trash", b"\\drafts"})
_NO_FOLDER_FLAGS = frozenset({b"\\noselect", b"\\nonexistent"})
_LEFT_OUT_NAMES = LEFT_OUT_FOLDERS | {"deleted items", "deleted messages", "junk e-mail", "junk email", "bulk mail"}


class _Folder(NamedTuple):
    name: str
    is_sent: bool
    validity: int
    """The server changes it when it numbers the folder's mail afresh."""
    next_uid: int


class _Waiting(NamedTuple):
    arrived_at: datetime
    folder: _Folder
    uid: int
    size: int


class _Poll:
    """When the server was last asked for news, and what it said."""

    def __init__(self, home: Home) -> None:
        self.at = float("-inf")
        self.folders: Sequence[_Folder] = ()
        self.failure = ""


def _is_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


@contextlib.contextmanager
def _connected(settings: Settings, timeout: float) -> Iterator[Any]:
    """What the server says in an error is not repeated, since it may quote the password."""
    from imapclient import IMAPClient, exceptions

    if not settings.imap_user or not settings.imap_password:
        raise LifelogError("`imap_url` needs the settings `imap_user` and `imap_password`")
    url, context = urlsplit(settings.imap_url or ""), ssl.create_default_context()
    host, is_tls = url.hostname or "", url.scheme == "imaps"
    if is_local := _is_loopback(host):  # A bridge on this machine signs its own certificate.
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    try:
        with IMAPClient(host, url.port, ssl=is_tls, ssl_context=context, timeout=timeout) as client:
            client.normalise_times = False
            if not is_tls and client.has_capability("STARTTLS"):
                client.starttls(context)
            elif not is_tls and not is_local:
                raise LifelogError(f"{host} offers no TLS, so the password was not sent")
            login = client.login if f"{settings.imap_user}{settings.imap_password}".isascii() else client.plain_login
            login(settings.imap_user, settings.imap_password)
            yield client
    except exceptions.LoginError:
        raise LifelogError(f"{host} refused `imap_user` and `imap_password`; it may want an app password") from None
    except ssl.SSLCertVerificationError as error:
        raise LifelogError(f"the certificate of {host} is not trusted: {error.verify_message}") from None
    except (exceptions.IMAPClientError, OSError) as error:
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise LifelogError(f"the mail on {host} could not be read ({cause})") from None


def _folders(client: Any, wanted: Sequence[str]) -> list[_Folder]:
    found, names = [], {name.casefold() for name in wanted}
    for listed_flags, delimiter, name in client.list_folders():
        flags = {flag.lower() for flag in listed_flags}
        parts = name.lower().split(delimiter.decode()) if delimiter else [name.lower()]
        is_left_out = flags & _LEFT_OUT_FLAGS or not _LEFT_OUT_NAMES.isdisjoint(parts)
        if flags & _NO_FOLDER_FLAGS or (name.casefold() not in names if names else is_left_out):
            continue
        status = client.folder_status(name, ["UIDVALIDITY", "UIDNEXT"])
        is_sent = b"\\sent" in flags or parts[-1] in SENT_FOLDERS
        found.append(_Folder(name, is_sent, status[b"UIDVALIDITY"], status[b"UIDNEXT"]))
    if missing := names - {folder.name.casefold() for folder in found}:
        raise LifelogError(f"the account has no folder {min(missing)!r}, which `imap_folders` names")
    return found


def _mark_name(home: Home, *parts: object) -> tuple[object, ...]:
    return "imap", home.settings.imap_url, home.settings.imap_user, *parts


def _last_read(home: Home, marks: Bookmarks, folder: _Folder) -> int:
    """The uid up to which all of a folder's mail was read."""
    return int(marks.get(*_mark_name(home, folder.name, folder.validity)) or 0)


def last_failure(home: Home, marks: Bookmarks) -> str:
    return str(marks.get(*_mark_name(home)) or "")


def changed(home: Home, marks: Bookmarks) -> list[object]:
    """The folders with new mail, or a new failure. The server is asked every five minutes at most."""
    if not home.settings.imap_url:
        return []
    if time.monotonic() - (poll := home.shared(_Poll)).at >= _POLL_SECONDS:
        poll.at, poll.folders, poll.failure = time.monotonic(), (), ""
        try:
            with _connected(home.settings, _POLL_TIMEOUT_SECONDS) as client:
                poll.folders = _folders(client, home.settings.imap_folders)
        except LifelogError as error:
            poll.failure = str(error)
    news: list[object] = [folder for folder in poll.folders if _last_read(home, marks, folder) < folder.next_uid - 1]
    return news + ([poll.failure] if poll.failure != last_failure(home, marks) else [])


def take_in(home: Home, marks: Bookmarks) -> Iterator[ImportReport]:
    if not home.settings.imap_url:
        return
    report = ImportReport("IMAP")
    try:
        with _connected(home.settings, _TIMEOUT_SECONDS) as client:
            _read_new_mail(home, marks, client, report)
    except LifelogError as error:
        report.failure = str(error)
    marks.put(report.failure, *_mark_name(home))
    yield report


def _read_new_mail(home: Home, marks: Bookmarks, client: Any, report: ImportReport) -> None:
    """Oldest first across all folders, so that a reply is read after the mail that it quotes."""
    folders = [
        folder
        for folder in _folders(client, home.settings.imap_folders)
        if _last_read(home, marks, folder) < folder.next_uid - 1
    ]
    waiting = sorted(mail for folder in folders for mail in _waiting(client, folder, _last_read(home, marks, folder)))
    unread: dict[_Folder, set[int]] = {folder: {folder.next_uid} for folder in folders}
    for mail in waiting:
        unread[mail.folder].add(mail.uid)

    def mark(folder: _Folder) -> None:
        marks.put(min(unread[folder]) - 1, *_mark_name(home, folder.name, folder.validity))

    options = Options(home.zone)
    for batch in _batches(waiting):
        take(home, _items(client, batch, options), options, report)
        for mail in batch:
            unread[mail.folder].discard(mail.uid)
        for folder in {mail.folder for mail in batch}:
            mark(folder)
        marks.save()
    for folder in folders:
        mark(folder)


def _open(client: Any, folder: _Folder) -> None:
    if client.select_folder(folder.name, readonly=True)[b"UIDVALIDITY"] != folder.validity:
        raise LifelogError("a folder was numbered afresh while it was read, and is read again next time")


def _waiting(client: Any, folder: _Folder, last_read: int) -> Iterator[_Waiting]:
    _open(client, folder)
    # In ranges, since the reply to one search of a large folder is longer than the line that imaplib reads.
    for first in range(last_read + 1, folder.next_uid, step := max(50_000, (folder.next_uid - last_read) // 100)):
        uids = client.search(["UID", f"{first}:{min(first + step, folder.next_uid) - 1}", "UNDELETED", "UNDRAFT"])
        for at in range(0, len(uids), _LISTED_AT_ONCE):
            for uid, told in client.fetch(uids[at : at + _LISTED_AT_ONCE], ["INTERNALDATE", "RFC822.SIZE"]).items():
                arrived_at = (told.get(b"INTERNALDATE") or datetime.now(UTC)).astimezone(UTC)
                yield _Waiting(arrived_at, folder, uid, told.get(b"RFC822.SIZE", 0))


def _batches(waiting: Sequence[_Waiting]) -> Iterator[list[_Waiting]]:
    batch: list[_Waiting] = []
    size = 0
    for mail in waiting:
        if batch and (len(batch) >= _FETCHED_AT_ONCE or size + mail.size > _FETCHED_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(mail)
        size += mail.size
    if batch:
        yield batch


def _items(client: Any, batch: Sequence[_Waiting], options: Options) -> Iterator[Item]:
    uids: dict[_Folder, list[int]] = defaultdict(list)
    for mail in batch:
        if mail.size <= MAX_MAIL:
            uids[mail.folder].append(mail.uid)
    fetched = {}
    for folder, own in uids.items():
        _open(client, folder)
        fetched[folder] = client.fetch(own, ["BODY.PEEK[]"])
    # Gmail lists a sent mail in other folders too, where nothing says that it is the owner's.
    for mail in sorted(batch, key=lambda mail: (mail.arrived_at, not mail.folder.is_sent)):
        where = f"{mail.folder.name}, the mail of {mail.arrived_at:%Y-%m-%d %H:%M} UTC"
        if mail.size > MAX_MAIL:
            yield Problem(where, TOO_LARGE)
        elif raw := fetched[mail.folder].get(mail.uid, {}).get(b"BODY[]"):  # Else it was deleted meanwhile.
            yield from mail_items(raw, where, options, mail.arrived_at, mail.folder.is_sent)
