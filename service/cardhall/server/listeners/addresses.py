"""Whose a connection or a call is, for the limits on each address."""

from collections.abc import Sequence
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from urllib.parse import urlsplit

from cardhall.server.settings import Network


def client_address(peer: str, forwarded_for: str = "", proxies: Sequence[Network] = ()) -> str:
    """Each proxy adds its own client to X-Forwarded-For, so we read back for as long as we trust the writer.

    An IPv6 client is known by its /64, since one subscriber has all of those addresses.
    """
    address, hops = _parsed(peer), forwarded_for.split(",")
    while hops and any(address in network for network in proxies):
        try:
            address = _parsed(hops.pop().strip())
        except ValueError:
            break
    return str(address if address.version == 4 else IPv6Network((address.packed, 64), strict=False))


@lru_cache(4096)
def _parsed(text: str) -> IPv4Address | IPv6Address:
    """It may have a port, as in 192.0.2.1:80 or [2001:db8::1]:80."""
    has_port = text.startswith("[") or text.count(":") == 1
    address = ip_address((urlsplit(f"//{text}").hostname or "") if has_port else text)
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
