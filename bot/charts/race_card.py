"""A leg's race card as a picture, sized so that fifteen horses fill a phone's screen."""

import io
from datetime import date
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from betting.pools.cards import Entry, RaceCard
from bot.charts.bankroll import INK, drawing
from services.wording.language import _, pgettext, speaking
from services.wording.numbers import decimal
from services.wording.trotting import card_words as words

if TYPE_CHECKING:
    from matplotlib.axes import Axes

GREY, STRIPE, CHANGED, WON = "#555555", "#f1f3f6", "#b34700", "#1b7a2f"
WIDTH, HORSE, HEADING = 400, 50, 64  # in points, like all places in the picture
MARGIN, TEXT, START = 6, 29, 74  # the left edge, that of a horse's text, and the width of a past start
ODDS, SHARE, CHANCE = 322, 359, 395  # the right edges of these columns


@lru_cache(maxsize=32)  # on race day, everyone asks for the same few
def card_picture(card: RaceCard, title: str, today: date, language: str) -> bytes:
    """Draw the card as a PNG."""
    with drawing, speaking(language):
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        height = HEADING + HORSE * len(card.entries)
        figure = Figure(figsize=(WIDTH / 72, height / 72), dpi=180)
        FigureCanvasAgg(figure)  # or each line that is measured makes a renderer of its own
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, WIDTH), ylim=(height, 0))
        axes.set_axis_off()
        _write(axes, MARGIN, 18, title, WIDTH - 2 * MARGIN, size=13, weight="bold")
        _write(axes, MARGIN, 32, words.course(card.race), size=9)
        _write(axes, MARGIN, 45, words.joined(card.race.terms, card.race.name), WIDTH - 2 * MARGIN, size=9)
        headings = {ODDS: _("Odds"), SHARE: pgettext("of the pool", "Share"), CHANCE: pgettext("chance", "Ours")}
        for edge, heading in headings.items():
            _write(axes, edge, HEADING - 5, heading, ha="right", weight="bold", color=GREY)
        for place, entry in enumerate(card.entries):
            top = HEADING + HORSE * place
            if place % 2 == 0:
                axes.axhspan(top, top + HORSE, color=STRIPE, linewidth=0)
            _horse(axes, top, entry)
            _past_starts(axes, top, entry, today)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        return picture.getvalue()


def _horse(axes: "Axes", top: float, entry: Entry) -> None:
    starter, first, second = entry.starter, top + 12, top + 23.5
    _write(axes, 14, top + 16, str(starter.number), size=14, weight="bold", ha="center")
    _write(axes, 14, top + 30, entry.rank or "", size=10, weight="bold", ha="center", color=INK)
    _write(axes, 14, top + 43, words.handicap(starter), size=6.8, ha="center")
    _write(axes, TEXT, first, starter.name, 128, size=10, weight="bold")
    _write(axes, 160, first, words.joined(words.age_and_sex(starter), words.record(starter), words.earnings(starter)))
    odds = decimal(entry.odds, 2 if entry.odds < 10 else 1) if entry.odds else "–"
    _write(axes, ODDS, first, odds, size=9.5, ha="right")
    _write(axes, SHARE, first, words.chance(entry.share), size=9.5, ha="right")
    _write(axes, CHANCE, first, words.chance(entry.chance), size=9.5, ha="right", color=INK, weight="bold")
    _write(axes, TEXT, second, words.people(starter), 128, color=GREY)
    left = 160 + _write(axes, 160, second, words.career(starter), color=GREY) + 6
    for item in entry.equipment:
        left += _write(axes, left, second, words.equipment(item), color=CHANGED if item.has_changed else "black") + 6
    if left < SHARE - 20:
        _write(axes, SHARE, second, words.trend(entry), ha="right", color=GREY)


def _past_starts(axes: "Axes", top: float, entry: Entry, today: date) -> None:
    if not entry.recent:
        _write(axes, TEXT, top + 40, _("We hold no earlier start"), color=GREY, style="italic")
    for place, start in enumerate(entry.recent):
        left, colour = TEXT + START * place, WON if start.place == 1 else "black"
        width = _write(axes, left, top + 36, words.placing(start), size=9.5, weight="bold", color=colour) + 3
        _write(axes, left + width, top + 36, words.performance(start), START - width - 2, size=8)
        _write(axes, left, top + 46, words.day_and_track(start, today), START - 5, size=8, color=GREY)


def _write(axes: "Axes", x: float, y: float, text: str, room: float = WIDTH, **style: Any) -> float:
    """Write a line, cut to the room that it has, and return its width."""
    written = axes.text(x, y, text, {"size": 8.5, **style}, parse_math=False)
    while (width := written.get_window_extent().width * 72 / axes.figure.dpi) > room:
        text = text[: min(len(text) - 1, int(len(text) * room / width))]
        written.set_text(text.rstrip() + "…")
    return float(width)
