import pytest

from services.names import among

TEAMS = ["Man United", "Man City", "Malmö FF", "Nott'm Forest", "Leeds", "Paris SG", "Paris FC", "Newcastle"]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("man utd", {"Man United"}), ("malmo", {"Malmö FF"}), ("LEEDS", {"Leeds"}), ("forest", {"Nott'm Forest"}),
        ("newcastel", {"Newcastle"}), ("man", {"Man United", "Man City"}), ("paris", {"Paris SG", "Paris FC"}),
        ("paris fc", {"Paris FC"}), ("leeds fc", {"Leeds"}), ("zebra", set()), ("<&>", set()),
    ],
)  # fmt: skip
def test_teams_are_found_as_people_type_them(text, meant):
    assert among(text, TEAMS) == meant
