"""Answers `perildice doctor`, which asks through the public address for what it has just put in the database."""

from flask import Blueprint, Response, abort

from perildice.store import health
from perildice.web.context import referee

routes = Blueprint("probes", __name__)


@routes.get("/healthz/<name>")
def answer(name: str) -> Response:
    with referee().store.read() as db:
        found = health.probe(db, name) if name.isalnum() else None
    if found is None:
        abort(404)
    return Response(found, mimetype="text/plain")
