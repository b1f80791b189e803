from lifelog_assets.speech.masked_words import masked_pair
from lifelog_resources.speech.backend import spread


def test_card_number_that_two_windows_share_is_masked_in_both():
    first, second = masked_pair(spread("my card is 4539 1488", 20, 30), spread("0343 6467 thank you", 0, 4))
    assert [word.text for word in first] == [" my", " card", " is", " [card]"]
    assert [word.text for word in second] == [" thank", " you"]
    assert all(0 <= word.start <= word.end <= 30 for word in first + second)
