"""Address books."""

import pytest
from exports import drafts, take
from papers import mail, saved

from lifelog_core.facts import node_id
from lifelog_ingest.edits.people import split
from lifelog_resources.decisions.names import Names
from lifelog_resources.decisions.people import People

ANDROID = """BEGIN:VCARD
VERSION:2.1
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4E=67=75=79=E1=BB=85=6E;=4C=61=6E;;;
FN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:=4C=61=6E=20=4E=67=75=79=E1=
=BB=85=6E
TEL;CELL;PREF:0901234567
EMAIL;HOME:Lan@example.vn
ADR;HOME;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:;;12 L=C3=AA L=E1=BB=A3i;Hu=E1=BA=BF;;;
ORG:Acme
PHOTO;ENCODING=BASE64;JPEG:/9j/4AAQ
 SkZJRg==

BDAY:--03-05
END:VCARD
"""
ICLOUD = """BEGIN:VCARD
VERSION:3.0
N:Nguyễn;Lan;;;
FN:Lan Nguyễn
ORG:Acme;Roofs
item1.EMAIL;type=INTERNET;type=HOME;type=pref:Lan@example.vn
TEL;type=CELL;type=VOICE:0901234567
item2.ADR;type=HOME:;;12 Lê
  Lợi;Huế;;;
item2.X-ABADR:vn
BDAY;X-APPLE-OMIT-YEAR=1604:1604-03-05
REV:2026-03-01T02:00:00Z
END:VCARD
"""
VERSION_4 = """begin:vcard
VERSION:4.0
N:Nguyễn;Lan;;;
TEL;VALUE=uri;TYPE="voice,cell":tel:0901234567
EMAIL;TYPE=home:Lan@example.vn
ADR;TYPE=home;LABEL="12 Lê Lợi: Huế":;;12 Lê Lợi;Huế;;;
ORG:Acme
BDAY:--0305
end:vcard"""


def card(name, *lines):
    return "\n".join(["BEGIN:VCARD", "VERSION:3.0", f"FN:{name}", *lines, "END:VCARD", ""])


@pytest.mark.parametrize("export", [ANDROID, ICLOUD, VERSION_4], ids=["2.1", "3.0", "4.0"])
def test_each_version_gives_the_same_card(home, tmp_path, export):
    assert take(home, saved(tmp_path / "a.vcf", export.replace("\n", "\r\n").encode())).new == 1
    assert drafts(home)[0].said[0].text.splitlines() == [
        "[contact] Lan Nguyễn",
        "Phone (mobile): 0901234567",
        "E-mail (home): Lan@example.vn",
        "Address (home): 12 Lê Lợi, Huế",
        "Employer: Acme",
        "Birthday: 5 March",
    ]
    assert take(home, tmp_path / "b.vcf", ICLOUD).new == 0


def test_a_damaged_card_fails_alone(home, tmp_path):
    report = take(home, tmp_path / "a.vcf", f"BEGIN:VCARD\nFN:Cut\n{card('Minh')}{card('Team', 'KIND:group')}")
    assert (report.new, report.skipped.total(), [problem[:7] for problem in report.problems]) == (1, 1, ["line 1:"])


def test_handles_are_joined_by_number_and_address_unless_that_is_doubtful(home, tmp_path):
    shared = card("Minh", "TEL:024 3825 0000", "EMAIL:minh@example.vn") + card("Hoa", "TEL:+84 24 3825 0000")
    take(home, tmp_path / "a.vcf", ICLOUD + shared + card("Tú", "TEL:0911111111") + card("Tú", "TEL:0922222222"))
    senders = ["Lannie <lan@example.vn>", "M <minh@example.vn>", "M <other@example.vn>"]
    for number, sender in enumerate(senders):
        take(home, saved(tmp_path / "a.eml", mail(number, "Hi", sender)))
    expected = {
        ("whatsapp", "+84 90 123 45 67"): "Lan Nguyễn",
        ("imessage", "LAN@example.vn"): "Lan Nguyễn",
        ("zalo", "84901234567"): "Lan Nguyễn",
        ("mail", "Lannie"): "Lan Nguyễn",
        ("zalo", "Lannie"): "Lannie",
        ("mail", "M"): "M",
        ("whatsapp", "+84 24 3825 0000"): "+84 24 3825 0000",
        ("whatsapp", "+1 415 123 4567"): "+1 415 123 4567",
        ("whatsapp", "+84922222222"): "Tú (0922222222)",
    }
    people = People(home, [])
    assert {handle: people.of(node_id("person", *handle[::-1])).name for handle in expected} == expected
    assert {"+84901234567", "Lannie"} <= Names(home).speaker_keys("Lan Nguyễn")
    assert Names(home).speaker("+84 90 123 45 67") == "Lan Nguyễn"
    split(home, "Lan Nguyễn", ["+84 90 123 45 67"])
    assert Names(home).speaker("+84 90 123 45 67") == "+84 90 123 45 67"
