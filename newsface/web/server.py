"""Listening on an address, with a token wherever other machines could reach it."""

from __future__ import annotations

import gc
import secrets
import socket
from ipaddress import ip_address
from urllib.parse import urlencode

import uvicorn

from newsface.archive import Archive
from newsface.errors import NewsfaceError
from newsface.web.app import make_app
from newsface.web.guard import is_loopback

SHORTEST_TOKEN = 12
SHUTDOWN_SECONDS = 1  # a paused video keeps its request open


class Server:
    """Listens from the moment it is made, and answers once it is `run`."""

    def __init__(self, archive: Archive, host: str, port: int, token: str | None = None) -> None:
        if token and len(token) < SHORTEST_TOKEN:
            raise NewsfaceError(
                f"That token is too easy to guess. Give {SHORTEST_TOKEN} characters."
            )
        archive.browse.overview()  # a file that is no archive is refused now
        self._socket = _listen(host, port)
        address, port = self._socket.getsockname()[:2]
        self.private = is_loopback(address)
        token = token or (None if self.private else secrets.token_urlsafe(24))
        name = socket.gethostname() if ip_address(address).is_unspecified else address
        self.url = f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"
        self.link = f"{self.url}?{urlencode({'token': token})}" if token else self.url
        settings = uvicorn.Config(
            make_app(archive, token),
            log_level="warning",
            ws="none",
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        self._server = uvicorn.Server(settings)

    def run(self) -> None:
        gc.freeze()  # or now and then a request waits while every loaded module is gone through
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host.strip("[]"), port), family=family)
    except OSError as error:
        cause = (error.strerror or str(error)).split(" (while")[0]
        raise NewsfaceError(
            f"Cannot listen on {host}, port {port}: {cause}. Give another --port or --host."
        ) from error
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening
