"""The command that opens the archive in a browser."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

from typer import Option

from newsface.cli.output import say

if TYPE_CHECKING:
    from newsface.archive import Archive


def serve(
    archive: Archive,
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any that is free.")] = 8000,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    token: Annotated[
        str | None,
        Option(
            envvar="NEWSFACE_TOKEN",
            help="Let in only those who have it. Beyond loopback, one is made if none is given.",
        ),
    ] = None,
) -> None:
    """Watch, search, review and correct the archive in a browser."""
    from newsface.web.server import Server

    server = Server(archive, host, port, token)
    say(f"Serving {archive.database.path} at {server.link}")
    if not server.private:
        say("Anyone with that link can read and correct the archive, and it is sent unencrypted.")
    say("Press Ctrl+C to stop.")
    with suppress(KeyboardInterrupt):
        server.run()
