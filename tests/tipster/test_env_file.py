"""A setting is never dropped in silence, least of all the invite code."""

from pathlib import Path

import pytest

from betting.errors import UserError
from tipster.settings import load

SECRET = "opensesame"


def loaded(tmp_path, text):
    (file := tmp_path / ".env").write_bytes(text.encode())
    return load(_env_file=file)


@pytest.mark.parametrize(
    ("lines", "line", "words"),
    [
        (f"TIPSTER_INVITE: {SECRET}", 3, "TIPSTER_INVITE=value"),
        (f"TIPSTER_INVITE {SECRET}", 3, "TIPSTER_INVITE=value"),
        (f"set TIPSTER_INVITE={SECRET}", 3, "TIPSTER_INVITE=value"),
        (f"TIPSTER_INVITE=\n{SECRET}", 4, "cannot be read"),
        (f'TIPSTER_INVITE="{SECRET}', 3, "quotation mark"),
        (f'TIPSTER_CONTACT="me\nTIPSTER_INVITE={SECRET}\nTIPSTER_KAMBI=ubse"', 3, "runs on"),
        (f"OTHER='x\nTIPSTER_INVITE={SECRET}\n# isn'", 3, "runs on"),
        (f"TIPSTER_CONTACT=me@example.org TIPSTER_INVITE={SECRET}", 3, "runs on"),
        (f"TIPSTER_INVITE = #{SECRET}", 3, "read as a comment"),
        (f"TIPSTER_INVITES={SECRET}", 3, "TIPSTER_INVITES, which is no setting. Did you mean TIPSTER_INVITE?"),
        (f"TIPSER_INVITE={SECRET}", 3, "Did you mean TIPSTER_INVITE?"),
        (f"TIPSTER-INVITE={SECRET}", 3, "Did you mean TIPSTER_INVITE?"),
        (f"INVITE={SECRET}", 3, "Did you mean TIPSTER_INVITE?"),
        (f"\u200bTIPSTER_INVITE={SECRET}", 3, "Did you mean TIPSTER_INVITE?"),
        (f"TIPSTER_INVITE:{SECRET}==", 3, "Did you mean TIPSTER_INVITE?"),
        (f"TIPSTER_INVITE={SECRET}\n\nTIPSTER_INVITE=", 3, "comes to nothing"),
        (f"TIPSTER_INVITE={SECRET}\ntipster_invite=", 4, "another value"),
        ("TIPSTER_INVITE=${NO_SUCH_VARIABLE}", 3, "comes to nothing"),
    ],
)
def test_a_line_that_would_lose_the_invite_code_is_named_and_its_value_is_not(tmp_path, caplog, lines, line, words):
    with pytest.raises(UserError) as refusal:
        loaded(tmp_path, f"TIPSTER_SPORTS=football\n\n{lines}\n")

    assert f".env, line {line}: " in str(refusal.value) and words in str(refusal.value)
    assert SECRET not in str(refusal.value) and not caplog.records


@pytest.mark.parametrize(
    "text",
    [
        f"export TIPSTER_INVITE = '{SECRET}'  # for friends\r\n\r\n",
        f"HTTPS_PROXY=http://localhost:3128\rHOME=/home/me\rtipster_invite={SECRET}",
        f"TIPSTER_KAMBI= # none yet\nTIPSTER_INVITE={SECRET}",
        f"CODE={SECRET}\nTIPSTER_INVITE=${{CODE}}\n",
        f"TIPSTER_INVITE={SECRET}\nTIPSTER_INVITE={SECRET}\n",
    ],
)
def test_the_usual_ways_to_write_it_are_read(tmp_path, text):
    assert loaded(tmp_path, text).invite.get_secret_value() == SECRET


def test_the_example_is_read_with_every_setting_turned_on(tmp_path):
    example = (Path(__file__).parents[2] / ".env.example").read_text()

    assert loaded(tmp_path, example.replace("# TIPSTER_", "TIPSTER_")).kambi == "ubse"


def test_an_unknown_name_in_the_environment_stops_the_start(monkeypatch):
    monkeypatch.setenv("TIPSTER_ADMIN", "1")

    with pytest.raises(UserError, match=r"has TIPSTER_ADMIN, which is no setting\. Did you mean TIPSTER_ADMINS\?"):
        load()


def test_a_huge_file_is_refused(tmp_path):
    with pytest.raises(UserError, match="is over 64 kB"):
        loaded(tmp_path, "#" * 70_000)


def test_a_link_to_a_missing_file_is_not_taken_for_no_settings(tmp_path):
    (link := tmp_path / ".env").symlink_to(tmp_path / "unmounted/.env")

    with pytest.raises(UserError, match="links to a file that is not there"):
        load(_env_file=link)
