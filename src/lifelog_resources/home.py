"""The home folder: all of the owner's data, and the stores in it."""

import contextlib
import secrets
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar
from zoneinfo import ZoneInfo

import tzlocal
from filelock import FileLock, Timeout

from lifelog_core.days import now, today
from lifelog_core.errors import LifelogError
from lifelog_core.records import OWNER_SOURCE, Event
from lifelog_core.settings import home_folder, load_settings
from lifelog_resources.ledger import Ledger
from lifelog_resources.ledger.changes import new_decision_uid
from lifelog_resources.ledger.connection import DamagedLedgerError
from lifelog_resources.ledger.witness import LedgerWitness
from lifelog_resources.storage.atomic_files import replacing
from lifelog_resources.storage.memo import Memo
from lifelog_resources.storage.raw_files import RawFiles
from lifelog_resources.storage.stamps import Stamps

if TYPE_CHECKING:
    from datetime import date

    from lifelog_resources.storage.day_tables import DayTables

T = TypeVar("T")

FORMAT = 1
"""Of the folder's layout. The ledger has a version of its own."""
LEDGER = "ledger.sqlite"
LOW_DISK = 5 * 10**9
MIGRATED = "ledger-is-in-postgres"
RESTORING = "restoring"
"""A file that is in the home while a restore copies into it."""


class Home:
    def __init__(self, root: Path | None = None, *, zone_may_differ: bool = False, restoring: bool = False) -> None:
        self.root = root or home_folder()
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._check_format()
        self._half_restored = (self.root / RESTORING).exists()
        if self._half_restored and not restoring:
            raise LifelogError(f"A restore into {self.root} is not finished. Run `lifelog restore` again.")
        self.config = self.root / "config.toml"
        self.inbox = self.root / "inbox"
        self.derived = self.root / "derived"
        self.markdown = self.root / "markdown"
        self._config_version = self._read_config_version()
        self.settings = load_settings(self.config)
        self.witness = LedgerWitness(self.root)
        self.ledger = self._open_ledger()
        self._ledger_inode = None if self.settings.database_url else (self.root / LEDGER).stat().st_ino
        self.raw = RawFiles(self.root / "raw")
        one_machine = not self.settings.broker_url
        self.memo = Memo(self.root / "memo.sqlite", one_machine)
        self.stamps = Stamps(self.derived / "stamps.sqlite", one_machine)
        self.zone = ZoneInfo(self.ledger.timezone() or self._first_start())
        self._shared: dict[object, Any] = {}
        if self.settings.timezone not in (None, self.zone.key) and not (zone_may_differ or restoring):
            raise LifelogError(
                f"Days are cut in {self.zone.key}, but the time zone is now set to {self.settings.timezone}. "
                "Set it back, or run `lifelog reprocess --all` to cut them again."
            )

    def _check_format(self) -> None:
        if not (path := self.root / "format").exists():
            with replacing(path, durable=True) as draft:
                draft.write_text(f"{FORMAT}\n")
        written = path.read_text(errors="replace").strip()
        if not written.isdecimal() or int(written) > FORMAT:
            raise LifelogError(
                f"{self.root} has format {written[:20]}, and this lifelog reads up to {FORMAT}. Upgrade it."
            )

    def _open_ledger(self) -> Ledger:
        local = self.root / LEDGER
        if self.settings.database_url and local.exists():
            raise LifelogError(
                "`database_url` is set, but the ledger is still here. Unset it and run `lifelog migrate`."
            )
        if not self.settings.database_url and not local.exists() and (self.root / MIGRATED).exists():
            raise LifelogError("The ledger was moved to Postgres, but `database_url` is not set.")
        if not self.settings.database_url:
            self.witness.check_file(local)
        try:
            ledger = Ledger(self.settings.database_url or local, self._lock("ledger"))
        except DamagedLedgerError as error:
            raise LifelogError(f"{error}. {self.witness.advice()}") from None
        if not self._half_restored:  # A restore gives the ledger its backup's identity.
            self.witness.check(ledger)
        return ledger

    def check_ledger_file(self) -> None:
        """Fail if the ledger's file is no longer the one that was opened.

        SQLite would go on writing to a file that was emptied or taken away.
        """
        if self._ledger_inode is not None:
            self.witness.check_file(self.root / LEDGER)
            if (self.root / LEDGER).stat().st_ino != self._ledger_inode:
                raise self.witness.fault("was replaced while in use")

    def _read_config_version(self) -> tuple[int, int, int] | None:
        try:
            status = self.config.stat()
        except FileNotFoundError:
            return None
        return status.st_ino, status.st_mtime_ns, status.st_size

    def config_changed(self) -> bool:
        """Whether `config.toml` was written since the settings were read."""
        return self._read_config_version() != self._config_version

    def follow_config(self) -> None:
        """For a server: take up changed settings, and drop the models and stores that were opened with the old ones.

        A file that cannot be read changes nothing, so devices can go on sending. `lifelog doctor` names its fault.
        """
        version = self._read_config_version()
        if version == self._config_version:
            return
        with contextlib.suppress(LifelogError):
            if (settings := load_settings(self.config)) != self.settings:
                self.settings = settings
                self.__dict__.pop("token", None)
                self._shared = {
                    kind: held for kind, held in list(self._shared.items()) if getattr(held, "outlives_settings", False)
                }
        self._config_version = version

    def _first_start(self) -> str:
        self.root.chmod(0o700)
        self.inbox.mkdir(exist_ok=True)
        zone = self.settings.timezone or tzlocal.get_localzone_name() or "UTC"
        self.ledger.cut_days(ZoneInfo(zone))
        return zone

    @cached_property
    def days(self) -> "DayTables":
        from lifelog_resources.storage.day_tables import (
            DayTables,  # Arrow is slow to import, and the receiver needs none.
        )

        return DayTables(self.derived / "days")

    @cached_property
    def token(self) -> str:
        if self.settings.token:
            return self.settings.token
        path = self.root / "token"
        with self.lock("token"):
            if not path.exists() or not path.read_text().strip():
                with replacing(path, durable=True) as draft:
                    draft.touch(mode=0o600)
                    draft.write_text(secrets.token_urlsafe(32) + "\n")
        return path.read_text().strip()

    def today(self) -> "date":
        return today(self.zone)

    def _lock(self, name: str) -> Path:
        return self.root / "locks" / f"{name}.lock"

    def lock(self, name: str = "derived") -> FileLock:
        """A lock across processes and threads. Every write to a derived store holds `derived`; no reader does."""
        return FileLock(self._lock(name))

    @contextlib.contextmanager
    def stopped(self, before: str) -> Iterator[None]:
        """Hold the lock of `lifelog up`, for work that must not run beside it."""
        try:
            held = self.lock("up").acquire(timeout=0)
        except Timeout:
            raise LifelogError(f"Stop `lifelog up` before {before}.") from None
        with held:
            yield

    def shared(self, kind: Callable[["Home"], T]) -> T:
        """This home's one `kind(home)`, so that a model or an open store is loaded once."""
        shared = self._shared  # `follow_config` may replace it meanwhile.
        if kind not in shared:
            shared.setdefault(kind, kind(self))
        found: T = shared[kind]
        return found

    def decide(self, kind: str, /, **payload: Any) -> Event:
        """Record one of the owner's decisions. It is an event, so it outlives any reprocessing."""
        event = Event(new_decision_uid(), OWNER_SOURCE, kind, now(), payload)
        self.ledger.add_events([event])
        return event
