"""The production server: gunicorn, or waitress on Windows, with a ticker in each worker."""

import errno
import logging
import socket
import sys
import threading
from collections.abc import Callable

from flask import Flask

from perildice.errors import Refused
from perildice.referee import Referee, ticker
from perildice.web.app import create_app

THREADS = 8


def listen_on(host: str, port: int) -> socket.socket:
    """Bound here, so that a port in use is one clear message and not gunicorn's retries."""
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        advice = " Stop what is using it, or choose another with --port." if error.errno == errno.EADDRINUSE else ""
        raise Refused(f"Cannot listen on {host} port {port}: {error.strerror}.{advice}") from None


def start_ticker(referee: Referee) -> None:
    threading.Thread(target=ticker.keep_ticking, args=(referee, threading.Event()), daemon=True).start()


def serve(referee: Referee, listener: socket.socket, workers: int, ready: Callable[[], None]) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    app = create_app(referee)
    if sys.platform == "win32":
        import waitress

        start_ticker(referee)
        ready()
        waitress.serve(app, sockets=[listener], threads=THREADS)
        return
    from gunicorn.app.base import BaseApplication

    options = {
        "bind": f"fd://{listener.detach()}",
        "workers": workers,
        "worker_class": "gthread",
        "threads": THREADS,
        "preload_app": True,
        "control_socket_disable": True,
        "loglevel": "warning",
        "graceful_timeout": 10,
        "when_ready": lambda arbiter: ready(),
        "pre_fork": lambda arbiter, worker: referee.store.close(),  # a connection must not cross a fork
        "post_worker_init": lambda worker: start_ticker(referee),
    }

    class Application(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return app

    Application().run()
