from datetime import date

import pytest

from lifelog_recall.search.dates import dates_in

THURSDAY = date(2026, 3, 12)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("what did Lan say yesterday?", "2026-03-11", None),
        ("hôm kia", "2026-03-10", None),
        ("last Tuesday", "2026-03-10", None),
        ("last Thursday", "2026-03-05", None),
        ("thứ ba tuần trước", "2026-03-03", None),
        ("tuần trước", "2026-03-02", "2026-03-08"),
        ("tuan truoc", "2026-03-02", "2026-03-08"),
        ("last weekend", "2026-03-07", "2026-03-08"),
        ("last month", "2026-02-01", "2026-02-28"),
        ("năm ngoái", "2025-01-01", "2025-12-31"),
        ("3 days ago", "2026-03-09", None),
        ("hai tháng trước", "2026-01-01", "2026-01-31"),
        ("in the past two weeks", "2026-02-26", "2026-03-12"),
        ("last May", "2025-05-01", "2025-05-31"),
        ("in May 2023", "2023-05-01", "2023-05-31"),
        ("in May last year", "2025-05-01", "2025-05-31"),
        ("tháng năm năm ngoái", "2025-05-01", "2025-05-31"),
        ("tháng 5/2024", "2024-05-01", "2024-05-31"),
        ("ngày 2 tháng 9 năm 2025", "2025-09-02", None),
        ("on 7 July, 2023.", "2023-07-07", None),
        ("Sept. 3rd, 2024", "2024-09-03", None),
        ("2024-02-29", "2024-02-29", None),
        ("25/12/2025", "2025-12-25", None),
        ("last summer", "2025-06-01", "2025-08-31"),
    ],
)
def test_a_date_is_read_as_its_span(text, first, last):
    assert dates_in(text, THURSDAY).spans == ((date.fromisoformat(first), date.fromisoformat(last or first)),)


def test_a_month_alone_is_that_month_of_every_year_so_far():
    spans = dates_in("in May", THURSDAY).spans
    assert [first for first, _ in spans[:2]] == [date(2025, 5, 1), date(2024, 5, 1)]


@pytest.mark.parametrize(
    "text", ["may I march on", "error 2024", "v1.2.2024.5", "the last day of school", "31 February 2025"]
)
def test_other_words_are_no_day(text):
    assert all(first != last for first, last in dates_in(text, THURSDAY).spans)
    assert not dates_in(text, THURSDAY).spans or "February" in text
