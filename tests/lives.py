"""A few days with a colleague and a sister, and a meeting to come."""

from calendars import clock, event, import_calendar
from samples import message, post


def chat(home, ahead, thread, *lines):
    """Each line is `Sender: text`, and the owner is Bảo."""
    for number, (sender, _, text) in enumerate(line.partition(": ") for line in lines):
        at = clock(home, ahead, f"09:{number:02}").isoformat()
        post(home, message(f"{thread}{ahead}-{number}", at, text, sender, thread, is_self=sender == "Bảo"))


def fill(home):
    birthday = clock(home, 3)
    chat(
        home,
        -2,
        "Priya",
        "Priya: Can you write the budget for the field trial?",
        "Bảo: Yes, I will send you the budget tomorrow",
        "Priya: Great. I will send you the greenhouse keys in five days",
        "Priya: My email is priya@example.org",
    )
    chat(
        home,
        -1,
        "Lan",
        f"Lan: Sinh nhật em là {birthday.day} tháng {birthday.month} đấy",
        "Lan: Chìa khoá dự phòng em để dưới chậu ếch",
        "Lan: Cuối tuần anh có về không",
    )
    import_calendar(
        home, event("Budget review", clock(home, 1), "DESCRIPTION:Bring the figures", invited=["Priya Nair"])
    )
