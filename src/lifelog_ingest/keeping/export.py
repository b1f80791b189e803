"""Everything as Markdown, JSON Lines and audio, and reading that back."""

import json
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta, timezone
from pathlib import Path
from typing import Any

import av
import sqlalchemy as sa

from lifelog_core.days import from_micros, now, parse_time
from lifelog_core.errors import LifelogError
from lifelog_core.ids import point_of
from lifelog_core.records import OWNER_SOURCE, Chunk, Event
from lifelog_ingest.chunks import keep_chunk
from lifelog_ingest.events import parse_event
from lifelog_ingest.forgetting.erasure import hashes_in
from lifelog_ingest.forgetting.sweep import finish_forgetting
from lifelog_ingest.importers import Item, Options, Problem, open_text
from lifelog_ingest.importing import Report, take
from lifelog_ingest.keeping.backup import own_folder, read_manifest
from lifelog_ingest.payloads import cleaned, parse_json
from lifelog_resources.devices import PAIRED, REVOKED
from lifelog_resources.files import replacing, write_text
from lifelog_resources.home import FORMAT, Home
from lifelog_resources.ledger import schema
from lifelog_resources.ledger.copying import snapshot
from lifelog_resources.ledger.erasing import FINISHED, FORGOTTEN
from lifelog_resources.ledger.tombstoning import bury
from lifelog_resources.raw import STAND_IN, sha256_of

MANIFEST = "lifelog-export.json"
_GRAVES = (schema.tombstones, schema.forgotten_spans)
# A pairing must not travel: the export would let in a device whose token was revoked since.
_OF_THIS_HOME = (FORGOTTEN, FINISHED, PAIRED, REVOKED)
_SUFFIXES = {"mov": "m4a", "matroska": "webm", "mpegts": "ts", "asf": "wma"}


def _time(micros: int, offset: int) -> str:
    return from_micros(micros).astimezone(timezone(timedelta(seconds=offset))).isoformat()


def _write_lines(path: Path, records: Iterable[object]) -> None:
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def export(home: Home, folder: Path) -> Path:
    folder = own_folder(home, folder, MANIFEST)
    finish_forgetting(home)
    with home.lock("forgetting"), snapshot(home.ledger) as db:
        write_text(folder / MANIFEST, json.dumps({"format": FORMAT}))
        for part in ("audio", "files", "markdown"):
            shutil.rmtree(folder / part, ignore_errors=True)
        _write_lines(folder / "events.jsonl", _events(db))
        chunks = db.execute(schema.chunks.select().order_by(schema.chunks.c.position)).all()
        _write_lines(folder / "recordings.jsonl", (_recording(home, folder, row) for row in chunks))
        for table in _GRAVES:
            _write_lines(folder / f"{table.name}.jsonl", map(dict, db.execute(table.select()).mappings()))
        (folder / "files").mkdir()
        for path in set(home.raw.files()) - {home.raw.path(row.sha256) for row in chunks}:
            if not path.name.endswith(STAND_IN):
                shutil.copyfile(path, folder / "files" / path.name)
        if home.markdown.exists():
            shutil.copytree(home.markdown, folder / "markdown", ignore=shutil.ignore_patterns(".*"))
    write_text(folder / MANIFEST, json.dumps({"format": FORMAT, "at": now().isoformat(), "timezone": home.zone.key}))
    return folder


def _events(db: sa.Connection) -> Iterator[dict[str, Any]]:
    for row in db.execute(
        schema.events.select().order_by(schema.events.c.position), execution_options={"yield_per": 2000}
    ):
        if row.source != OWNER_SOURCE or row.type not in _OF_THIS_HOME:
            named = {"uid": row.uid, "source": row.source, "type": row.type}
            yield {**named, "ts": _time(row.ts, row.utc_offset), "payload": json.loads(row.payload)}


def _recording(home: Home, folder: Path, row: Any) -> dict[str, Any]:
    source, began = home.raw.path(row.sha256), from_micros(row.started_at).astimezone(home.zone)
    try:
        with (
            source.open("rb") as file,
            av.open(file, "r", container_options={"protocol_whitelist": "none"}) as container,
        ):
            suffix = container.format.name.partition(",")[0]
    except (av.FFmpegError, OSError):
        suffix = "bin"
    name = f"audio/{began:%Y}/{began:%Y-%m-%d %H.%M.%S} {row.id}.{_SUFFIXES.get(suffix, suffix)}"
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    if source.exists():
        shutil.copyfile(source, folder / name)
    return {
        "file": name,
        "id": row.id,
        "sha256": source.name,
        "first_sha256": row.first_sha256,
        "client_id": row.client_id,
        "source": row.source,
        "started_at": _time(row.started_at, row.utc_offset),
        "seconds": (row.ended_at - row.started_at) / 1e6,
        "metadata": json.loads(row.metadata),
    }


def _records(path: Path, report: Report) -> Iterator[tuple[str, Any]]:
    with open_text(path) as file:
        for number, line in enumerate(file, 1):
            try:
                yield from [(f"{path.name} line {number}", parse_json(line))] if line.strip() else ()
            except LifelogError as error:
                report.add_problem(f"{path.name} line {number}", str(error))


def import_export(home: Home, folder: Path, options: Options) -> Report:
    """Only here may the owner's own decisions come in, so neither the inbox nor a device can reach it."""
    report = Report("lifelog export")
    if "at" not in read_manifest(folder, MANIFEST):
        raise LifelogError(f"The export to {folder} never finished")
    files = [] if options.dry_run else (folder / "files").glob("[!.]*")
    added: dict[str, list[str]] = {home.raw.add(path): [] for path in files if not home.raw.path(path.name).exists()}
    take(home, _noting_uses(_read_events(folder, options, report), added), options, report)
    for sha256, uids in added.items():
        if uids and not home.ledger.events_by_uid(uids):  # It was forgotten here, or is older than --since.
            home.raw.remove(sha256)
    for where, record in _records(folder / "recordings.jsonl", report):
        try:
            _take_recording(home, folder, record, options, report)
        except (LifelogError, KeyError, TypeError, ValueError, FileNotFoundError) as error:
            report.add_problem(where, str(error) if isinstance(error, LifelogError) else "not a recording of an export")
    for table in () if options.dry_run else _GRAVES:
        graves = [one for _, one in _records(folder / f"{table.name}.jsonl", report)]
        with home.ledger.writing() as (db, _, _):
            bury(db, table, [one for one in graves if isinstance(one, dict) and set(one) == set(table.columns.keys())])
    return report


def _noting_uses(items: Iterable[Item], uses: dict[str, list[str]]) -> Iterator[Item]:
    """For each of these files, note the uids of the events that name it."""
    for item in items:
        if uses and isinstance(item, Event):
            for sha256 in hashes_in(item) & uses.keys():
                uses[sha256].append(item.uid)
        yield item


def _read_events(folder: Path, options: Options, report: Report) -> Iterator[Item]:
    for where, raw in _records(folder / "events.jsonl", report):
        try:
            if isinstance(raw, dict) and raw.get("source") == OWNER_SOURCE:
                decision: Event = parse_event({**raw, "source": "owner", "uid": "decision"}, options.zone)
                if decision.type not in _OF_THIS_HOME:
                    yield replace(decision, source=OWNER_SOURCE, uid=str(raw.get("uid")))
            else:
                yield parse_event(raw, options.zone)
        except LifelogError as error:
            yield Problem(where, str(error))


def _take_recording(home: Home, folder: Path, record: dict[str, Any], options: Options, report: Report) -> None:
    started_at, path = parse_time(record["started_at"], home.zone), (folder / record["file"]).resolve()
    if not path.is_relative_to(folder.resolve()) or not path.is_file():
        raise LifelogError("its audio file is not in the export")
    if options.since and started_at.astimezone(home.zone).date() < options.since:
        report.too_old += 1
    elif options.dry_run:
        report.new += not home.ledger.duplicate_of(record["first_sha256"], record["client_id"])
    else:
        with home.raw.staging() as staged:
            shutil.copyfile(path, staged)
            if sha256_of(staged) != record["sha256"]:
                raise LifelogError(f"{record['file']} does not match its hash")
            described = (
                record["client_id"],
                record["source"],
                started_at,
                float(record["seconds"]),
                cleaned(record["metadata"]),
            )
            chunk = Chunk(point_of(record["id"])[0], record["sha256"], *described)
            report.new += keep_chunk(home, staged, chunk, record["first_sha256"])[1]
    report.read += 1
