import pytest

from betting.events.facts import KINDS, Fact, Score
from bot import commands  # noqa: F401
from bot.core import routing


def test_a_second_kind_of_fact_of_the_same_name_is_refused():
    with pytest.raises(ValueError, match="'score' is registered already"):

        class Goals(Fact, frozen=True):
            kind = "score"

    assert KINDS["score"] is Score


@pytest.mark.parametrize("register", [routing.command("tips"), routing.button("join")])
def test_a_second_handler_of_the_same_name_is_refused(register):
    with pytest.raises(ValueError, match="registered already"):
        register(lambda context, words: None)
