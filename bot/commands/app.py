"""/app: a button that opens the Mini App, and a link that signs a browser in to it."""

from datetime import timedelta

from betting.errors import UserError
from bot.core.replies import Button, Reply
from bot.core.routing import CommandContext, command
from services import sign_in
from services.wording.language import _


@command("app")
def app(context: CommandContext, _words: str) -> Reply:
    if not context.bot.app_url:
        raise UserError("This bot has no app. Its operator can turn one on with TIPSTER_APP_URL.")
    if not context.is_subscribed:
        raise UserError("The app is for subscribers. Send /start first.")
    link, minutes = sign_in.link(context), sign_in.LINK_LASTS // timedelta(minutes=1)
    about = _("This link opens the app in a browser. It works once, within {minutes} minutes.", minutes=minutes)
    care = _("Keep it to yourself: whoever opens it can see and change your bets.")
    return Reply([[about, care], [link]], [[Button(_("Open in Telegram"), screen="/value")]])
