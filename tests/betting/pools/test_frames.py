import pytest

from betting.errors import UserError
from betting.pools.frames import frame_in


@pytest.mark.parametrize(
    ("text", "rest"),
    [
        ("1,7,10 / 5 / 2,3 / 4", ""),
        ("500 reduced 1, 7, 10/5/2 3/4", "500 reduced"),
        ("1 500 1-7-10 | 5 | 2-3 | 4 A 2-4 key 1 1:7", "1 500 a 2-4 key 1 1:7"),
        ("500\n1 7 10\n5\n\n2 3\n4\nA 2", "500 a 2"),
        ("500 1,7,10\n5\n2,3\n4", "500"),
        ("V75-1: 1,7,10\nV75-2: 5 Example Star (spik)\nV75-3: 2 Ett, 3 Två\nV75-4: 4", ""),
        ("Avd 1 1,7,10\nAvd. 2: 5\n3) 2,3\n4: 4\n300 kr", "300 kr"),
        ("1,7,10 / 5 / 2,3 / 4 1 500 kr", "1 500 kr"),
        ("1,7,10 / 5 / 2,3 / 4 20", "20"),
        ("A 2 1,7,10 / 5 / 2,3 / 4 2-4 B", "a 2 2-4 b"),
        ("1\t1,7,10\n2\t5\n3\t2,3\n4\t4", ""),
        ("500\n1 - 1 7 10\n2 - 5\n3 - 2 3\n4 - 4", "500"),
        ("1:1,7,10\n2:5\n3:2,3\n4:4", ""),
        ("V75-1: 1,7,10 R: 2,3\nV75-2: 5 Mister F Example R: 1\nV75-3: 2,3\nV75-4: 4", ""),
    ],
)
def test_a_frame_is_read_as_players_write_it(text, rest):
    frame, words = frame_in(text, 4)

    assert ([leg.numbers for leg in frame], words) == ([[1, 7, 10], [5], [2, 3], [4]], rest)


@pytest.mark.parametrize(
    "text", ["1A,7B,10B / 5A / A2 C3 / 4a", "A: 1 B: 7,10 / A:5 / A: 2 C: 3 / A: 4", "A 1 B 7 10 / A 5 / A 2 C 3 / A 4"]
)
def test_ranks_are_read_with_it_and_a_condition_after_them_stays_one(text):
    frame, words = frame_in(f"{text} A 2", 4)

    assert [leg.ranks for leg in frame] == [{1: "A", 7: "B", 10: "B"}, {5: "A"}, {2: "A", 3: "C"}, {4: "A"}]
    assert words == "a 2"


def test_reserves_and_a_whole_field_are_read():
    frame, _ = frame_in("1: 1, 7 · reserves 3, 2\n2: alla\n3: 2 (4,1)\n4: 4 res. 9", 4)

    assert [(leg.numbers, leg.reserves) for leg in frame] == [([1, 7], [3, 2]), ([], []), ([2], [4, 1]), ([4], [9])]


@pytest.mark.parametrize("text", ["", "500", "500 spik 1:7\nA 2-4\nutan 3:2"])
def test_other_words_hold_no_frame(text):
    assert frame_in(text, 4) == (None, text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 / 5 / 2", "has 4 legs, but I read 3"),
        ("1,7 / 5", "has 4 legs"),
        ("1 / 5 / 2 / 3 / 4", "I read 5"),
        ("1 / 5 or 6 / 2 / 3", "“5 or 6”"),
        ("1 / 55 / 2 / 3", "“55”"),
        ("1-4 / 5 / 2 / 3", "two horses or all between"),
        ("1-5,8 / 5 / 1-2-3 / 3", "Does 1-5 mean"),
        ("1: 1\n2: 5 utom: 6\n3: 2\n4: 3", "“2: 5 utom: 6”"),
        ("1,1 / 5 / 2 / 3", "a number twice"),
        ("1: 1\n3: 5\n2: 2\n4: 3", "in order"),
        ("1/" * 3000, "4000 characters"),
    ],
)
def test_a_faulty_frame_is_refused_with_its_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        frame_in(text, 4)
