"""Which names can only mean this machine."""

import ipaddress
import re

_HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+))(?::[0-9]+)?")


def is_loopback(host: str) -> bool:
    """No name is looked up, since whoever owns a name decides where it leads."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def host_in(header: str) -> str | None:
    """The name or address in a Host header, if that is well formed."""
    match = _HOST_HEADER.fullmatch(header.lower())
    return match["ipv6"] or match["name"] if match else None
