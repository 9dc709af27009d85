"""The Mini App's server on loopback, and a client that signs as Telegram does."""

import hmac
import json
import socket
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import urlencode

import httpx
from bs4 import BeautifulSoup

from tests.kit.bot_api import TOKEN
from tipster.app_server import serving
from web.app.routing import Telegram


def init_data(user, at, token=TOKEN, language="en"):
    who = {"id": user, "first_name": "<A & B>", "language_code": language}
    fields = {"auth_date": str(int(at.timestamp())), "user": json.dumps(who)}
    signed = "\n".join(f"{name}={value}" for name, value in sorted(fields.items())).encode()
    key = hmac.digest(b"WebAppData", token.encode(), "sha256")
    return urlencode(fields | {"hash": hmac.new(key, signed, "sha256").hexdigest()})


class App:
    """`get` and `post` ask as a subscriber in Telegram, and return the screen. `http` is a plain browser."""

    def __init__(self, bot_context, http):
        self.bot_context, self.http, self.url = bot_context, http, bot_context.app_url

    def ask(self, method, path, user=7, **fields):
        headers = {"authorization": f"tma {init_data(user, self.bot_context.clock())}", "x-tipster": "1"}
        sent = {"data": fields} if method == "POST" else {"params": fields or None}
        return self.http.request(method, path, headers=headers, **sent)

    def get(self, path, user=7, **fields):
        return _screen(self.ask("GET", path, user, **fields))

    def post(self, path, user=7, **fields):
        return _screen(self.ask("POST", path, user, **fields))

    def submit(self, form, user=7, **changes):
        """Send a screen's form as a browser would, with some fields changed or added."""
        fields = {}
        for field in form.select("input[name], select[name], textarea[name]"):
            if field.get("type") not in ("checkbox", "radio") or field.has_attr("checked"):
                chosen = (field.select_one("[selected]") or field.option) if field.name == "select" else field
                fields.setdefault(field["name"], []).append(chosen.get("value", field.text))
        if "changed" in fields:
            boxes = set(fields.get("horse", [])) ^ set(_listed(changes.get("horse", fields.get("horse", []))))
            fields["changed"] += [*changes, *(f"horse={box}" for box in boxes)]
        return self.ask(form.get("method", "get").upper(), form["action"], user, **fields | changes)

    def download(self, path, user=7):
        link = self.http.post("/download", data={"path": path}, headers=self.ask("GET", "/", user).request.headers)
        assert link.status_code == 200, link.text
        return self.http.get(link.text)


def _listed(value):
    return [value] if isinstance(value, str) else value


def _screen(response):
    assert response.status_code == 200, (response.status_code, response.text)
    return BeautifulSoup(response.text, "html.parser")


def text_of(screen):
    return " ".join(screen.get_text(" ").split())


@contextmanager
def app_running(bot_context, telegram=None):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        bot_context = replace(bot_context, app_url=f"http://127.0.0.1:{listener.getsockname()[1]}")
        with (
            serving(bot_context, telegram or Telegram(TOKEN), listener),
            httpx.Client(base_url=bot_context.app_url, trust_env=False, verify=False, timeout=30) as http,
        ):
            yield App(bot_context, http)
