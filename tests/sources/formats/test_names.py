"""Every importer reads a name alike, however it was typed."""

import pytest

from betting.competitions.afl import ground
from betting.errors import Unreadable
from sources.feeds.odds_api import history
from sources.football import fivethirtyeight, understat
from sources.football.football_data import parser
from sources.nba import lines

FILES = {
    parser: "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,15/10/2022,{},Dunmere,3,1\n",
    history: "sport_key,commence_time,home_team,away_team,home_score,away_score\n"
    "soccer_epl,2022-10-15T14:00Z,{},Dunmere,3,1\n",
    fivethirtyeight: "date,team1,team2,xg1,xg2\n2022-10-15,{},Dunmere,1.2,0.4\n",
    understat: "date,team,h_a,xG,xGA\n2022-10-15,{},h,1.2,0.4\n2022-10-15,Dunmere,a,0.4,1.2\n",
    lines: "date,home,away,whos_favored,spread,total\n2022-11-05,{},Dunmere,home,1.5,220\n",
}


@pytest.mark.parametrize("importer", FILES, ids=lambda module: module.IMPORTER.name)
def test_a_team_has_one_spelling_and_never_markup(importer):
    def home(typed):
        return importer.parse(FILES[importer].format(typed).encode(), "").reports[0].home

    assert home("\N{FULLWIDTH LATIN CAPITAL LETTER A}shwi\N{COMBINING ACUTE ACCENT}ck  Town") == "Ashwíck Town"
    with pytest.raises(Unreadable):
        home("<b>Ashwick</b>")


def test_a_full_stop_makes_no_new_league_or_ground():
    (report,) = parser.parse(FILES[parser].format("Ashwick").replace("E0", "Sweden.").encode()).reports

    assert (report.competition, ground("Gabba.")) == ("SWE", ground("Gabba"))
