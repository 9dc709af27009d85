"""A user's mistake in their own language."""

from betting.bets.money import Amount
from betting.errors import UserError
from services.wording.language import _
from services.wording.numbers import amount
from services.wording.strategies import delay_lines


def explained(error: UserError) -> str:
    """Return the error in the chat's language. Its values may be amounts, or the delays of sports."""

    def worded(value: object) -> object:
        if isinstance(value, list):
            return " ".join(delay_lines(value))
        return amount(value) if isinstance(value, Amount) else value

    return _(error.template, **{name: worded(value) for name, value in error.values.items()})
