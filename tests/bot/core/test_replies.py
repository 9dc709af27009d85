from hypothesis import given
from hypothesis import strategies as st

from bot.core.replies import pack

lines = st.builds(lambda message, length: message * length, st.sampled_from("a⭐"), st.sampled_from([1, 30, 900, 9000]))


@given(st.lists(st.lists(lines, min_size=1, max_size=60), max_size=6))
def test_packing_loses_nothing_and_every_message_fits(paragraphs):
    messages = pack(paragraphs)

    assert "".join(line for message in messages for line in message.lines) == "".join(map("".join, paragraphs))
    assert all(0 < len("\n".join(message.lines)) <= 4096 for message in messages)
    assert [place for message in messages for place in message.ends] == list(range(len(paragraphs)))


def test_a_paragraph_that_fits_is_not_broken():
    assert [message.ends for message in pack([["a" * 3000], ["b" * 600, "c" * 600]])] == [[0], [1]]
