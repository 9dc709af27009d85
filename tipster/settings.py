"""Settings, from the environment or a `.env` file."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit
from zoneinfo import available_timezones

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    AnyHttpUrl,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from betting.competitions.competition import COMPETITIONS, of_sport
from betting.errors import UserError
from sources.feeds.odds_api.queries import REGIONS
from tipster import env_file

DEFAULT_SPORTS = "football", "trotting", "nba", "afl"
SPORTS = tuple(dict.fromkeys([*DEFAULT_SPORTS, *(row.sport for row in COMPETITIONS.values())]))
SOURCES = (
    "football-data", "espn-soccer", "polymarket", "kambi", "the-odds-api", "atg", "espn", "sbr", "squiggle",
    "afl-workbook", "afl.com.au",
)  # fmt: skip


def _split(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


def _among(known: Sequence[str], given: Sequence[str]) -> tuple[str, ...]:
    """Return the given names once each, whatever their letter case, as they are spelt among the known."""
    spelt = {name.lower(): name for name in known}
    if unknown := [name for name in given if name.lower() not in spelt]:
        raise ValueError(f"{unknown[0]!r} is not one of {', '.join(known)}")
    return tuple(dict.fromkeys(spelt[name.lower()] for name in given))


def host_and_port(address: str) -> tuple[str, int]:
    """Split an address to listen on, such as 127.0.0.1:8080 or [::1]:8080."""
    host, _colon, port = address.replace("localhost:", "127.0.0.1:").rpartition(":")
    with suppress(ValueError):
        if 0 < int(port) < 65536:
            return str(ip_address(host.strip("[]"))), int(port)
    raise ValueError("write an IP address and a port, like 127.0.0.1:8080")


Names = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split)]
Leagues = Annotated[Names, AfterValidator(lambda given: _among([each.code for each in of_sport("football")], given))]
Folder = Annotated[Path, AfterValidator(lambda folder: folder.expanduser().absolute())]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TIPSTER_", env_file=".env", env_file_encoding="utf-8-sig", env_ignore_empty=True, extra="ignore"
    )

    home: Folder = Field(default_factory=lambda: user_data_path("tipster"))
    telegram_token: SecretStr | None = None
    telegram_url: str = "https://api.telegram.org"
    admins: Annotated[tuple[int, ...], NoDecode, BeforeValidator(_split)] = ()
    invite: SecretStr | None = None
    sports: Annotated[Names, AfterValidator(partial(_among, SPORTS))] = DEFAULT_SPORTS
    leagues: Leagues = Field(default_factory=lambda: tuple(row.code for row in of_sport("football") if row.is_default))
    timezone: str = "Europe/London"
    odds_api_key: SecretStr | None = None
    odds_api_regions: Annotated[Names, AfterValidator(partial(_among, REGIONS))] = ()  # none: each sport's own
    kambi: str = ""  # a bookmaker's code there
    sources_off: Annotated[Names, AfterValidator(partial(_among, SOURCES))] = ()
    espn_host: str = "site.api.espn.com"  # it refuses some data centres, which site.web.api.espn.com does not
    atg_host: str = "www.atg.se"
    contact: str = ""  # an e-mail address, a web address, or both
    site: Folder | None = None  # a folder in which a job keeps the public pages current
    site_open_tips: bool = False
    app_url: str = ""  # the Mini App's origin, as users reach it
    app_listen: str = "127.0.0.1:8080"
    mirror: str = ""
    now: datetime | None = None

    @property
    def secrets(self) -> list[str]:
        return [secret.get_secret_value() for secret in (self.telegram_token, self.invite, self.odds_api_key) if secret]

    @field_validator("telegram_token", "invite", "odds_api_key", mode="before")
    @classmethod
    def _trimmed(cls, secret: object, info: ValidationInfo) -> object:
        if not isinstance(secret, str):
            return secret
        if info.field_name == "invite" and secret.isspace():  # taking it for none would let anyone in
            raise ValueError("it is only white space; write a code, or leave it empty")
        return secret.strip() or None

    @field_validator("kambi")
    @classmethod
    def _operator_code(cls, code: str) -> str:
        if not re.fullmatch(r"[a-z0-9_-]{0,30}", code := code.strip().lower()):
            raise ValueError("write one bookmaker's code, such as ubse")
        return code

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str) -> str:
        if zone != cls.model_fields["timezone"].default and zone not in available_timezones():
            raise ValueError(f"{zone!r} is no time zone; write one like Europe/Stockholm")
        return zone

    @field_validator("espn_host", "atg_host")
    @classmethod
    def _host(cls, host: str, info: ValidationInfo) -> str:
        host = host.strip().lower().removeprefix("https://").rstrip("/")
        if not re.fullmatch(r"[a-z0-9-]{1,63}(\.[a-z0-9-]{1,63})*(:\d{1,5})?", host):
            raise ValueError(f"write a host's name alone, like {cls.model_fields[str(info.field_name)].default}")
        return host

    @field_validator("contact")
    @classmethod
    def _fit_for_a_header(cls, contact: str) -> str:
        if not re.fullmatch(r"[ -~]*", contact := contact.strip()):
            raise ValueError("write it on one line and in ASCII, like you@example.org")
        return contact

    @field_validator("telegram_url", "mirror")
    @classmethod
    def _address(cls, url: str) -> str:
        if url and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
            raise ValueError("write an address like http://localhost:8081")
        return url.rstrip("/")

    @field_validator("app_url")
    @classmethod
    def _origin(cls, given: str) -> str:
        if not given.strip():
            return ""
        try:
            url = AnyHttpUrl(given)
        except ValidationError:
            raise ValueError("write an address like https://tips.example.org or http://localhost:8080") from None
        if url.path != "/" or url.username or url.password or url.query is not None or url.fragment is not None:
            raise ValueError("the app needs a host of its own, so write no path or user, like https://tips.example.org")
        return str(url).rstrip("/")

    @field_validator("app_listen")
    @classmethod
    def _fit_to_listen_on(cls, address: str) -> str:
        host_and_port(address.strip())
        return address.strip()

    @field_validator("now")
    @classmethod
    def _in_utc(cls, now: datetime | None) -> datetime | None:
        return now and (now.astimezone(UTC) if now.tzinfo else now.replace(tzinfo=UTC))


def load(**options: Any) -> Settings:
    """Return the settings, or raise UserError if one is wrong.

    Options from the command line come before the environment.
    """
    known = [env_file.PREFIX + name.upper() for name in Settings.model_fields]
    try:
        env_file.check_environment(os.environ, known)
        env_file.check_file(Path(options.get("_env_file", ".env")), known)
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except UnicodeDecodeError:
        raise UserError(".env is not UTF-8. Open it in an editor, and save it as UTF-8.") from None
    except OSError as error:
        raise UserError(f".env cannot be read: {error.strerror}. Let this user read it.") from None
    except ValidationError as error:
        first = error.errors()[0]  # its message alone: the input may be a secret
        why = first["msg"].removeprefix("Value error, ")
        raise UserError(f"TIPSTER_{str(first['loc'][0]).upper()}: {why}.") from None
