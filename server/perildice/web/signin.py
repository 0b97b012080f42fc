"""Who a browser is signed in as. The routes that links lead to are in pages/links.py."""

import ipaddress

from flask import after_this_request, request
from werkzeug import Response

from perildice.errors import UnknownCaller
from perildice.referee import rates
from perildice.store import sessions
from perildice.store.sessions import Kind, Session
from perildice.web.context import referee

ATTEMPTS = rates.per_minute(20, "sign-in attempts")

_ADVICE: dict[Kind, str] = {
    "admin": "For a new one, run `perildice admin-link` on the server.",
    "player": "For a new one, touch your HUD and choose More, then Play in Browser.",
}


def cookie_name(kind: Kind) -> str:
    return f"perildice_{kind}"


def current(kind: Kind) -> Session | None:
    secret = request.cookies.get(cookie_name(kind))
    if not secret:
        return None
    with referee().store.read() as db:
        return sessions.find(db, kind, secret, referee().clock())


def address() -> str:
    """What a stranger's rates are counted by. One IPv6 customer has a whole /64."""
    try:
        found = ipaddress.ip_address(request.remote_addr or "")
    except ValueError:
        return "unknown"
    if isinstance(found, ipaddress.IPv6Address):
        return str(found.ipv4_mapped or ipaddress.ip_network((int(found), 64), strict=False))
    return str(found)


def count_attempt(kind: Kind) -> None:
    """In a transaction of its own, which the refusal of a wrong link cannot undo."""
    name = f"signin {kind} {address()}"
    referee().local_rates.spend(name, ATTEMPTS, referee().clock())
    referee().change(lambda change: change.spend(name, ATTEMPTS))


def dead_link(kind: Kind) -> UnknownCaller:
    return UnknownCaller(f"That sign-in link has been used already, or has expired. {_ADVICE[kind]}")


def redeem(kind: Kind, key: str) -> None:
    """Signs this browser in, or raises."""
    count_attempt(kind)
    secret = referee().change(lambda change: sessions.redeem(change.db, kind, key, change.now))
    if secret is None:
        raise dead_link(kind)
    remember(kind, secret)


def remember(kind: Kind, secret: str) -> None:
    _set_cookie(kind, secret, sessions.SESSION_LIFE[kind])


def sign_out(kind: Kind) -> None:
    if secret := request.cookies.get(cookie_name(kind)):
        referee().change(lambda change: sessions.end(change.db, secret))
        _set_cookie(kind, "", 0)


def _set_cookie(kind: Kind, value: str, life: int) -> None:
    @after_this_request
    def add(response: Response) -> Response:
        response.set_cookie(cookie_name(kind), value, life, secure=request.is_secure, httponly=True, samesite="Lax")
        return response
