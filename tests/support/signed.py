"""A small client for /sl/v1 that sends what a HUD sends, for load and fuzzing. The scripts run in tests/region."""

import functools
import http.client
import time
import uuid
from urllib.parse import quote

from perildice.web.sl import PATH
from perildice.wire import signing


@functools.lru_cache(maxsize=65_536)  # a benchmark's client shares the cores with the server
def _pair(name, text):
    return f"{name}={quote(text, safe='')}"


def signed_body(kit, fields):
    body = "&".join([_pair(name, str(value)) for name, value in fields.items()]).encode()
    return with_tag(kit, body)


def with_tag(kit, body):
    return body + b"&tag=" + signing.tag(kit, b"request|" + body).encode()


class Reply:
    def __init__(self, text):
        self.lines = [line.split("|") for line in text.split("\n") if line]

    def find(self, verb):
        """The fields of the last such line, or None."""
        for line in reversed(self.lines):
            if line[0] == verb:
                return [field.replace("%0A", "\n").replace("%7C", "|").replace("%25", "%") for field in line[1:]]
        return None

    @property
    def is_final(self):
        return self.find("again") is None


class Hud:
    """`request` and `read` need no connection, so that a benchmark can bring its own."""

    def __init__(self, kit, port=None, name="Ann", region="Dice Island", clock=time.time):
        self.kit, self.port, self.name, self.region, self.clock = kit, port, name, region, clock
        self.id, self.object = str(uuid.uuid4()), str(uuid.uuid4())
        self.memo, self.table, self.board, self.text, self.dialog = "", "", 0, "", None
        self.headers = {
            "Content-Type": "application/x-www-form-urlencoded",
            "Accept": "text/*, application/xhtml+xml, application/atom+xml, application/json, application/xml",
            "Accept-Charset": "utf-8;q=1.0, *;q=0.5",
            "Pragma": "no-cache",
            "User-Agent": "Second-Life-LSL/2026-01-01 (https://secondlife.com)",
            "X-SecondLife-Shard": "Production",
            "X-SecondLife-Owner-Key": self.id,
            "X-SecondLife-Owner-Name": f"{name} Resident",
            "X-SecondLife-Object-Key": self.object,
            "X-SecondLife-Object-Name": "Peril Dice HUD",
            "X-SecondLife-Region": f"{region} (256000, 256000)",
            "X-SecondLife-Local-Position": "(128.000000, 128.000000, 25.000000)",
            "X-SecondLife-Local-Velocity": "(0.000000, 0.000000, 0.000000)",
            "X-SecondLife-Local-Rotation": "(0.000000, 0.000000, 0.000000, 1.000000)",
        }

    def fields(self, event, **details):
        def person(prefix):
            return {prefix: self.id, f"{prefix}_name": self.name, f"{prefix}_login": f"{self.name} Resident"}

        clicked = {**person("user"), "same_group": 0} if event in ("touch", "answer", "command") else {}
        return {
            **{"v": 1, "kit": self.kit.id, "role": "hud", "id": str(uuid.uuid4()), "time": int(self.clock())},
            **{"event": event, **clicked, **person("owner")},
            **{"memo": self.memo, "table": self.table, "board": self.board, "object": self.object, "point": 35},
            **{"region": self.region, "corner": "<256000.00000, 256000.00000, 0.00000>"},
            **{"position": "<128.00000, 128.00000, 25.00000>", "group": uuid.UUID(int=0), "rights": 565248},
            **{"gift": "", "dated": self.kit.dated, "memory": 30000},
            **details,
        }

    def request(self, event, **details):
        """The request's id and its body. To resend it, give the same `id`."""
        fields = self.fields(event, **details)
        return fields["id"], signed_body(self.kit, fields)

    def read(self, request_id, body):
        """Checks a reply's tag, and keeps what a script would keep."""
        text = body[: -signing.TAG_LENGTH].decode()
        assert signing.signed_reply(self.kit, request_id, text) == body, body
        reply = Reply(text)
        if memo := reply.find("memo"):
            self.memo = memo[0]
        if board := reply.find("board"):
            self.table, self.board, self.text = board[0], int(board[1]), board[-1]
        self.dialog = reply.find("dialog") or self.dialog  # avatar, token, prompt, labels
        return reply

    def send(self, event, **details):
        """Raises OSError or HTTPException unless the server on the loopback port answers with 200."""
        request_id, body = self.request(event, **details)
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=30)
        try:
            connection.request("POST", PATH, body, self.headers)
            response = connection.getresponse()
            if response.status != 200:
                raise http.client.HTTPException(response.status)
            return self.read(request_id, response.read())
        finally:
            connection.close()

    def command(self, text, **details):
        return self.send("command", text=text, **details)
