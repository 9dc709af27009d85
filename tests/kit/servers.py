"""A small HTTP server on loopback."""

import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sources.simulated import page_at


@dataclass
class Asked:
    path: str
    headers: Message
    body: bytes


@contextmanager
def serving(answer):
    """Yields the server's URL. `answer(asked)` returns (status, body) or (status, body, headers)."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def respond(self):
            sent = self.rfile.read(int(self.headers["Content-Length"] or 0))
            status, body, *headers = answer(Asked(self.path, self.headers, sent))
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **dict(*headers)}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST = respond

        def handle(self):
            with suppress(ConnectionError):  # the client may stop waiting
                super().handle()

        def log_message(self, *_):
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 128

    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
        server.server_close()


def mirror_of(sites, clock):
    """An `answer` that serves simulated sites as TIPSTER_MIRROR expects."""

    def answer(asked):
        page = page_at(sites, f"https:/{asked.path}", asked.body, clock())
        return (404, b"") if page is None else (200, page)

    return answer
