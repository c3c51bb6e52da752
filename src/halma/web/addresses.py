"""Where the server listens, and the names under which it agrees to be reached."""

import errno
import ipaddress
import os
import re
import socket
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import lru_cache

import psutil

from halma.errors import HalmaError, quoted

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 8883  # Halma dates from 1883
_PORTS_TRIED = 10  # a page keeps its seats by port, so a stable second choice beats a random one
_HOST_HEADER = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]{1,5})?")


def host_name(header: str) -> str | None:
    """The name in a `Host` header, without its port."""
    match = _HOST_HEADER.fullmatch(header.lower())
    return (match["six"] or match["name"]) if match else None


@lru_cache(maxsize=256)
def is_loopback(name: str) -> bool:
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


@dataclass(frozen=True)
class Addresses:
    """`local` is the owner's way in. `public` are the names that friends may use, the likeliest first."""

    local: str
    port: int
    public: tuple[str, ...] = ()

    def url(self, name: str) -> str:
        return f"http://[{name}]:{self.port}" if ":" in name else f"http://{name}:{self.port}"

    @property
    def for_friends(self) -> str | None:
        return self.url(self.public[0]) if self.public else None


def listen(host: str, port: int | None, names: Sequence[str] = ()) -> tuple[list[socket.socket], Addresses]:
    """Open the sockets. One is always on loopback, since that is how the owner is known."""
    for name in names:
        if host_name(name) != name.lower():
            raise HalmaError(f"{quoted(name)} is not a host name; give one such as den.local, with no port")
    address = _resolve(host)
    everywhere = ipaddress.ip_address(address).is_unspecified
    if everywhere:
        hosts, public = [address, "0.0.0.0"], [*names, *_own_names(address)]
    elif is_loopback(address):
        hosts, public = [address], [*names] if is_loopback(host) else [*names, host]
    else:
        hosts, public = [address, LOOPBACK], [*names, host, address]
    sockets = _bind_first_free(list(dict.fromkeys(hosts)), port)
    local = address if is_loopback(address) else LOOPBACK
    return sockets, Addresses(local, sockets[0].getsockname()[1], tuple(dict.fromkeys(map(str.lower, public))))


def _resolve(host: str) -> str:
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, ValueError):
        raise HalmaError(f"the host {quoted(host)} is unknown; use 0.0.0.0 for the home network") from None
    return str(min(found, key=lambda entry: entry[0] != socket.AF_INET)[4][0])


def _own_names(wildcard: str) -> list[str]:
    families = (socket.AF_INET, socket.AF_INET6) if ":" in wildcard else (socket.AF_INET,)
    cards = psutil.net_if_addrs().values()
    found = [entry.address for card in cards for entry in card if entry.family in families]
    usable = [name for name in found if not (is_loopback(name) or ipaddress.ip_address(name).is_link_local)]
    # Home routers hand out 192.168 and 10; the 172 range is mostly that of containers.
    usable.sort(key=lambda name: (not name.startswith("192.168."), not name.startswith("10.")))
    machine = socket.gethostname()
    return [*usable, machine, f"{machine.partition('.')[0]}.local"]


def _bind_first_free(hosts: list[str], port: int | None) -> list[socket.socket]:
    if port is None:
        for candidate in range(DEFAULT_PORT, DEFAULT_PORT + _PORTS_TRIED):
            with suppress(OSError):
                return _bind(hosts, candidate)
    try:
        return _bind(hosts, port or 0)
    except OSError as error:
        cause = os.strerror(error.errno or errno.EINVAL).lower()
        advice = "; leave out --port to take a free one" if error.errno == errno.EADDRINUSE else ""
        raise HalmaError(f"cannot listen on {hosts[0]}{f', port {port}' if port else ''}: {cause}{advice}") from None


def _bind(hosts: list[str], port: int) -> list[socket.socket]:
    with ExitStack() as on_failure:
        sockets = []
        for host in hosts:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            sockets.append(on_failure.enter_context(socket.create_server((host, port), family=family, backlog=2048)))
            # Connections inherit this. Without it a reply's body waits 40 ms for its head to be acknowledged.
            sockets[-1].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            port = sockets[0].getsockname()[1]
        on_failure.pop_all()
        return sockets
