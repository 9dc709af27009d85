"""/help."""

from bot.replies import Bold, Reply
from bot.routing import Access, CommandContext, command, menu
from storage.backups import LONGEST

TERMS = [
    [
        Bold("Reading a tip"),
        "Odds of 2.50 pay 25 for a stake of 10, and lose the 10 if the pick is wrong.",
        "Our chance is how often we think it wins, not counting results that give the stake back.",
        "“Expected +3%” means 103 back per 100, on average. At the fair odds it would be 100.",
        "⭐ marks value: a price clearly above the fair odds. Other tips are the least bad prices of the day.",
        "🚫 marks a value tip whose price has gone. If you were booked before that, your bet stands.",
        "“Leeds +0.5” is a handicap: half a goal is added to Leeds' score. A treble needs all three picks to win.",
        "The oracles are five forecasting programs that vote on each match; their picks make the slip.",
    ],
    [
        Bold("Yield"),
        "Profit per 100 staked: +2% is 2.",
        "The ± after it shows how much of that may be luck.",
    ],
    [
        Bold("CLV, closing-line value"),
        "How much better your odds were than the market's last, fair price.",
        "Profit needs thousands of bets to show skill; CLV shows it in a hundred.",
    ],
    [
        Bold("Kelly"),
        "A rule that stakes more on a larger edge, and less at longer odds.",
        "We stake a quarter of it: 0.25% to 2% of the bankroll, and 0.1% with no edge.",
    ],
    [
        Bold("Systems"),
        "A V75 row is one horse in each leg; a system plays every row of its picks.",
        "The pool pays back 65%, so a system is expected to lose.",
    ],
]
CARE = [
    "This is play money, for adults. If betting troubles you or someone close, free and confidential help is at "
    "gamblingtherapy.org, gamcare.org.uk (UK), stodlinjen.se (Sweden) and gamblinghelponline.org.au (Australia).",
]
PRIVACY = [
    "We keep this chat's id, settings and bets. /forget erases them, "
    f"and they leave the backups as those rotate, within {LONGEST.days} days."
]


@command("help", "what everything means", Access.ANYONE, rank=90)
def explain(context: CommandContext, _words: str) -> Reply:
    commands = [f"/{name} · {summary}" for name, summary in menu(context.bot).items()]
    first = [] if context.known and context.known.subscribed else ["/start · subscribe"]
    return Reply([[Bold("Commands"), *first, *commands], *TERMS, PRIVACY, CARE])
