"""What to say when an optional part of halma is not installed."""

import json
import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from halma.errors import HalmaError


class MissingExtraError(HalmaError, ImportError):
    """An extra is needed and is not installed."""


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Put this around the imports that an extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs the extra `{extra}` ({error.name} is missing). Install it with: {_command(extra)}"
        ) from None


def _command(extra: str) -> str:
    """The name `halma` on the public index is not ours, so name the place that this copy came from."""
    from importlib import metadata
    from urllib.parse import urlsplit
    from urllib.request import url2pathname

    with suppress(metadata.PackageNotFoundError, KeyError, ValueError):
        origin = json.loads(metadata.distribution("halma").read_text("direct_url.json") or "{}")
        url = urlsplit(origin["url"])
        if "vcs_info" in origin:
            return _pip(f"halma[{extra}] @ {origin['vcs_info']['vcs']}+{origin['url']}")
        if url.scheme != "file":
            return _pip(f"halma[{extra}] @ {origin['url']}")
        if os.path.exists(path := url2pathname(url.path)):  # noqa: PTH110 - it never raises
            return _pip(f"{path}[{extra}]")
    return f"{_pip(f'.[{extra}]')} (in a checkout of the project)"


def _pip(requirement: str) -> str:
    # The `pip` on the PATH may belong to another Python, as it does under ./run.
    python = _quoted(sys.executable) if " " in sys.executable else sys.executable
    return f"{python} -m pip install {_quoted(requirement)}"


def _quoted(word: str) -> str:
    """Double quotes serve every shell, unless there is something in them to expand."""
    return f'"{word}"' if os.name == "nt" or set(word).isdisjoint('"$`\\!') else shlex.quote(word)
