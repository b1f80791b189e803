"""The fixed words of journals, the portrait and answers, in the owner's language."""

from collections.abc import Callable, Sequence
from datetime import date

from lifelog_core.answer_phrases import ANSWER_PHRASES
from lifelog_core.journal import with_names
from lifelog_core.sources import journal_sections

_VIETNAMESE = {
    "Monday": "Thứ Hai",
    "Tuesday": "Thứ Ba",
    "Wednesday": "Thứ Tư",
    "Thursday": "Thứ Năm",
    "Friday": "Thứ Sáu",
    "Saturday": "Thứ Bảy",
    "Sunday": "Chủ Nhật",
    "Week of {} to {}": "Tuần từ {} đến {}",
    "As a model tells it: {}": "Theo lời kể của mô hình: {}",
    "{} (by an agent)": "{} (do trợ lý AI ghi)",
    "{} to {}": "Từ {} đến {}",
    "Month of {}": "Tháng {}",
    "What happened": "Chuyện đã diễn ra",
    "Decided": "Đã quyết định",
    "Promised": "Đã hứa",
    "From earlier": "Từ trước",
    "changed later": "sau đó đã đổi",
    "unsure": "chưa chắc",
    "Overview": "Tổng quan",
    "Marked moments": "Khoảnh khắc đã đánh dấu",
    "Time": "Thời gian",
    "Sites": "Trang web",
    "Commits": "Commit",
    "Notable commands": "Lệnh đáng chú ý",
    "Videos": "Video",
    "failed": "lỗi",
    "{} in all: {}": "Tổng cộng {}: {}",
    "People met": "Những người đã gặp",
    "Open items": "Việc còn dở",
    "Nothing is recorded.": "Không có gì được ghi lại.",
    "with {}": "với {}",
    "at {}": "tại {}",
    "due {}": "hạn {}",
    "and {} more": "và {} mục nữa",
    "{} h {} min": "{} giờ {} phút",
    "{} min": "{} phút",
    "{} turn": "{} lượt",
    "{} episode": "{} mục",
    "{} message": "{} tin nhắn",
    "{} day": "{} ngày",
    "{} chatted": "{} nhắn tin",
    "{} spoke": "{} nói chuyện",
    "{} was in a meeting": "{} dự cuộc họp",
    "{} chatted with {}": "{} nhắn tin với {}",
    "{} spoke with {}": "{} nói chuyện với {}",
    "{} was in a meeting with {}": "{} dự cuộc họp với {}",
    "{} worked on {}": "{} làm {}",
    "{} mentioned {}": "{} nhắc đến {}",
    "Someone mentioned {}": "Ai đó nhắc đến {}",
    "{} promised {}: {}": "{} hứa với {}: {}",
    "{} took on: {}": "{} nhận việc: {}",
    "Decided: {}": "Đã quyết định: {}",
    "Done: {}": "Đã xong: {}",
    "Called off: {}": "Đã huỷ: {}",
    "Moved: {}": "Đã dời: {}",
    "{}, address: {}": "{}, địa chỉ: {}",
    "{}, birthday: {}": "{}, sinh nhật: {}",
    "{}, phone: {}": "{}, điện thoại: {}",
    "{}, email: {}": "{}, email: {}",
    "{}, employer: {}": "{}, nơi làm việc: {}",
    "{}, allergy: {}": "{}, dị ứng: {}",
    "Me": "Tôi",
    "Speaker {}": "Người nói {}",
    "Recording": "Bản ghi âm",
    "Recording of {}": "Bản ghi âm của {}",
    "Conversation with {}": "Trò chuyện với {}",
    "Conversation between {} and {}": "Trò chuyện giữa {} và {}",
    "Conversation among {}": "Trò chuyện giữa {}",
    "It was about {}": "Nói về {}",
    "Patterns": "Nếp sinh hoạt",
    "People": "Con người",
    "Projects and experiences": "Dự án và trải nghiệm",
    "Interests and preferences": "Sở thích",
    "Background": "Lai lịch",
    "Skills": "Kỹ năng",
    "Decisions": "Quyết định",
    "Strength": "Điểm mạnh",
    "Weakness": "Điểm yếu",
    "{}: {} on {}": "{}: {} trong {}",
    "{}: mostly on {}, {} of {} days": "{}: thường vào {}, {} trên {} ngày",
    "The busiest day is {}: {} of {} episodes": "Ngày bận nhất là {}: {} trên {} mục",
    "The busiest hour begins at {}: {} of {} episodes": "Giờ bận nhất bắt đầu lúc {}: {} trên {} mục",
    "On a usual day the first episode begins at {} and the last at {}": "Thường ngày, mục đầu lúc {}, mục cuối lúc {}",
    "{} unnamed voice": "{} giọng chưa đặt tên",
}
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_BETWEEN = "\x1f"


def _vietnamese_phrases() -> dict[str, str]:
    """The fixed phrases, with the journal sections that sources translate for themselves."""
    phrases = _VIETNAMESE | ANSWER_PHRASES
    for section in journal_sections():
        if section.vietnamese:
            heading, counted_as = section.vietnamese
            phrases |= {section.heading: heading, f"{{}} {section.counted_as}": f"{{}} {counted_as}"}
    return phrases


class Phrasebook:
    """English, unless the owner's main language is Vietnamese."""

    def __init__(self, languages: Sequence[str]) -> None:
        self._book = _vietnamese_phrases() if languages and languages[0] == "vi" else {}

    def __call__(self, phrase: str, *values: object) -> str:
        return self._book.get(phrase, phrase).format(*values)

    def pick(self, stored: str) -> str:
        return stored.split(_BETWEEN)[-1 if self._book else 0]

    def own(self, stored: str, name_of: Callable[[str], str]) -> str:
        """A stored sentence with its speakers' names, in this language if `EachLanguage` wrote it."""
        return with_names(self.pick(stored), lambda key: self.speaker(name_of(key)))

    def speaker(self, name: str) -> str:
        """The owner, and a speaker who has only a number, are named in this language."""
        word, _, number = name.partition(" ")
        if word == "Speaker" and number.isdecimal():
            return self("Speaker {}", number)
        return self(name) if name == "Me" else name

    def count(self, number: int, thing: str) -> str:
        return self(f"{{}} {thing}", number) + ("s" if number != 1 and not self._book else "")

    def duration(self, seconds: float) -> str:
        hours, minutes = divmod(max(round(seconds / 60), int(seconds > 0)), 60)
        return self("{} h {} min", hours, minutes) if hours else self("{} min", minutes)

    def weekday(self, number: int) -> str:
        return self(_WEEKDAYS[number])

    def day(self, day: date) -> str:
        return f"{self.weekday(day.weekday())} {day}"

    def days(self, first: date, last: date) -> str:
        return self.day(first) if first == last else self("{} to {}", self.day(first), self.day(last))


class EachLanguage(Phrasebook):
    """Writes a sentence to store in both languages, so that `own` can give each reader theirs."""

    def __init__(self) -> None:
        self._books = Phrasebook(["en"]), Phrasebook(["vi"])

    def __call__(self, phrase: str, *values: object) -> str:
        return _BETWEEN.join(book(phrase, *(book.pick(str(value)) for value in values)) for book in self._books)

    def count(self, number: int, thing: str) -> str:
        return _BETWEEN.join(book.count(number, thing) for book in self._books)
