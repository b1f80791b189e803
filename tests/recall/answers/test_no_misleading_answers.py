"""Questions that are near to what the record holds, and must not get that as their answer."""

from calendars import clock, event, import_calendar, stamp
from lives import chat

from lifelog_recall.ask import ask


def test_an_answer_is_about_the_person_day_and_hour_that_were_asked(home, materialize):
    chat(home, -9, "Linh", "Linh: em bị dị ứng tôm nha", "Linh: Địa chỉ của em là 12 Nguyễn Trãi, Quận 1")
    chat(home, -4, "Linh", "Linh: Em mới chuyển nhà rồi", "Bảo: mai anh chuyen khoan 2 trieu cho em nhe")
    chat(home, -3, "Tom", "Bảo: I'll send you the migration plan in two weeks", "Tom: ok")
    chat(home, -2, "Tom", "Tom: I will review the API spec in nine days")
    import_calendar(
        home,
        event("Standup", clock(home, 1, "09:00"), "RRULE:FREQ=DAILY", f"EXDATE;{stamp(clock(home, 2, '09:00'))}"),
        event("Flight to Hanoi", clock(home, 1, "15:00")),
        event("Year end party", clock(home, 4, "19:00"), "STATUS:CANCELLED"),
        event("Retro", clock(home, -1), invited=["Tom"], minutes=45),
    )
    materialize(home)
    # Each question, with words that its answer has and words that it has not.
    cases = {
        "Tom bị dị ứng gì?": ("Không có", "tôm"),
        "Where does Tom live?": ("does not say", "ok"),
        "Where does Linh live?": ("mới chuyển nhà", "unsure"),
        "When is my flight to Tokyo?": ("does not say", "Hanoi"),
        "When is Linh's flight?": ("", "Hanoi"),
        "Is the year end party still on?": ("Cancelled", "Standup"),
        f"Is there a standup on {clock(home, 2):%A}?": ("none then", "Cancelled"),
        "Am I free tomorrow afternoon?": ("Flight", "Standup"),
        "Tối mai có gì?": ("không có gì", "Flight"),
        "What's my first meeting tomorrow?": ("Standup", "Flight"),
        "What is Tom waiting on from me?": ("migration plan", "API spec"),
        "What am I waiting on from Tom?": ("API spec", "migration plan"),
        "Tôi đã hứa gì với Linh?": ("2 trieu", "migration"),
        "How long did I spend in meetings yesterday?": ("45", "Standup"),
        "Brief me on Tom": ("You owe", "Bạn"),
    }
    answers = {question: ask(home, question).answer for question in cases}
    wrong = {q: answer for q, answer in answers.items() if cases[q][0] not in answer or cases[q][1] in answer}
    assert wrong == {}
