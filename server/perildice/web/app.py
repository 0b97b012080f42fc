"""Puts the application together."""

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from perildice.errors import Unavailable
from perildice.referee import Referee
from perildice.web import api
from perildice.web.api import calls
from perildice.web.sl import ScriptRoute
from perildice.wire.gate import Gate


def create_app(referee: Referee) -> Flask:
    app = Flask(__name__)
    app.extensions["perildice"] = referee
    app.register_blueprint(api.routes)

    @app.errorhandler(HTTPException)
    def http_error(error: HTTPException) -> Response | HTTPException:
        return calls.http_error(error) if request.path.startswith("/api/") else error

    @app.get("/healthz")
    def healthz() -> Response:
        try:
            with referee.store.read() as db:
                db.one("SELECT name FROM migrations LIMIT 1")
        except Unavailable:
            return Response("The database does not answer.\n", 503, mimetype="text/plain")
        return Response("ok\n", mimetype="text/plain")

    app.wsgi_app = ScriptRoute(Gate(referee), app.wsgi_app)  # type: ignore[method-assign]
    return app
