import gzip
import os
import socket
import subprocess
import sys
import threading
import time
import traceback
import zlib
from contextlib import closing, contextmanager, suppress
from itertools import pairwise

import httpx
import pytest

from betting.errors import Unreadable
from betting.sources import ParseResult, Request, every
from sources.fetching.http import Client, Limits, Missing, Refused, Throttled, Unreachable
from sources.fetching.pacing import Pacer
from tests.kit.servers import serving

QUICK = Limits(megabytes=1, silence=5, pause=0)
TWO_REQUESTS = """
import pathlib, sys
from betting.sources import Request
from sources.fetching.http import Client, Limits
client = Client(limits=Limits(pause=0.3), turns=pathlib.Path(sys.argv[2]))
for _ in range(2):
    client.fetch(Request(sys.argv[1], None, None))
"""


def request(url, **options):
    return Request(url, lambda answer: ParseResult(), every(None), **options)


def fetch(*answers, limits=QUICK, validators=(), **options):
    """The outcome, and what the server was asked. The last answer is repeated."""
    asked = []

    def answer(one):
        asked.append(one)
        return answers[min(len(asked), len(answers)) - 1]

    with serving(answer) as url, closing(Client(limits=limits)) as client:
        try:
            return client.fetch(request(f"{url}/page?a=1", **options), *validators), asked
        except Unreadable as fault:
            return fault, asked


def test_an_overloaded_source_is_asked_again():
    answer, asked = fetch((503, b""), (500, b""), (200, b"at last", {"ETag": "v1"}))
    assert (answer.body, answer.headers["etag"], len(asked)) == (b"at last", "v1", 3)


@pytest.mark.parametrize(
    ("status", "fault", "attempts"),
    [(500, Unreachable, 3), (429, Throttled, 1), (404, Missing, 1), (301, Missing, 1), (403, Refused, 1)],
)
def test_only_what_may_pass_is_retried_and_no_redirect_is_followed(status, fault, attempts):
    outcome, asked = fetch((status, b"no", {"Location": "/elsewhere"}))
    assert (type(outcome), len(asked)) == (fault, attempts)
    assert str(outcome).startswith(f"HTTP {status} ")


def test_a_refusal_keeps_its_answer_out_of_its_text():
    refusal, _ = fetch((401, b"bad key: hush"))
    assert (refusal.answer.status, refusal.answer.body, str(refusal)) == (
        401,
        b"bad key: hush",
        "HTTP 401 Unauthorized",
    )


def test_an_unchanged_page_is_no_answer():
    answer, (asked,) = fetch((304, b""), validators=("v1", "Fri, 17 Apr 2026 16:00:00 GMT"))
    assert answer is None
    assert (asked.headers["If-None-Match"], asked.headers["If-Modified-Since"][:3]) == ("v1", "Fri")


def test_the_size_cap_counts_an_answer_once_unpacked():
    fits, _ = fetch((200, gzip.compress(bytes(2**20)), {"Content-Encoding": "gzip"}))
    too_large, asked = fetch((200, gzip.compress(bytes(2**20 + 1)), {"Content-Encoding": "gzip"}))
    assert (len(fits.body), str(too_large), len(asked)) == (2**20, "the answer is over 1 MB", 1)


def test_half_an_answer_is_none():
    outcome, asked = fetch((200, b"half", {"Content-Length": 8, "Connection": "close"}))
    assert (type(outcome), len(asked)) == (Unreachable, 3)


@contextmanager
def trickling(*answers):
    """Yields the address of a server that gives these answers on one connection. The last goes on for 5 s."""

    def serve():
        with suppress(OSError), server.accept()[0] as connection:
            for answer in answers:
                connection.recv(4096)
                connection.sendall(answer)
            for _ in range(250):
                connection.sendall(b"a")
                time.sleep(0.02)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield f"127.0.0.1:{server.getsockname()[1]}"


@pytest.mark.parametrize(
    "answers",
    [
        [b"HTTP/1.1 200 OK\r\nX-Slow: "],
        [b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n"],
        [b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"],
        [b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n", b"HTTP/1.1 200 OK\r\nX-Slow: "],
    ],
    ids=["headers", "body", "body of no stated length", "headers on a kept connection"],
)
def test_the_time_limit_holds_for_a_whole_fetch_however_the_answer_trickles(answers):
    with trickling(*answers) as address, closing(Client(limits=Limits(longest=0.5, pause=0))) as client:
        for _ in answers[1:]:
            client.fetch(request(f"http://{address}/"))
        began = time.monotonic()
        with pytest.raises(Unreachable, match=r"took over 0\.5 s"):
            client.fetch(request(f"http://{address}/"))
        assert time.monotonic() - began < 1.4


@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks4", "socks"])
def test_a_socks_proxy_that_cannot_be_used_is_named_as_the_cause(monkeypatch, scheme):
    with trickling(b"no SOCKS") as address:
        for name, value in {"all_proxy": f"{scheme}://{address}", "http_proxy": "", "no_proxy": ""}.items():
            monkeypatch.setenv(name, value)
        outcome, asked = fetch((200, b""), limits=Limits(pause=0.4, longest=0.7))
    assert "proxy" in str(outcome).lower() and not asked


def test_a_silent_source_times_out_and_its_secret_is_in_no_traceback():
    secrets = {"apiKey": "hush"}
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        closing(Client(limits=Limits(silence=0.02, pause=0))) as client,
    ):
        secret = request(f"http://127.0.0.1:{mute.getsockname()[1]}/", secrets=secrets)
        with pytest.raises(Unreachable, match="Timeout") as caught:
            client.fetch(secret)
    assert "hush" not in "".join(traceback.format_exception(caught.value)) + repr(secret)


def test_a_request_names_its_sender_and_carries_its_own_headers_and_secrets():
    _, (asked,) = fetch((200, b""), headers={"X-Token": "t"}, secrets={"apiKey": "a&b"})
    assert (asked.path, asked.headers["X-Token"]) == ("/page?a=1&apiKey=a%26b", "t")
    assert asked.headers["User-Agent"].startswith("tipster/")


def test_a_mirror_gets_every_request_under_its_host_and_unpaced():
    with serving(lambda asked: (200, asked.path.encode())) as url:
        client = Client(f"{url}/copy/", limits=Limits(pause=3600))
        bodies = [client.fetch(request(f"https://source.invalid/{page}?b=2")).body for page in "ab"]
        client.close()
    assert bodies == [b"/copy/source.invalid/a?b=2", b"/copy/source.invalid/b?b=2"]


def test_requests_to_one_host_are_paced():
    times = []
    with serving(lambda asked: times.append(time.monotonic()) or (200, b"")) as url:
        client = Client(limits=Limits(pause=0.2))
        client.fetch(request(f"{url}/a"))
        client.fetch(request(f"{url}/b"))
        client.close()
    assert times[1] - times[0] >= 0.1


def test_two_processes_that_ask_one_host_keep_the_pause_between_them(tmp_path):
    times = []
    with serving(lambda asked: times.append(time.monotonic()) or (200, b"")) as url:
        jobs = [subprocess.Popen([sys.executable, "-c", TWO_REQUESTS, url, tmp_path]) for _ in range(2)]
        assert [job.wait() for job in jobs] == [0, 0]
    assert len(times) == 4 and min(later - sooner for sooner, later in pairwise(times)) > 0.15


def test_another_host_need_not_wait_and_a_clock_that_was_set_back_costs_one_pause(tmp_path):
    began = time.monotonic()
    for host in ("one.invalid", "other.invalid"):
        Pacer(3600, tmp_path).wait_for_turn(host)
    os.utime(tmp_path / "one.invalid.asked", (0, time.time() + 3600))
    Pacer(0.05, tmp_path).wait_for_turn("one.invalid")
    assert 0.05 <= time.monotonic() - began < 5


def test_a_connection_that_breaks_is_made_again():
    outcomes = iter([httpx.ConnectError("reset"), httpx.Response(200, content=b"whole")])

    def network(_request):
        if isinstance(outcome := next(outcomes), Exception):
            raise outcome
        return outcome

    assert Client(transport=httpx.MockTransport(network)).fetch(request("https://source.invalid/")).body == b"whole"


@pytest.mark.parametrize(
    ("encoding", "sent", "outcome"),
    [
        ("GZIP", gzip.compress(b"whole"), b"whole"),
        ("deflate", zlib.compress(b"whole"), b"whole"),
        ("deflate", zlib.compress(b"whole", wbits=-15), b"whole"),
        ("identity", b"whole", b"whole"),
        ("gzip, gzip", gzip.compress(gzip.compress(b"whole")), "the answer is compressed more than once"),
        ("gzip", gzip.compress(b"whole")[:-9], "the answer cannot be unpacked"),
    ],
    ids=["gzip", "deflate", "bare deflate", "plain", "twice", "cut short"],
)
def test_an_answer_is_unpacked_once_and_only_if_it_is_whole(encoding, sent, outcome):
    answer, _ = fetch((200, sent, {"Content-Encoding": encoding}))
    assert getattr(answer, "body", str(answer)) == outcome
