"""Addresses, and the taking of ports."""

import re
import resource
import socket
import sys
from ipaddress import ip_address

from cardhall.server.settings import BadSetting

_OPEN_FILES = 10_240  # The most that macOS is sure to grant.


def bind(flag: str, address: str) -> socket.socket:
    """A socket that holds HOST:PORT and does not listen yet. With no host it is on loopback."""
    parts = re.fullmatch(r"(?:(?:\[(.+)\]|([^:]*)):)?([0-9]{1,5})", address)
    if not parts or int(parts[3]) > 65535:
        raise BadSetting(f"{flag} {address!r}: write an address as HOST:PORT, such as 127.0.0.1:50051")
    try:
        found = socket.getaddrinfo(parts[1] or parts[2] or "127.0.0.1", parts[3], type=socket.SOCK_STREAM)
        # IPv4 first, for a name such as localhost that has both.
        family, kind, protocol, _, place = min(found, key=lambda each: each[0])
        held = socket.socket(family, kind, protocol)
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(place)
    except (OSError, UnicodeError) as error:
        raise BadSetting(
            f"{flag} {address}: cannot listen there: {getattr(error, 'strerror', error)}"
        ) from None
    return held


def listen(flag: str, address: str) -> socket.socket:
    listening = bind(flag, address)
    listening.listen(socket.SOMAXCONN)
    return listening


def notice_lost_clients(listening: socket.socket, seconds: int) -> None:
    """A stream may be silent for hours, so the kernel must find out whether its client is still there."""
    listening.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    if sys.platform == "linux":  # Elsewhere the system's own times hold.
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, seconds)
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPINTVL, seconds)
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 3000 * seconds)


def allow_many_connections(streams: int = 0) -> None:
    """Under the usual limit of 256 or 1,024 open files, idle clients could leave none for the others."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES + 2 * streams if sys.platform == "linux" else max(_OPEN_FILES, 2 * streams)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, wanted)), hard))


def address_of(held: socket.socket) -> str:
    host, port = held.getsockname()[:2]
    return f"[{host}]:{port}" if held.family == socket.AF_INET6 else f"{host}:{port}"


def is_loopback(held: socket.socket) -> bool:
    return ip_address(held.getsockname()[0]).is_loopback
