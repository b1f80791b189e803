"""What a chat's facts must not be taken for."""

from samples import message, post


def test_a_deadline_is_no_birthday_and_an_acceptance_is_told_in_its_own_words(home, client, materialize):
    own = {"sender": "Bảo", "is_self": True}
    post(
        home,
        message("a", "2026-03-02T09:00", "Sinh nhật mình là ngày 2 tháng 4 nhé", "Lan"),
        message("b", "2026-03-02T09:01", "Mình sẽ gửi báo giá cho Lan trước ngày 31/3", **own),
        message("c", "2026-03-03T09:00", "Can you write the budget for the second field trial?", "Lan"),
        message("d", "2026-03-03T09:01", "Yes, I will do it tomorrow", **own),
    )
    materialize(home)
    lan, owner = (client.get("/api/person", params={"name": name}).json()["person"] for name in ("Lan", "me"))
    assert ([detail["value"] for detail in lan["details"]], owner["details"]) == (["2 tháng 4"], [])
    found = client.get("/api/search", params={"q": "budget for the field trial", "language": "vi"}).json()
    assert found["facts"][0]["sentence"].startswith("Tôi hứa với Lan: Yes, I will do it tomorrow")
