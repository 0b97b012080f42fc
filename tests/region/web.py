"""llHTTPRequest, from the call to its http_response."""

import ipaddress
import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from .backends import FAILED, Request, Response
from .lsl.constants import CONSTANTS
from .lsl.values import NULL_KEY
from .unicode import as_sent

_METHOD, _MIMETYPE, _MAXLENGTH = (CONSTANTS[f"HTTP_{name}"] for name in ("METHOD", "MIMETYPE", "BODY_MAXLENGTH"))
_DEFAULT_OPTIONS = {
    _METHOD: "GET",
    _MIMETYPE: "text/plain;charset=utf-8",
    _MAXLENGTH: 2048,
    **{CONSTANTS[f"HTTP_{name}"]: 1 for name in ("VERIFY_CERT", "VERBOSE_THROTTLE", "PRAGMA_NO_CACHE")},
}
_READABLE_TYPE = re.compile(
    r"text/|application/(json|((xhtml|atom|rss|llsd)\+)?xml|(x-)?javascript|x-www-form-urlencoded)\s*(;|$)"
)
_LINE_END = re.compile("\r\n|[\r\f\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x1f\x7f]")
_PROXY_PAGE = "<html><head><title>ERROR</title></head><body>The requested URL could not be retrieved</body></html>"


class LoggedRequest(NamedTuple):
    time: float
    prim: object
    url: str
    body: str
    status: int


@lru_cache(maxsize=64)
def _is_web_address(url):
    try:
        parts = urlsplit(url)
        well_formed = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        return False
    return bool(well_formed) and not re.search(r"[\x00-\x20\x7f]", url)


@lru_cache(maxsize=64)
def _is_private(url):
    host = urlsplit(url).hostname
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return host == "localhost"


def _read_options(items):
    """Return the options with their defaults, or None if any is wrong."""
    given = dict(zip(items[::2], items[1::2], strict=False))
    if len(items) % 2 or any(type(value) is not type(_DEFAULT_OPTIONS.get(flag)) for flag, value in given.items()):
        return None
    options = _DEFAULT_OPTIONS | given
    sound = options[_METHOD] in ("GET", "POST", "PUT", "DELETE") and 1 <= options[_MAXLENGTH] <= 16384
    return options if sound else None


class Web:
    def __init__(self, world):
        self.world = world
        self.profile = world.profile
        self.hosts = {}
        self._throttle = world.profile.http_throttle()

    def request(self, prim, url, items, body):
        world, options = self.world, _read_options(items)
        if problem := self._address_problem(url) if options else f"bad options {items}":
            world.record_fault(prim, "error", f"llHTTPRequest: {problem}")
            return self.profile.refused_request
        if refusal := self._throttle.refusal(prim, world.now):
            world.record_fault(prim, "throttled", refusal)
            return NULL_KEY
        method = options[_METHOD]
        headers = self._headers(prim, options[_MIMETYPE])
        request = Request(world.now, prim, method, url, headers, "" if method == "GET" else body)
        key = world.new_key()
        world.after(world.round_trip / 2, self._arrive, request, key, options[_MAXLENGTH], prim.crossings)
        return key

    def _address_problem(self, url):
        if not _is_web_address(url):
            return f"bad URL {url!r}"
        if _is_private(url) and not (self.profile.may_allow_private_hosts and self._backend(url)):
            return f"{url} is not a public address"
        return None

    def _headers(self, prim, content_type):
        corner = self.world.corner(prim.region)
        return {
            "Content-Type": content_type,
            "X-SecondLife-Shard": self.profile.shard,
            "X-SecondLife-Owner-Key": str(prim.owner.key),
            "X-SecondLife-Owner-Name": _CONTROL.sub(" ", prim.owner.name),
            "X-SecondLife-Object-Key": str(prim.key),
            "X-SecondLife-Object-Name": _CONTROL.sub(" ", as_sent(prim.name)),
            "X-SecondLife-Region": f"{prim.region} ({corner.x:.0f}, {corner.y:.0f})",
            "X-SecondLife-Local-Position": "({:f}, {:f}, {:f})".format(*prim.position),
            "X-SecondLife-Local-Velocity": "(0.000000, 0.000000, 0.000000)",
            "X-SecondLife-Local-Rotation": "(0.000000, 0.000000, 0.000000, 1.000000)",
        }

    def _backend(self, url):
        parts = urlsplit(url)
        return self.hosts.get(parts.netloc.lower()) or self.hosts.get(parts.hostname)

    def forward(self, request, redirects_left=10):
        backend = self._backend(request.url)
        if not backend:
            status = self.profile.unknown_host_status
            return Response(status, "" if status == FAILED else _PROXY_PAGE, "text/html")
        response = backend(request)
        follows = redirects_left and (request.method == "GET" or self.profile.redirects_posts)
        if follows and response.location and 300 <= response.status < 400:
            return self.forward(replace(request, url=urljoin(request.url, response.location)), redirects_left - 1)
        return response

    def _exchange(self, request):
        if self.profile.needs_ascii_headers and not all(value.isascii() for value in request.headers.values()):
            self.world.record_fault(request.prim, "error", "a request was not sent, for a name that is not ASCII")
            return Response(FAILED, "Request headers must contain only ASCII characters.")
        if self.world.intercept:
            return self.world.intercept(request, lambda changed=request: self.forward(changed))
        return self.forward(request)

    def _arrive(self, request, key, limit, crossings):
        world = self.world
        response = self._exchange(request)
        patience = max(self.profile.http_timeout - world.round_trip / 2, 0)
        wait = world.round_trip / 2 + response.delay if response else patience
        if wait >= patience:
            response, wait = Response(FAILED), patience
        if world.keep_logs:
            world.requests.append(LoggedRequest(request.time, request.prim, request.url, request.body, response.status))
        world.after(wait, self._answer, request.prim, key, response, limit, crossings)

    def _answer(self, prim, key, response, limit, crossings):
        if prim.exists and prim.crossings == crossings:
            self._throttle.note_reply(prim, response.status, self.world.now)
            prim.post("http_response", key, *self._as_read(prim, response, limit))

    def _as_read(self, prim, response, limit):
        """Return the status, metadata and body that the script gets."""
        profile, content_type = self.profile, response.content_type.lower()
        if profile.checks_content_type and response.body and not _READABLE_TYPE.match(content_type):
            return 415, (), "Unsupported or unknown Content-Type."
        data, metadata = response.body.encode(errors="surrogateescape"), ()
        if len(data) > limit:
            self.world.record_fault(prim, "cut", f"a reply of {len(data)} bytes was cut at {limit}")
            data = data[:limit]
            metadata = (CONSTANTS["HTTP_BODY_TRUNCATED"], limit) if profile.flags_cut_reply else ()
        garbled = profile.checks_content_type and "charset=utf-8" not in content_type
        text = data.decode("latin-1" if garbled else "utf-8", "replace")
        return response.status, metadata, _LINE_END.sub("\n", text) if profile.rewrites_line_ends else text
