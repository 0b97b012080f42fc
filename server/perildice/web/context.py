"""What every route needs."""

from flask import current_app, request

from perildice.referee import Referee
from perildice.text import digest_of


def referee() -> Referee:
    found: Referee = current_app.extensions["perildice"]
    return found


def bearer_digest() -> str:
    """Of the secret in the Authorization header, or "" if there is none."""
    scheme, _, secret = request.environ.get("HTTP_AUTHORIZATION", "").strip().partition(" ")
    return digest_of(secret.strip()) if scheme.lower() == "bearer" else ""
