import pytest

from betting.errors import UserError
from tipster.settings import host_and_port, load

ENV = "# Tips från Åby\nTIPSTER_KAMBI=ubse\n"


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_an_env_file_that_is_not_utf_8_gets_one_line(tmp_path, encoding):
    (file := tmp_path / ".env").write_text(ENV, encoding)

    with pytest.raises(UserError, match=r"^\.env is not UTF-8.*save it as UTF-8\.$"):
        load(_env_file=file)


def test_an_env_file_may_begin_with_a_byte_order_mark(tmp_path):
    (file := tmp_path / ".env").write_text(ENV, "utf-8-sig")

    assert load(_env_file=file).kambi == "ubse"


@pytest.mark.parametrize(
    ("name", "value"),
    [("atg_host", "atg.example/api"), ("espn_host", "two words"), ("contact", "åsa@example.org"), ("contact", "a\nb")],
)
def test_a_host_or_contact_that_cannot_be_sent_is_refused_by_name(name, value):
    with pytest.raises(UserError, match=f"^TIPSTER_{name.upper()}: write"):
        load(**{name: value})


def test_secrets_are_trimmed_so_that_the_log_hides_what_is_sent():
    assert load(telegram_token="123:abc\r", invite=" code ", odds_api_key="key\n").secrets == ["123:abc", "code", "key"]


def test_an_invite_code_of_white_space_does_not_open_the_bot_to_all():
    with pytest.raises(UserError, match=r"^TIPSTER_INVITE: .*white space"):
        load(invite=" ")


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("app_url", "tips.example.org", "an address like"),
        ("app_url", "https://tips.example.org:99999", "an address like"),
        ("app_url", "https://example.org/tips", "no path"),
        ("app_url", "https://example.org/?a=1", "no path"),
        ("app_url", "https://me:secret@example.org", "no path or user"),
        *(("app_listen", value, "and a port") for value in ("8080", ":8080", "127.0.0.1", "127.0.0.1:70000")),
    ],
)
def test_an_address_that_the_app_cannot_have_is_refused_by_name(name, value, cause):
    with pytest.raises(UserError, match=f"^TIPSTER_{name.upper()}: .*{cause}"):
        load(**{name: value})


def test_the_app_is_off_and_on_loopback_until_told_otherwise():
    assert (load().app_url, host_and_port(load().app_listen)) == ("", ("127.0.0.1", 8080))
    assert load(app_url=" HTTPS://Tips.Example.org:443/").app_url == "https://tips.example.org"
    assert [host_and_port(each) for each in ("[::1]:81", "localhost:81")] == [("::1", 81), ("127.0.0.1", 81)]
