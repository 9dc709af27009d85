import pytest

from betting.events.team_names import is_placeholder, resembles


@pytest.mark.parametrize(
    "names",
    [
        ("Man United", "Manchester Utd FC"),
        ("Wolves", "Wolverhampton Wanderers"),
        ("Olympiakos", "Olympiacos"),
        ("Bodo/Glimt", "FK Bodø/Glimt"),
        ("Ash. Wick", "Ashwick"),
        ("Mainz", "1. FSV Mainz 05"),
    ],
)
def test_spellings_of_one_club_resemble_each_other(names):
    assert resembles(*names) and resembles(*names[::-1])


@pytest.mark.parametrize(
    "names",
    [
        ("Bristol City", "Bristol Rovers"),
        ("Man City", "Manchester United"),
        ("Woking", "Hornchurch"),
        ("Real Madrid", "Real Madrid Castilla"),
        ("Sociedad", "Sociedad B"),
        ("Ajax", "Jong Ajax"),
        ("FC", "AFC"),
    ],
)
def test_other_clubs_and_a_club_s_other_sides_do_not(names):
    assert not resembles(*names) and not resembles(*names[::-1])


def test_a_team_that_is_yet_to_be_decided_is_a_placeholder():
    names = "TBD Home", "Winner Match 49", "Group B Runner-up", "2A", "Winterthur", "Schalke 04"
    assert list(map(is_placeholder, names)) == [True] * 4 + [False] * 2
