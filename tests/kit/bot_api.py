"""A strict stand-in for Telegram's Bot API, and the real bot running against it."""

import asyncio
import json
import threading
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from itertools import count
from urllib.parse import parse_qs
from xml.etree import ElementTree

from bot.adapters import telegram
from bot.adapters.pacing import Limits
from tests.kit.servers import serving

TOKEN = "4242:made-up-for-the-tests"
ME = {"id": 4242, "is_bot": True, "first_name": "Tipster", "username": "TestTipsterBot"}
TAGS = {"b", "i", "u", "s", "a", "code", "pre", "blockquote"}
UNPACED = Limits(gap=0.001, chat_gap=0, group_minute=0)
ANONYMOUS = 1087968824  # the id under which all anonymous admins write


class Refusal(Exception):
    def __init__(self, status, description, **parameters):
        self.status, self.description, self.parameters = status, description, parameters


@dataclass
class Sent:
    id: int
    chat: int
    text: str  # as it is read, without its markup
    buttons: dict  # callback data, by label
    file: bytes = b""
    topic: int | None = None
    silent: bool = False
    edits: int = 0
    screens: dict = field(default_factory=dict)  # the addresses that its Mini App buttons open, by label
    has_preview: bool = False
    at: float = field(default_factory=time.monotonic)


def eventually(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return found


class BotApi:
    """A negative chat id is a group. `fault(method, chat)` may raise a Refusal before a message is taken."""

    def __init__(self):
        self.sent, self.malformed, self.toasts, self.menu = [], [], {}, []
        self.menus, self.languages = {}, {}  # descriptions, by language or chat; and each user's app's language
        self.menu_button = None
        self.admins, self.channels = {}, set()  # user ids by group; and the groups that are channels
        self.files = {}  # what users have sent, by its id
        self.statuses = {}  # what getChatMember says of a user, if not "member"
        self.calls, self.refusals = [], {}  # the methods called; and the Refusal that a method gets, by its name
        self.hold = 0.3  # seconds for which a poll with no update waits; short, so that a bot stops quickly
        self.fault = self.after_taking = lambda method, chat: None
        self._updates, self._ids, self._news = [], count(1), threading.Condition()

    def to(self, chat):
        return [message for message in self.sent if message.chat == chat]

    def heard(self, chat):
        return "\n".join(message.text for message in self.to(chat))

    def say(self, chat, text, user=None, kind="message", **more):
        self.push(**{kind: {**self._message(next(self._ids), chat, text), "from": self._from(user or chat), **more}})

    def ask(self, chat, text, **more):
        """Return the next message in the chat."""
        before = len(self.to(chat))
        self.say(chat, text, **more)
        return eventually(lambda: self.to(chat)[before:])[0]

    def press(self, message, label, user=None, data=None):
        """Press the button with this in its label, or forge data. Returns the toast."""
        query, data = str(next(self._ids)), data or next(d for text, d in message.buttons.items() if label in text)
        place = {"message_thread_id": message.topic, "is_topic_message": True} if message.topic else {}
        on = self._message(message.id, message.chat, message.text) | place
        who = self._from(user or message.chat)
        self.push(callback_query={"id": query, "from": who, "chat_instance": "c", "data": data, "message": on})
        eventually(lambda: query in self.toasts)
        return self.toasts[query]

    def subscribe(self, chat, user=None, code="", **more):
        """Returns the welcome."""
        offer = self.ask(chat, f"/start {code}".strip(), user=user, **more)
        self.press(offer, "18", user)
        return eventually(lambda: [m for m in self.to(chat) if m.id > offer.id and "subscribed" in m.text])[0]

    def membership(self, chat, status, by, was=None, **rights):
        """The bot's own status changes. `was` is what this returned before, and otherwise the bot was not there."""
        names = (
            "be_edited manage_chat delete_messages manage_video_chats restrict_members promote_members change_info "
            "invite_users post_stories edit_stories delete_stories pin_messages send_messages send_polls manage_topics "
            "send_other_messages add_web_page_previews send_audios send_documents send_photos send_videos "
            "send_video_notes send_voice_notes edit_tag react_to_messages"
        )
        now = {"user": ME, "status": status}
        if status in ("administrator", "restricted"):
            now |= {f"can_{name}": False for name in names.split()} | {"is_anonymous": False, "is_member": True}
        now |= {"until_date": 0, **rights}
        self.push(my_chat_member={
            "chat": self._message(0, chat, "")["chat"] | {"title": "Tips <&> more"}, "from": _user(by), "date": 0,
            "old_chat_member": was or {"user": ME, "status": "left"}, "new_chat_member": now,
        })  # fmt: skip
        return now

    def push(self, **update):
        with self._news:
            self._updates.append({"update_id": next(self._ids), **update})
            self._news.notify_all()

    def answer(self, asked):
        if asked.path.startswith("/file/"):
            return 200, self.files[asked.path.rpartition("/")[2]]
        _, token, method = asked.path.split("/")
        try:
            if token != f"bot{TOKEN}":
                raise Refusal(401, "Unauthorized")
            return 200, json.dumps({"ok": True, "result": self._call(method, _fields(asked))}).encode()
        except Refusal as no:
            extra = {"parameters": no.parameters} if no.parameters else {}
            return no.status, json.dumps({"ok": False, "description": no.description, **extra}).encode()

    def _call(self, method, fields):
        self.calls.append(method)
        if refusal := self.refusals.get(method):
            raise refusal
        match method:
            case "getMe":
                return ME
            case "getFile":
                if fields["file_id"] not in self.files:
                    raise Refusal(400, "Bad Request: invalid file_id")
                return {"file_id": fields["file_id"], "file_unique_id": "u", "file_path": fields["file_id"]}
            case "getUpdates":
                with self._news:
                    self._updates = [u for u in self._updates if u["update_id"] >= int(fields.get("offset", 0))]
                    self._news.wait_for(lambda: self._updates, min(self.hold, int(fields.get("timeout", 0))))
                    return self._updates[:100]
            case "setMyCommands":
                self.menu = [entry["command"] for entry in json.loads(fields["commands"])]
                self.menus[_menu_key(fields)] = {c["command"]: c["description"] for c in json.loads(fields["commands"])}
            case "setChatMenuButton":
                self.menu_button = json.loads(fields["menu_button"])
            case "deleteMyCommands":
                self.menus.pop(_menu_key(fields), None)
            case "answerCallbackQuery":
                self._require(len(fields.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
                self.toasts[fields["callback_query_id"]] = fields.get("text", "")
            case "getChatAdministrators":
                admins = self.admins.get(int(fields["chat_id"]), [])
                return [{"status": "creator", "user": _user(user), "is_anonymous": False} for user in admins]
            case "getChat":
                chat = int(fields["chat_id"])
                return {"id": chat, "type": "channel" if chat in self.channels else "group", "title": f"<Club {-chat}>"}
            case "getChatMember":
                user = int(fields["user_id"])
                return {"status": self.statuses.get(user, "member"), "user": _user(user), "is_anonymous": True}
            case "sendMessage" | "sendPhoto" | "sendDocument" | "editMessageText":
                return self._take(method, fields)
            case _:
                self._require(method == "deleteWebhook", f"no method {method}")
        return True

    def _take(self, method, fields):
        chat = int(fields["chat_id"])
        self.fault(method, chat)
        text = self._read(fields.get("text", fields.get("caption", "")), fields.get("parse_mode"))
        file = fields.get("photo", fields.get("document", b""))
        self._require(len(text) <= (1024 if file else 4096), "message is too long")
        self._require(file or text.strip(), "message text is empty")
        rows = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", [])
        keys = [key for row in rows for key in row]
        buttons = {key["text"]: key.get("url") or key["callback_data"] for key in keys if "web_app" not in key}
        screens = {key["text"]: key["web_app"]["url"] for key in keys if "web_app" in key}
        self._require(all(chat > 0 and url.startswith("https://") for url in screens.values()), "BUTTON_TYPE_INVALID")
        self._require(all(0 < len(data.encode()) <= 64 for data in buttons.values()), "BUTTON_DATA_INVALID")
        self._require(len(buttons) <= 100 and all(len(row) <= 8 for row in rows), "reply markup is too long")
        if method == "editMessageText":
            message = next((m for m in self.to(chat) if m.id == int(fields["message_id"]) and not m.file), None)
            if message is None:
                raise Refusal(400, "Bad Request: message to edit not found")
            if (message.text, message.buttons) == (text, buttons):
                raise Refusal(400, "Bad Request: message is not modified")
            message.text, message.buttons, message.edits = text, buttons, message.edits + 1
        else:
            topic, silent = int(fields.get("message_thread_id", 0)), fields.get("disable_notification") == "true"
            message = Sent(next(self._ids), chat, text, buttons, file, topic or None, silent)
            self.sent.append(message)
        message.screens = screens
        message.has_preview = not json.loads(fields.get("link_preview_options", "{}")).get("is_disabled")
        self.after_taking(method, chat)
        return self._message(message.id, chat, text)

    def _from(self, user):
        return _user(user) | {"language_code": self.languages.get(user, "en")}

    def _message(self, number, chat, text):
        kind = "private" if chat > 0 else "channel" if chat in self.channels else "supergroup"
        return {"message_id": number, "date": 1_776_000_000, "chat": {"id": chat, "type": kind}, "text": text}

    def _read(self, markup, mode):
        if mode != "HTML":
            return markup
        try:
            tree = ElementTree.fromstring(f"<b>{markup}</b>")
        except ElementTree.ParseError:
            tree = ElementTree.Element("broken")
        self._require({element.tag for element in tree.iter()} <= TAGS, "can't parse entities")
        return "".join(tree.itertext())

    def _require(self, holds, otherwise):
        if not holds:
            self.malformed.append(otherwise)
            raise Refusal(400, f"Bad Request: {otherwise}")


@contextmanager
def bot_running(bot_context, api=None, limits=UNPACED):
    """The real adapter and outbox worker, on an event loop of their own. Yields the stand-in."""
    api, up, over = api or BotApi(), threading.Event(), threading.Event()

    async def run(url):
        async with telegram.running(bot_context, TOKEN, url, limits=limits):
            up.set()
            while not over.is_set():
                await asyncio.sleep(0.02)

    with serving(api.answer) as url:
        thread = threading.Thread(target=lambda: asyncio.run(run(url)))
        thread.start()
        try:
            assert up.wait(30), "the bot did not start"
            yield api
        finally:
            over.set()
            thread.join()
    assert api.malformed == []


def _fields(asked):
    kind = asked.headers["Content-Type"] or ""
    if not kind.startswith("multipart/"):
        return {name: values[0] for name, values in parse_qs(asked.body.decode()).items()}
    form = message_from_bytes(f"Content-Type: {kind}\n\n".encode() + asked.body, policy=policy.default)
    parts = {part.get_param("name", header="Content-Disposition"): part for part in form.iter_parts()}
    content = {name: part.get_payload(decode=True) for name, part in parts.items()}
    return {name: data if parts[name].get_filename() else data.decode() for name, data in content.items()}


def _menu_key(fields):
    return json.loads(fields.get("scope", "{}")).get("chat_id", fields.get("language_code", ""))


def _user(number):
    return {"id": number, "is_bot": False, "first_name": "Tester"}
