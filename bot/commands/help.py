"""/help: the commands, and behind a button what the words mean."""

from dataclasses import replace

from bot.core.language import N_
from bot.core.replies import Reply
from bot.core.routing import CommandContext, button, command, menu
from bot.views import help as views
from services.access import Access


@command("help", N_("what everything means"), Access.ANYONE, rank=90)
def explain(context: CommandContext, _words: str) -> Reply:
    return views.commands(menu(context.bot), is_subscribed=context.is_subscribed)


@button("help", access=Access.ANYONE)
def turn(context: CommandContext, page: str) -> Reply:
    return replace(views.terms(context.bot.runs) if page == "terms" else explain(context, ""), edit=True)
