"""How fast an mbox is imported before embedding, and in how much memory: python benchmarks/mail.py [MAILS]"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

WORDS = "the roof quote is ready and we can start on friday mái nhà báo giá chiều nay họp nhé cảm ơn anh chị".split()  # noqa: SIM905
THREAD_LENGTH = 4


def mail(number: int, own: str, quoted: str) -> str:
    """Three in four mails answer and quote the one before."""
    sender, first = f"person{number % 300}", number - number % THREAD_LENGTH
    sent_at = datetime(2020, 1, 1, tzinfo=UTC) + timedelta(minutes=20 * number)
    references = " ".join(f"<{earlier}@example.org>" for earlier in range(first, number))
    headers = [
        f"From {number}@xxx {sent_at:%a %b %d %H:%M:%S +0000 %Y}",
        *(f"Received: from relay{hop}.example.org by mx.example.org; {format_datetime(sent_at)}" for hop in range(4)),
        f"From: {sender.title()} <{sender}@example.org>",
        "To: Bao <bao@example.org>",
        f"Subject: {'Re: ' if references else ''}Thread {first}",
        f"Date: {format_datetime(sent_at)}",
        f"Message-ID: <{number}@example.org>",
        f"References: {references}",
        "Content-Type: text/plain; charset=utf-8",
    ]
    quotation = "".join(f"> {line}\n" for line in quoted.splitlines())
    reply = f"\nOn 1 Jan 2020 at 09:00, Someone wrote:\n{quotation}" if references else ""
    return "\n".join(headers) + f"\n\n{own}\n\n-- \n{sender.title()}\nExample Ltd\n{reply}\n"


def main(count: int) -> None:
    dice, before = random.Random(1), ""
    with tempfile.TemporaryDirectory() as folder:
        with (mbox := Path(folder, "all.mbox")).open("w", encoding="utf-8") as file:
            for number in range(count):
                own = "\n".join(" ".join(dice.choices(WORDS, k=13)) for _ in range(6))
                file.write(mail(number, own, before))
                before = own
        began = time.perf_counter()
        command = [str(Path(sys.executable).with_name("lifelog")), "import", str(mbox), "--no-sync"]
        subprocess.run(command, env=os.environ | {"LIFELOG_HOME": f"{folder}/home"}, check=True)
        seconds, size = time.perf_counter() - began, mbox.stat().st_size
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{count:,} mails, {size / 1e6:,.0f} MB: {count / seconds:,.0f} a second, in at most {peak:,.0f} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 100_000)
