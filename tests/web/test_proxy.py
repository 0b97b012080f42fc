import pytest
from werkzeug import Request, Response
from werkzeug.test import Client

from perildice.errors import Malformed
from perildice.settings import Settings
from perildice.web.proxy import BehindProxy

FORWARDED = {"For": "203.0.113.5", "Proto": "https", "Host": "dice.example"}


def seen(peer, trusted="127.0.0.1, 10.0.0.0/8", **changed):
    app = Request.application(lambda request: Response(f"{request.remote_addr} {request.url}"))
    client = Client(BehindProxy(app, Settings(trusted_proxies=trusted).proxy_networks))
    headers = {f"X-Forwarded-{name}": value for name, value in (FORWARDED | changed).items()}
    return client.get("/", headers=headers, environ_base={"REMOTE_ADDR": peer}).text


@pytest.mark.parametrize("peer", ["127.0.0.1", "10.1.2.3", "::ffff:127.0.0.1"])
def test_a_trusted_proxy_gives_the_address_scheme_and_host(peer):
    assert seen(peer) == "203.0.113.5 https://dice.example/"


def test_anybody_elses_forwarded_headers_are_ignored():
    assert seen("198.51.100.1") == "198.51.100.1 http://localhost/"
    assert seen("127.0.0.1", trusted="None") == "127.0.0.1 http://localhost/"


@pytest.mark.parametrize(
    ("listed", "client"),
    [
        ("1.1.1.1, 203.0.113.5", "203.0.113.5"),
        ("1.1.1.1, 203.0.113.5, 10.0.0.7", "203.0.113.5"),
        ("203.0.113.5:4711", "203.0.113.5"),
        ("[2001:db8::1]:4711", "2001:db8::1"),
        ("1.1.1.1, unknown", "127.0.0.1"),
    ],
)
def test_the_client_is_the_last_address_that_is_not_a_proxys(listed, client):
    assert seen("127.0.0.1", For=listed).split()[0] == client


def test_a_scheme_or_host_that_is_none_is_ignored():
    assert seen("127.0.0.1", Proto="javascript", Host="a/b?c") == "203.0.113.5 http://localhost/"


def test_a_mistyped_proxy_is_refused_by_the_settings_name():
    with pytest.raises(Malformed, match=r"PERILDICE_TRUSTED_PROXIES: 'caddy'"):
        seen("127.0.0.1", trusted="caddy")
