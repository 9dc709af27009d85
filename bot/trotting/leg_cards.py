"""`/v85 leg 3`: a leg's race card, as a picture."""

import re
from textwrap import shorten

from betting.pools.games import SWEDEN
from bot.charts.race_card import card_picture
from bot.core.replies import Attachment, Bold, Reply
from bot.core.routing import CommandContext
from services.race_cards import race_card
from services.wording.language import Keywords, _, spoken
from services.wording.trotting import card_words

LEG = Keywords("card", "leg")


def leg_in(words: str) -> int | None:
    """Return the leg that words such as "leg 3" or "avd3" ask for, if that is all that they say."""
    found = re.fullmatch(r"leg[. ]*([0-9]{1,9})", LEG.in_english(words))
    return int(found[1]) if found else None


def card_reply(context: CommandContext, event: int, leg: int) -> Reply:
    card, formatter = race_card(context, event, leg), context.formatter
    race, name = card.race, _("{game} leg {leg}", game=card.game, leg=leg)
    title = card_words.joined(name, formatter.moment(race.start) if race.start else "")
    if context.bot.simulated:
        title = _("{title} (simulated)", title=title)
    race_class = shorten(card_words.joined(race.name, race.terms), 200, placeholder="…")
    said = [Bold(title), card_words.course(race), race_class, card_words.scratched(race)]
    if card.priced_at:
        said.append(_("Odds and shares from {when}", when=formatter.moment(card.priced_at)))
    picture = card_picture(card, title, context.now.astimezone(SWEDEN).date(), spoken())
    return Reply(
        [list(filter(None, said)), [_(card_words.KEY)]], attachment=Attachment(f"{card.game}-{leg}.png", picture)
    )
