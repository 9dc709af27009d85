"""/help: the commands, and behind a button what the words mean."""

from dataclasses import replace

from betting.words import N_
from bot.core.replies import Reply
from bot.core.routing import Access, CommandContext, button, command, menu
from bot.views import help as views


@command("help", N_("what everything means"), Access.ANYONE, rank=90)
def explain(context: CommandContext, _words: str) -> Reply:
    return views.commands(menu(context.bot), is_subscribed=bool(context.known and context.known.subscribed))


@button("help", Access.ANYONE)
def turn(context: CommandContext, page: str) -> Reply:
    return replace(views.terms(context.bot.runs) if page == "terms" else explain(context, ""), edit=True)
