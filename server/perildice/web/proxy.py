"""Takes the scheme, host and client's address from forwarded headers, but only from a trusted proxy."""

import functools
import ipaddress
import re
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from perildice.settings import Network

_HOST = re.compile(r"[A-Za-z0-9._:\[\]-]{1,255}")


@functools.lru_cache(maxsize=4096)
def _read_address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    with_port = re.fullmatch(r"\[(.*)\](?::\d+)?|([\d.]+):\d+", text)
    try:
        address = ipaddress.ip_address((with_port[1] or with_port[2] or "") if with_port else text)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _last(header: str) -> str:
    return header.rpartition(",")[2].strip()


class BehindProxy:
    def __init__(self, app: WSGIApplication, proxies: list[Network]) -> None:
        self.app, self.proxies = app, proxies

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        clients, scheme, host = (environ.pop(f"HTTP_X_FORWARDED_{name}", "") for name in ("FOR", "PROTO", "HOST"))
        if (clients or scheme or host) and self._trusts(environ.get("REMOTE_ADDR", "")):
            # Each proxy adds its own peer at the end. Whatever stands before the first stranger is their own claim.
            for hop in reversed(clients.split(",")):
                address = _read_address(hop.strip()[:64])
                if address is None:
                    break
                environ["REMOTE_ADDR"] = str(address)
                if not self._trusts(environ["REMOTE_ADDR"]):
                    break
            if _last(scheme).lower() in ("http", "https"):
                environ["wsgi.url_scheme"] = _last(scheme).lower()
            if _HOST.fullmatch(_last(host)):
                environ["HTTP_HOST"] = _last(host)
        return self.app(environ, start_response)

    def _trusts(self, peer: str) -> bool:
        address = _read_address(peer)
        return address is not None and any(address in network for network in self.proxies)
