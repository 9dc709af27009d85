"""The learnt edge's segments in plain words, for the chat and the site."""

from betting.edge.fits import Standing
from betting.edge.segments import SharpSource
from betting.words import N_

GROUPS = {  # any other group is one competition, and has its name
    "major-leagues": N_("Major football leagues"),
    "smaller-leagues": N_("Smaller football leagues"),
    "cups": N_("Football cups"),
    "internationals": N_("Football internationals"),
}
BETS = {  # by sharp source, and by whether they are on lines
    (SharpSource.BOOKMAKER, False): N_("Who wins, against sharp bookmakers"),
    (SharpSource.BOOKMAKER, True): N_("Handicaps and totals, against sharp bookmakers"),
    (SharpSource.EXCHANGE, False): N_("Who wins, against exchanges"),
    (SharpSource.EXCHANGE, True): N_("Handicaps and totals, against exchanges"),
    (SharpSource.POLYMARKET, False): N_("Who wins, against Polymarket alone"),
    (SharpSource.POLYMARKET, True): N_("Handicaps and totals, against Polymarket alone"),
}
STANDINGS = {Standing.UNPROVEN: N_("unproven"), Standing.PROVEN: N_("proven"), Standing.SILENT: N_("silent")}
MEANINGS = {
    Standing.UNPROVEN: N_("“Unproven” means that too few closing prices have tested such tips yet."),
    Standing.SILENT: N_("“Silent” means that such offers have not beaten the close, so they get no value tips."),
}
