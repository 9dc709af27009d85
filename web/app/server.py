"""The app's server: who is asking, and which screen or file answers."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from importlib.resources import files
from urllib.parse import parse_qsl, quote

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from betting.errors import UserError
from services import sign_in
from services.access import OutOfDate
from services.context import BotContext
from services.wording.errors import explained
from services.wording.language import _, speaking
from web.app import guards, rendering, screens  # noqa: F401 - the screens register themselves
from web.app.init_data import User, signed_user
from web.app.routing import DOWNLOADS, SCREENS, AppCaller, Form, Screen, Telegram

log = logging.getLogger(__name__)

COOKIE = "tipster"
OWNER = "x-owner"
BODY_WITHIN = 10  # seconds
MOST_CONNECTIONS = 500


def create_app(bot: BotContext, telegram: Telegram) -> ASGIApp:
    door = _Door(bot, telegram)
    public = {"/": (rendering.shell(), "text/html"), "/static/app.css": (rendering.stylesheet(), "text/css")}
    for module in files("web.app").joinpath("static").iterdir():
        public[f"/static/{module.name}"] = module.read_text("utf-8"), "text/javascript"
    routes = [
        *(Route(path, partial(door.public, *page)) for path, page in public.items()),
        Route("/signin", door.sign_in, methods=["POST"]),
        Route("/signout", door.sign_out, methods=["POST"]),
        Route("/download", partial(door.screen, _download_link), methods=["POST"]),
        Route("/file/{token}/{name}", door.file),
        *(Route(path, partial(door.screen, screen), methods=[method]) for (method, path), screen in SCREENS.items()),
    ]
    return guards.SafeHeaders(Starlette(routes=routes, middleware=[Middleware(GZipMiddleware, compresslevel=4)]))


def server_of(app: ASGIApp) -> uvicorn.Server:
    """Return a server that logs no request, as a download's address is a secret.

    It believes X-Forwarded-For only from loopback, or from the proxies in uvicorn's variable FORWARDED_ALLOW_IPS.
    """
    logging.getLogger("uvicorn.access").disabled = True
    config = uvicorn.Config(
        app, http="h11", ws="none", lifespan="off", log_config=None, access_log=False, server_header=False,
        limit_concurrency=MOST_CONNECTIONS, h11_max_incomplete_event_size=guards.LONGEST_HEAD,
        timeout_graceful_shutdown=2,
    )  # fmt: skip
    return uvicorn.Server(config)


class _Door:
    def __init__(self, bot: BotContext, telegram: Telegram) -> None:
        self._bot, self._telegram, self._rates = bot, telegram, guards.Rates()

    async def public(self, content: str, kind: str, request: Request) -> Response:
        self._rates.admit_stranger(request)
        return Response(content, media_type=kind)

    async def screen(self, screen: Screen, request: Request) -> Response:
        form = await _form_of(request)

        def answer() -> Response:
            caller = self._subscriber(request, *self._user(request))
            if request.headers.get(OWNER, "") not in ("", caller.owner):
                raise HTTPException(409)  # the page's slip and unsent choices are someone else's
            headers = {OWNER: caller.owner}
            return _spoken(caller, lambda: HTMLResponse(screen(caller, form), headers=headers))

        return await run_in_threadpool(answer)

    async def sign_in(self, request: Request) -> Response:
        self._rates.admit_stranger(request)
        token = await run_in_threadpool(sign_in.redeem, self._bot, (await _form_of(request))["token"])
        if token is None:
            raise HTTPException(401)
        response, lasts = Response(), int(sign_in.BROWSER_LASTS.total_seconds())
        is_secure = self._bot.app_url.startswith("https:")
        response.set_cookie(COOKIE, token, lasts, secure=is_secure, httponly=True, samesite="strict")
        return response

    async def sign_out(self, request: Request) -> Response:
        await _form_of(request)
        self._rates.admit_stranger(request)
        token = request.cookies.get(COOKIE, "")
        if await run_in_threadpool(sign_in.chat_of_browser, self._bot, token) is not None:
            await run_in_threadpool(sign_in.sign_out, self._bot, token)
        response = Response(status_code=401)
        response.delete_cookie(COOKIE)
        return response

    def file(self, request: Request) -> Response:
        """Telegram fetches a file by itself, so the link is all that it has to show."""
        chat, address = sign_in.download_of(self._bot, request.path_params["token"]) or (None, "")
        caller = self._subscriber(request, None if chat is None else User(chat), is_in_browser=False)
        path, _mark, query = address.partition("?")

        def answer() -> Response:
            name, content = DOWNLOADS[path](caller, Form(parse_qsl(query)))
            headers = {"content-disposition": f'attachment; filename="{quote(name)}"'}
            headers["access-control-allow-origin"] = "https://web.telegram.org"
            return Response(content, headers=headers, media_type="application/octet-stream")

        return _spoken(caller, answer)

    def _user(self, request: Request) -> tuple[User | None, bool]:
        """Return who is asking, and whether that is by a browser's sign-in."""
        if (given := request.headers.get("authorization")) is not None:
            return signed_user(given.removeprefix("tma "), self._telegram.token, self._bot.clock()), False
        chat = sign_in.chat_of_browser(self._bot, token) if (token := request.cookies.get(COOKIE)) else None
        return None if chat is None else User(chat), True  # the terminal's chat is number 0

    def _subscriber(self, request: Request, user: User | None, is_in_browser: bool) -> AppCaller:
        if user is None:
            self._rates.admit_stranger(request)
            raise HTTPException(401)
        self._rates.admit_chat(user.id, request)
        caller = AppCaller(self._bot, user.id, user.id, user_name=user.first_name, telegram=self._telegram)
        caller.is_in_browser = is_in_browser
        if not caller.is_subscribed:
            raise HTTPException(403)
        return caller


async def _form_of(request: Request) -> Form:
    try:
        async with asyncio.timeout(BODY_WITHIN):
            body = await guards.body_of(request)
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408) from None
    sent = parse_qsl(f"{request.url.query}&{body}", keep_blank_values=True)
    return Form([*sent, *request.path_params.items()])


def _spoken(caller: AppCaller, answer: Callable[[], Response]) -> Response:
    """Answer in the chat's language. A mistake is plain text, which the page shows without losing its form."""
    with speaking(caller.spoken):
        try:
            return answer()
        except UserError as error:
            return PlainTextResponse(explained(error), 422)
        except Exception:
            log.exception("a screen of the app failed")
            return PlainTextResponse(_("Something went wrong on our side. Please try again in a while."), 500)


def _download_link(caller: AppCaller, form: Form) -> str:
    """Make the file once, so that a mistake shows in the page, and return a link to it that lasts minutes."""
    path, _mark, query = form["path"].partition("?")
    if path not in DOWNLOADS:
        raise OutOfDate
    name = DOWNLOADS[path](caller, Form(parse_qsl(query))).name
    return f"/file/{sign_in.download_token(caller, form['path'])}/{quote(name)}"
