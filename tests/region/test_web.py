import threading
from dataclasses import replace
from wsgiref.simple_server import make_server

import pytest

from tests.region import OPENSIM, SECOND_LIFE, HttpBackend, Item, Response, WsgiBackend
from tests.region.rig import Rig, both_platforms, repeat, script

POST = 'llHTTPRequest("https://dice.example/a?b", [HTTP_METHOD, "POST"], "é");'
KEEP_REPLY = "http_response(key id, integer status, list data, string body) { reply = [status, body] + data; }"


def asking(profile, reply=None, entry=POST):
    return Rig(profile, entry, KEEP_REPLY, "list reply;", reply)


def reply_of(rig, seconds=1):
    return rig.run(seconds).ann.hud.script.variables["reply"]


def echo_app(environ, start_response):
    start_response("201 Created", [("Content-Type", "text/plain; charset=utf-8")])
    names = ("REQUEST_METHOD", "HTTP_HOST", "PATH_INFO", "QUERY_STRING", "HTTP_X_SECONDLIFE_REGION")
    return [" ".join(map(environ.get, names)).encode(), environ["wsgi.input"].read(int(environ["CONTENT_LENGTH"]))]


def test_both_backends_deliver_the_same_request_and_a_closed_port_gives_499():
    def ask(backend):
        rig = asking(SECOND_LIFE)
        rig.world.host("dice.example", backend)
        return reply_of(rig)

    with make_server("127.0.0.1", 0, echo_app) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        over_http = ask(HttpBackend(server.server_port))
    assert over_http == ask(WsgiBackend(echo_app)) == (201, "POST dice.example /a b Dice (256000, 256000)é")
    assert ask(HttpBackend(server.server_port)) == (499, "")


def test_the_server_is_called_at_half_the_round_trip():
    rig = asking(SECOND_LIFE)
    assert rig.world.run_until(lambda: rig.received) == pytest.approx(0.1, abs=1e-3)
    assert rig.world.run_until(lambda: rig.prim.script.variables["reply"]) == pytest.approx(0.1, abs=1e-3)
    assert sum(name.startswith("X-SecondLife-") for name in rig.received[0].headers) == 9
    assert rig.world.requests == [(rig.start, rig.prim, "https://dice.example/a?b", "é", 200)]


@pytest.mark.parametrize(("profile", "timeout"), [(SECOND_LIFE, 60), (OPENSIM, 30)])
@pytest.mark.parametrize("intercept", [lambda request, forward: None, lambda _, forward: replace(forward(), delay=99)])
def test_a_lost_or_late_reply_becomes_499_at_the_timeout(profile, timeout, intercept):
    rig = asking(profile)
    rig.world.intercept = intercept
    assert (reply_of(rig, timeout - 0.1), reply_of(rig, 0.2)) == ((), (499, ""))


@pytest.mark.parametrize("leave", [lambda ann: ann.teleport("Elsewhere"), lambda ann: ann.relog()])
def test_a_reply_is_lost_on_leaving_the_region(leave):
    rig = asking(SECOND_LIFE).run(0.05)
    leave(rig.ann)
    assert (reply_of(rig, 99), len(rig.received)) == ((), 1)


@pytest.mark.parametrize(("profile", "flag"), [(SECOND_LIFE, (0, 2048)), (OPENSIM, ())])
def test_a_long_reply_is_cut_and_only_second_life_says_so(profile, flag):
    rig = asking(profile, Response(200, "x" * 2049))
    assert (reply_of(rig), rig.faults) == ((200, "x" * 2048, *flag), ["cut"])


@pytest.mark.parametrize(
    ("response", "in_second_life", "in_opensim"),
    [
        (Response(200, "a\r\nb\u2028c\f"), (200, "a\r\nb\u2028c\f"), (200, "a\nb\nc\n")),
        (Response(200, "é", "text/plain"), (200, "Ã©"), (200, "é")),
        (Response(200, "a", "image/png"), (415, "Unsupported or unknown Content-Type."), (200, "a")),
        (Response(307, location="https://unknown.example/"), (307, ""), (499, "")),
    ],
    ids=["line ends", "no charset", "not text", "redirect"],
)
def test_each_platform_reads_a_reply_its_own_way(response, in_second_life, in_opensim):
    assert reply_of(asking(SECOND_LIFE, response)) == in_second_life
    assert reply_of(asking(OPENSIM, response)) == in_opensim


@pytest.mark.parametrize(("profile", "status"), [(SECOND_LIFE, 502), (OPENSIM, 499)])
def test_an_unknown_host_fails(profile, status):
    rig = asking(profile)
    rig.world.unhost("dice.example")
    assert reply_of(rig)[0] == status


@both_platforms
@pytest.mark.parametrize(
    "arguments", ['"http://127.0.0.1/", []', '"http://a b/", []', '"http://dice.example", [7, ""]']
)
def test_a_bad_address_or_option_is_refused(profile, arguments):
    rig = Rig(profile, f'llOwnerSay(llHTTPRequest({arguments}, ""));').run()
    assert (rig.said, rig.faults, rig.world.requests) == ([profile.refused_request], ["error"], [])


def test_opensim_sends_nothing_from_an_object_whose_name_is_not_ascii():
    rig = asking(OPENSIM, entry='llSetObjectName("Zoë");' + POST)
    assert (reply_of(rig)[0], rig.received, rig.faults) == (499, [], ["error"])


@pytest.mark.parametrize(
    ("profile", "gap", "first_refused"),
    [
        (SECOND_LIFE, 0.7, 26),
        (SECOND_LIFE, 0.81, None),
        (OPENSIM, 0, 5),
        (OPENSIM, 0.5, 8),
        (OPENSIM, 0.8, 17),
        (OPENSIM, 1, None),
    ],
)
def test_requests_that_come_too_fast_are_refused(profile, gap, first_refused):
    rig = Rig(profile, repeat(40, f"if ({POST[:-1]}) ; else llOwnerSay((string)(i + 1)); llSleep({gap});")).run(45)
    assert rig.said[:1] == ([str(first_refused)] if first_refused else [])
    assert rig.faults == ["throttled"] * len(rig.said)


def test_a_throttled_object_must_stay_silent_for_40_seconds():
    rig = Rig(SECOND_LIFE, f"{repeat(26, POST)} llSleep(39); {POST} llSleep(41); {POST}").run(90)
    assert (len(rig.received), rig.faults) == (26, ["throttled"] * 2)


@pytest.mark.parametrize(("profile", "objects", "each", "passed"), [(SECOND_LIFE, 41, 25, 1000), (OPENSIM, 8, 1, 6)])
def test_an_owners_objects_share_a_throttle(profile, objects, each, passed):
    rig = Rig(profile)
    for _ in range(objects):
        rig.ann.rez(Item("Die", script(repeat(each, POST))))
    assert len(rig.run().received) == passed


@pytest.mark.parametrize(("profile", "passed"), [(SECOND_LIFE, 6), (OPENSIM, 7)])
def test_five_server_errors_silence_a_script_for_the_minute_in_second_life(profile, passed):
    rig = Rig(profile, f"{repeat(6, POST + 'llSleep(2);')} llSleep(50); {POST}", reply=Response(503)).run(70)
    assert len(rig.received) == passed
