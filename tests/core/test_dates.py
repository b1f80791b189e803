import unicodedata
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifelog_core.dates import dates_in, due_date, past_date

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
        ("tháng sáu năm ngoái", "2025-06-01", "2025-06-30"),
        ("thang sau nam ngoai", "2025-06-01", "2025-06-30"),
        (unicodedata.normalize("NFD", "Tháng Sáu 2024"), "2024-06-01", "2024-06-30"),
        ("tối qua ăn gì", "2026-03-11", None),
        ("t6 tuần trước", "2026-03-06", None),
        ("ngày 5/11/2025", "2025-11-05", None),
        ("last summer", "2025-06-01", "2025-08-31"),
    ],
)
def test_a_date_is_read_as_its_span(text, first, last):
    assert dates_in(text, THURSDAY).spans == ((date.fromisoformat(first), date.fromisoformat(last or first)),)


@pytest.mark.parametrize(("text", "month"), [("in May", 5), ("tháng sáu", 6)])
def test_a_month_alone_is_that_month_of_every_year_so_far(text, month):
    spans = dates_in(text, THURSDAY).spans
    assert [first for first, _ in spans[:2]] == [date(2025, month, 1), date(2024, month, 1)]


@pytest.mark.parametrize(
    "text", ["may I march on", "error 2024", "v1.2.2024.5", "the last day of school", "31 February 2025"]
)
def test_other_words_are_no_day(text):
    assert all(first != last for first, last in dates_in(text, THURSDAY).spans)
    assert not dates_in(text, THURSDAY).spans or "February" in text


@pytest.mark.parametrize("text", ["tôi qua nhà Lan", "Mai nói gì", "we sat for 1/2 an hour", "thằng Ba"])
def test_a_question_with_no_date_keeps_all_its_words(text):
    dates = dates_in(text, THURSDAY)
    assert (dates.spans, dates.words, dates.coming) == ((), frozenset(), ())


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [("tháng sau", "04-01", "04-30"), ("next week", "03-16", "03-22"), ("mai tôi làm gì", "03-13", "03-13")],
)
def test_days_to_come_are_no_past_span(text, first, last):
    dates = dates_in(text, THURSDAY)
    assert (dates.spans, [tuple(map(str, span)) for span in dates.coming]) == ((), [(f"2026-{first}", f"2026-{last}")])


@pytest.mark.parametrize(
    ("phrase", "day"),
    [
        ("thứ 6", "2026-03-13"),
        ("trước thứ Hai", "2026-03-16"),
        ("t6 tuần sau", "2026-03-20"),
        ("tuan sau thu 3", "2026-03-17"),
        ("mai", "2026-03-13"),
        ("9h sáng mai", "2026-03-13"),
        ("cuối tháng", "2026-03-31"),
        ("đầu tháng", "2026-04-01"),
        ("cuối tuần sau", "2026-03-21"),
        ("tháng sau", "2026-04-12"),
        ("3 ngày nữa", "2026-03-15"),
        ("by Friday", "2026-03-13"),
        ("Friday at 3pm", "2026-03-13"),
        ("next Monday", "2026-03-16"),
        ("eod", "2026-03-12"),
        ("end of day tomorrow", "2026-03-13"),
        ("end of next week", "2026-03-20"),
        ("in two weeks", "2026-03-26"),
        ("15/3", "2026-03-15"),
        ("15/1", "2027-01-15"),
        ("ngày 5/4", "2026-04-05"),
        ("29 February", "2028-02-29"),
        ("5/4", "None"),
        ("for three days", "None"),
        ("tôi qua", "None"),
    ],
)
def test_a_deadline_is_the_coming_day(phrase, day):
    assert str(due_date(phrase, THURSDAY)) == day


@pytest.mark.parametrize(
    ("phrase", "day"),
    [("Friday", "2026-03-06"), ("since 1998", "1998-01-01"), ("được 2 năm", "2024-03-12"), ("June", "2025-06-01")],
)
def test_a_beginning_is_the_last_such_day(phrase, day):
    assert str(past_date(phrase, THURSDAY)) == day


WORDS = (
    "0 6 31 999 2024 15/3 ngày thứ tháng năm tuần sáu sau trước cuối đầu last next in end of may week years ago summer"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join), st.dates(date(2000, 1, 1), date(2999, 1, 1)))
def test_any_words_give_days_in_order_or_none(text, today):
    assert all(first <= last and first <= today for first, last in dates_in(text, today).spans)
    assert all(1900 <= (read(text, today) or today).year <= 2999 for read in (due_date, past_date))


WEDNESDAY = date(2026, 3, 4)


@pytest.mark.parametrize(
    ("phrase", "ahead", "day"),
    [
        ("tomorrow", True, "2026-03-05"),
        ("sáng mai", True, "2026-03-05"),
        ("by Friday", True, "2026-03-06"),
        ("on Friday", False, "2026-02-27"),
        ("Monday", True, "2026-03-09"),
        ("next Friday", True, "2026-03-13"),
        ("thứ sáu tuần sau", True, "2026-03-13"),
        ("thứ sáu", True, "2026-03-06"),
        ("in two weeks", True, "2026-03-18"),
        ("3 ngày nữa", True, "2026-03-07"),
        ("two years ago", False, "2024-03-04"),
        ("năm ngoái", False, "2025-03-04"),
        ("tháng sau", True, "2026-04-04"),
        ("since 2019", False, "2019-01-01"),
        ("January 20th", True, "2027-01-20"),
        ("in May", False, "2025-05-01"),
        ("ngày 20 tháng 4", True, "2026-04-20"),
        ("tháng sáu", True, "2026-06-01"),
        ("tháng Mười Một năm ngoái", False, "2025-11-01"),
        ("February last year", False, "2025-02-01"),
        ("May 5 at 10", True, "2026-05-05"),
        ("trước ngày 15", True, "2026-03-15"),
        ("on the 2nd", True, "2026-04-02"),
        ("ngày 20 tháng sau", True, "2026-04-20"),
        ("trước cuối tháng", True, "2026-03-31"),
        ("cuối tháng sau", True, "2026-04-30"),
        ("by the end of June", True, "2026-06-30"),
        ("end of the year", True, "2026-12-31"),
        ("trong tuần này", True, "2026-03-08"),
        ("đầu tuần sau", True, "2026-03-09"),
        ("T7", True, "2026-03-07"),
        ("20/11", True, "2026-11-20"),
        ("5/11", True, "None"),
        ("for three years", False, "2023-03-04"),
        ("3 năm nay", False, "2023-03-04"),
        ("maybe tomorrow", True, "2026-03-05"),
        ("soon", True, "None"),
        ("February 31", True, "None"),
    ],
)
def test_date_resolves_against_when_it_was_said(phrase, ahead, day):
    assert str((due_date if ahead else past_date)(phrase, WEDNESDAY)) == day


@given(st.text(), st.booleans())
def test_any_phrase_gives_a_sane_day_or_none(phrase, ahead):
    assert 1900 <= ((due_date if ahead else past_date)(f"in {phrase} years", WEDNESDAY) or WEDNESDAY).year <= 2999
