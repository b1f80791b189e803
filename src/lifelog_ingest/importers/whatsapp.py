"""WhatsApp's text export, from Android and iOS. Its dates are spelled as the phone's language spells them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time
from itertools import pairwise
from pathlib import Path
from zoneinfo import ZoneInfo

from lifelog_core.days import with_offset
from lifelog_core.ids import digest
from lifelog_core.questions import QuestionError, date_order_question
from lifelog_core.records import Event
from lifelog_core.sources.chat.whatsapp import SOURCE
from lifelog_ingest.attachments import attachment_in, file_in
from lifelog_ingest.importers import Companion, Item, Options, Problem, Remark, Skipped, WhatsAppMessage, lines_of
from lifelog_ingest.payloads import MAX_CHARACTERS
from lifelog_ingest.twelve_hour_clock import PERIOD, hour_of

FORMAT = "WhatsApp"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?:{'|'.join(_MONTHS)})[a-z]{{0,6}}\.?"
_IN_WORDS = rf"(?:\d\d?[\s-]{_MONTH}|{_MONTH}\s\d\d?),?[\s-]\d{{2,4}}"
_DATE = rf"(?P<date>\d{{1,4}}(?:[/-]|\.\s?)\d\d?(?:[/-]|\.\s?)\d{{1,4}}|{_IN_WORDS})\.?(?:\sг\.)?"
_TIME = (
    rf"(?:(?P<before>{PERIOD})\s?)?(?P<hour>\d\d?)(?:[:.]|\sh\s)(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    rf"(?:\s?(?P<after>{PERIOD}|(?P<unknown>[^\W\d][^\d\]:,–-]{{0,20}}?)))?"
)
_BETWEEN = r"(?:\s?[,،]\s*|\s+)(?:(?:klo|kl\.|à|às|um|at)\s)?"
_LAYOUTS = [
    re.compile(rf"\s*{opens}{first_part}{_BETWEEN}{other}{closes}", re.IGNORECASE)
    for opens, closes in ((r"\[", r"\]\s+"), ("", r"\s+[-–]\s+"), ("", r":\s"))
    for first_part, other in ((_DATE, _TIME), (_TIME, _DATE))
]
_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_MARK_AFTER_COLON = re.compile(r":\s\u200e")
_ANDROID_HEADER_END = re.compile(r"[-–]\s+\Z")
# A colon inside quotation marks is in a notice, such as one of a group's new name.
_SENDER = re.compile(r"((?:[^:\"“]|[\"“][^:\"“”]{0,40}[\"”]){1,80}):(?:\s|$)")
_FILE_ATTACHED = (
    r"file attached|Datei angehängt|archivo adjunto|arquivo anexado|fichier joint|file allegato|bestand bijgevoegd"
    r"|tệp đính kèm|file terlampir|файл добавлен"
)
_MEDIA = re.compile(
    r"<[^<>=]{0,30}(?:m[eéií]di[ae]|phương tiện|медиа|媒体|メディア|미디어)[^<>=]{0,30}>"
    rf"|[A-Z]{{3}}-\d{{8}}-WA\d+\.\w+ \(.*\)|.+\.\w+ \((?:{_FILE_ATTACHED})\)"
    r"|(?:image|video|audio|sticker|GIF) omitted",
    re.IGNORECASE,
)
_MEDIA_NOTICE = re.compile(r"<[^<>]+>|.*(?: omitted|<attached: [^<>]+>)")
_CAPTIONED = re.compile(r"\s(?:<\w[\w ]{0,24}: \d{8}-[^<>]+>|(?:image|video|audio|GIF|document) omitted)\Z")
_IOS_FILE = re.compile(r"<\w[\w ]{0,24}:\s(\d{8}-[^<>/]{1,200})>")
_ANDROID_FILE = re.compile(r"([^/\n]{1,200}\.\w{2,5}) \([^()\n]{1,40}\)$", re.MULTILINE)
_STICKER = re.compile(r"STK-\d{8}-WA|\d{8}-(?:STICKER|GIF)-")
_ENCRYPTED = re.compile("encrypt|verschlüssel|mã h(?:óa|oá)|cifrad|chiffr|criptograf|crittograf|enkripsi")
_GONE = re.compile(
    r"(?:This message was deleted|You deleted this message|Tin nhắn này đã bị x(?:óa|oá)"
    r"|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada)\.?|null"
)
_EDITED = re.compile(
    r"<(?:This message was edited|Tin nhắn này đã được chỉnh sửa|Diese Nachricht wurde bearbeitet|Mensagem editada"
    r"|Se editó este mensaje|Ce message a été modifié|Questo messaggio è stato modificato)\.?>$"
)
_FILE_NAME = re.compile(r".*WhatsApp.*?\s(?:with|với|mit|con|avec|com|met|dengan|med|с|-|–)\s(.+)", re.IGNORECASE)
_COPY = re.compile(r"(?:\s?\(\d+\)| - Copy| copy(?: \d+)?)+$")
_ORDERS = {"dmy": (2, 1, 0), "mdy": (2, 0, 1), "ymd": (0, 1, 2)}


@dataclass
class _Entry:
    line: int
    header: re.Match[str]
    notice: bool
    """Whether WhatsApp itself wrote it. On iOS, that is shown by a direction mark straight after the sender."""
    has_mark: bool
    """Whether such a mark follows any colon. An earlier release took that for a notice."""
    parts: list[str]


def _layout(head: str) -> re.Pattern[str] | None:
    """The first line's. A message that quotes another chat in another layout is then not cut."""
    for line in _MARKS.sub("", head).lstrip().split("\n")[:8]:
        for layout in _LAYOUTS:
            if (header := layout.match(line[:200])) and not header["unknown"]:
                return layout
    return None


def recognises(path: Path, head: str) -> bool:
    layout = _layout(head)
    found = (layout.match(line) for line in _MARKS.sub("", head).split("\n")) if layout else ()
    return any(header and _SENDER.match(header.string, header.end()) for header in found)


def _entries(path: Path) -> Iterator[_Entry]:
    layout, entry, size = None, None, 0
    for number, raw in lines_of(path):
        line = raw if raw.isascii() else _MARKS.sub("", raw)
        layout = layout or _layout(line)
        header = layout.match(line) if layout else None
        # On a 12-hour clock, other words after the time are a part of the day. Elsewhere someone typed them.
        if header and (not header["unknown"] or (entry and (entry.header["before"] or entry.header["after"]))):
            if entry:
                yield entry
            entry, size = _entry(number, header, raw), 0
        elif entry and size <= MAX_CHARACTERS:  # Past that it is refused, so the rest need not be held.
            entry.parts.append(line)
            size += len(line)
    if entry:
        yield entry


def _entry(number: int, header: re.Match[str], raw: str) -> _Entry:
    line, mark, notice = header.string, _MARK_AFTER_COLON.search(raw, 0, 160), False
    if mark and not _ANDROID_HEADER_END.search(header[0]) and (sender := _SENDER.match(line, header.end())):
        notice = len(_MARKS.sub("", raw[: mark.end()])) <= sender.end()
    return _Entry(number, header, notice, bool(mark), [line[header.end() :]])


def _day(written: str, order: str) -> date | None:
    numbers = re.findall(r"\d+", written)
    if name := re.search("[a-z]{3}", written.lower()):
        numbers, order = [numbers[0], _MONTHS.index(name[0]) + 1, numbers[1]], "dmy"
    year, month, day = (int(numbers[at]) for at in _ORDERS[order])
    try:  # Thai phones count years from 543 BC.
        return date(year + 2000 if year < 100 else year - 543 if year > 2500 else year, month, day)
    except ValueError:
        return None


def _date_order(written: list[str]) -> str:
    """The order under which most dates exist, and then under which time runs forward."""
    if re.match(r"\d{4}", written[0]):
        return "ymd"
    read = {order: [_day(date_text, order) for date_text in written] for order in ("dmy", "mdy")}

    def faults(order: str) -> tuple[int, int]:
        return read[order].count(None), sum(earlier > other for earlier, other in pairwise(filter(None, read[order])))

    # No language puts the month first between dots.
    if faults("dmy") != faults("mdy") or read["dmy"] == read["mdy"] or "." in written[0]:
        return min(read, key=faults)
    unclear = next(date_text for date_text in written if _day(date_text, "dmy") != _day(date_text, "mdy"))
    raise QuestionError(
        f"the date order is ambiguous, as in {unclear}: give `lifelog import` --date-order dmy or --date-order mdy",
        date_order_question(unclear, _day(unclear, "dmy"), _day(unclear, "mdy")),
    )


def _clock(header: re.Match[str], day: date | None) -> datetime:
    """The time as it is written, with no zone."""
    hour = int(header["hour"])
    if period := header["before"] or header["after"]:
        hour = hour_of(hour, period)
    if not day:
        raise ValueError
    return datetime.combine(day, time(hour, int(header["minute"]), int(header["second"] or 0)))


def _moment(clock: datetime, zone: ZoneInfo, last: datetime | None) -> datetime:
    moment = with_offset(clock, zone)
    # When clocks go back, an hour is written twice.
    return max(moment, with_offset(clock.replace(fold=1), zone)) if last and moment < last else moment


def chat_named(stem: str) -> str:
    """The chat that WhatsApp named a file for, if it did."""
    found = _FILE_NAME.fullmatch(_COPY.sub("", _MARKS.sub("", stem)))
    return unicodedata.normalize("NFC", " ".join(found[1].split())) if found else ""


def _named(path: Path, first: _Entry) -> str:
    if named := chat_named(path.stem) or chat_named(path.parent.name):
        return named
    sender = _SENDER.match(first.parts[0])
    return _tidy(sender[1]) if sender and first.notice and _ENCRYPTED.search(first.parts[0]) else ""


def _tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.lstrip("~").split()))


def minute_of(moment: datetime) -> int:
    return int(moment.timestamp()) // 60


def message_uid(chat: str, minute: int, message: Event, repeat: int) -> str:
    """The uid that a message has in this chat and minute. `chat` is empty if the file does not name it."""
    return f"{SOURCE}:{_key(chat, minute, message.text('sender'), message.text('text'))}:{repeat}"


def _key(chat: str, minute: int, sender: str, text: str) -> str:
    # Where the chat has a name, the sender's is left out: it changes when their number is saved as a contact.
    return digest(chat, minute, "" if chat else sender, " ".join(unicodedata.normalize("NFC", text).split()))


def read(path: Path, options: Options) -> Iterator[Item]:
    written: dict[str, None] = {}
    senders: dict[str, None] = {}
    named, last_line = "", 0
    for entry in _entries(path):
        last_line = entry.line
        named = named if written else _named(path, entry)
        written[entry.header["date"]] = None
        if len(senders) < 3 and (sender := _SENDER.match(entry.parts[0])):
            senders[_tidy(sender[1])] = None
    order = "ymd" if re.match(r"\d{4}", next(iter(written))) else options.date_order or _date_order(list(written))
    days = {date_text: _day(date_text, order) for date_text in written}
    given, options = options.me, options.with_earlier_me(SOURCE)
    if options.me != given:
        yield Remark(f"{options.me[0]} is taken as you, as in an earlier import. `--me` gives another name.")
    others = [sender_name for sender_name in senders if len(senders) != 2 or not options.own(sender_name)] or senders
    thread = named or (path.parent.name if path.parent.name in senders else ", ".join(sorted(others)))
    last, previous_clock, place_in_minute, repeats = None, None, 0, Counter[str]()
    for entry in _entries(path):
        if not (sender := _SENDER.match(entry.parts[0])):
            yield Skipped("notices")
            continue
        try:
            clock = _clock(entry.header, days[entry.header["date"]])
            last = _moment(clock, options.zone, last)
        except (ValueError, OverflowError):
            yield Problem(f"line {entry.line}", f"{entry.header[0].strip(' -[]')} is no date and time, read as {order}")
            continue
        if not (text := _text(entry, sender.end())):
            yield Skipped("notices")
            continue
        # A moment can come round again within a day: 02:30 in an hour that the zone skips is read as 03:30.
        if previous_clock and previous_clock.date() != clock.date():
            repeats.clear()
        clock = clock.replace(second=0)
        place_in_minute = place_in_minute + 1 if clock == previous_clock else 1
        previous_clock = clock
        # Android gives no seconds and no ids, so the same words twice in a minute are told apart by counting.
        name, as_written = _tidy(sender[1]), "".join(entry.parts)[sender.end() :].strip()
        key = _key(named, minute_of(last), name, text)
        repeats[key] += 1
        payload = {"thread": thread, "sender": name, "text": text, "order": place_in_minute, **options.own(name)}
        payload["clock"] = clock.isoformat(" ", "minutes")
        if _EDITED.search(as_written[-60:]):
            payload["edited"] = True
        event = Event(f"{SOURCE}:{key}:{repeats[key]}", SOURCE, "message", last, payload)
        attachment = None
        if file := _file_of(path.parent, as_written):
            if _STICKER.match(file.name):
                yield from (Companion(file), Skipped("stickers"))
            elif attachment := attachment_in(path.parent, file.name, event.uid):
                yield Companion(file)
        was_passed_over = entry.has_mark and not entry.notice and "\n" not in as_written and "[media]" not in text
        is_last = entry.line == last_line
        yield WhatsAppMessage(event, as_written, repeats[key], is_last, options.zone, attachment, was_passed_over)


def _file_of(folder: Path, written: str) -> Path | None:
    """The file that a message names, if it lies beside the export."""
    found = _IOS_FILE.search(written) if "<" in written else None
    found = found or (_ANDROID_FILE.match(written) if ")" in written else None)
    return file_in(folder, found[1]) if found else None


def _text(entry: _Entry, start: int) -> str:
    """An attachment is one label, so that exports with and without media agree."""
    first, rest = entry.parts[0][start:].strip(), "".join(entry.parts[1:])
    label = " ".join(first[:400].split())
    if len(first) < 300 and (_MEDIA.fullmatch(label) or (entry.notice and _MEDIA_NOTICE.fullmatch(label))):
        first = "[media]"
    elif _GONE.fullmatch(first) or (entry.notice and "://" not in first and not rest.strip()):
        return ""
    text = _EDITED.sub("", f"{first}\n{rest}".strip()).strip()
    return f"[media]\n{text[: found.start()].strip()}" if (found := _CAPTIONED.search(text)) else text
