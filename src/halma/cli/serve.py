"""`halma serve`, which is also what bare `halma` runs."""

import os
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from halma.cli.common import note

if TYPE_CHECKING:
    from halma.web.addresses import Addresses

commands = typer.Typer()

_HOST = "The address to listen on. 0.0.0.0 lets friends on your home network join by link."
_PORT = "The port; 0 takes any free one. By default 8883, or a free one if that is busy."
_DB = "The database of games. By default it is in your data folder."
_NAME = "A further name by which friends reach this computer, such as den.local. May be repeated."


@commands.command(epilog="Example: halma serve --host 0.0.0.0")
def serve(
    host: Annotated[str, typer.Option(metavar="ADDRESS", help=_HOST)] = "127.0.0.1",
    port: Annotated[int | None, typer.Option(min=0, max=65535, metavar="N", help=_PORT)] = None,
    db: Annotated[Path | None, typer.Option(metavar="FILE", help=_DB)] = None,
    name: Annotated[list[str] | None, typer.Option("--name", metavar="NAME", help=_NAME)] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Play, solve puzzles and analyse in the browser."""
    from halma.web import server

    path = db or server.default_database()

    def announce(addresses: "Addresses") -> None:
        url = addresses.url(addresses.local)
        print(f"Halma is at {url}", flush=True)
        if addresses.for_friends:
            note(f"Friends join by the links that a game shows you, which begin with {addresses.for_friends}")
        note(f"Games are kept in {path}. Ctrl-C stops the server.")
        if not no_browser:
            threading.Thread(target=_open_browser, args=(url,), daemon=True).start()

    server.run(host, port, path, name or (), announce)


def _open_browser(url: str) -> None:
    import webbrowser

    # Without a screen the standard library would start a text browser, which cannot show the page.
    settings = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    has_screen = sys.platform != "linux" or any(map(os.environ.get, settings))
    if not (has_screen and webbrowser.open(url)):
        note("No browser could be opened. Open the address yourself, or use `halma play` in this terminal.")
