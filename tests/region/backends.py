"""The servers that a test's host names stand for. A backend is any function from `Request` to `Response`."""

import http.client
import io
import sys
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

FAILED = 499


@dataclass(frozen=True)
class Request:
    time: float
    prim: object
    method: str
    url: str
    headers: dict
    body: str


@dataclass(frozen=True)
class Response:
    status: int
    body: str = ""
    content_type: str = "text/plain; charset=utf-8"
    location: str | None = None
    delay: float = 0.0  # Seconds on top of the round trip.


def _response(status, headers, body):
    headers = {name.lower(): value for name, value in headers}
    text = body.decode(errors="surrogateescape")
    return Response(status, text, headers.get("content-type", ""), headers.get("location"))


class WsgiBackend:
    def __init__(self, app):
        self.app = app

    def __call__(self, request):
        url, body = urlsplit(request.url), request.body.encode()
        environ = {
            "HTTP_" + name.upper().replace("-", "_"): value.encode().decode("latin-1")
            for name, value in request.headers.items()
        }
        environ |= {
            "REQUEST_METHOD": request.method,
            "SCRIPT_NAME": "",
            "PATH_INFO": unquote(url.path or "/", "latin-1"),
            "QUERY_STRING": url.query,
            "CONTENT_TYPE": environ.pop("HTTP_CONTENT_TYPE", ""),
            "CONTENT_LENGTH": str(len(body)),
            "HTTP_HOST": url.netloc,
            "SERVER_NAME": url.hostname,
            "SERVER_PORT": str(url.port or (443 if url.scheme == "https" else 80)),
            "SERVER_PROTOCOL": "HTTP/1.1",
            "REMOTE_ADDR": "127.0.0.1",
            "wsgi.version": (1, 0),
            "wsgi.url_scheme": url.scheme,
            "wsgi.input": io.BytesIO(body),
            "wsgi.errors": sys.stderr,
            "wsgi.multithread": False,
            "wsgi.multiprocess": False,
            "wsgi.run_once": False,
        }
        started = []
        chunks = self.app(environ, lambda status, headers, error=None: started.append((int(status[:3]), headers)))
        try:
            reply = b"".join(chunks)
        finally:
            if hasattr(chunks, "close"):
                chunks.close()
        return _response(*started[-1], reply)


class HttpBackend:
    """Posts to a real server on this machine's loopback, whatever the URL's host."""

    def __init__(self, port):
        self.port = port

    def __call__(self, request):
        url = urlsplit(request.url)
        path = url._replace(scheme="", netloc="").geturl() or "/"
        headers = {name: value.encode() for name, value in {**request.headers, "Host": url.netloc}.items()}
        try:
            with closing(http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)) as connection:
                connection.request(request.method, path, request.body.encode(), headers)
                reply = connection.getresponse()
                return _response(reply.status, reply.getheaders(), reply.read())
        except (OSError, http.client.HTTPException):
            return Response(FAILED)
