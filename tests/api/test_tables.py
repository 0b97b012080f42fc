"""/api/v1's tables, with `requests` against gunicorn."""

import uuid

import pytest
import requests

from tests.support.servers import Caller


@pytest.fixture
def ann(server, token):
    return Caller(server.url, token, "Ann")


@pytest.fixture
def bob(server, token):
    return Caller(server.url, token, "Bob")


@pytest.fixture
def code(ann, bob):
    made = ann.make_table(clock=0)
    bob.move(made, "join")
    return made


def refusal(reply):
    assert set(reply.json()["error"]) == {"code", "message"}
    return reply.status_code


def test_a_new_table_has_its_caller_as_host_and_no_record_yet(ann):
    table = ann.table(ann.make_table(die=12).lower())
    assert table["players"] == [{"id": ann.id, "name": "Ann", "bot": False, "away": False}]
    assert (table["host"], table["over"], table["winners"], table["state"]["die"]) == (ann.id, False, [], 12)
    assert refusal(ann.get(f"/tables/{table['code']}/record")) == 404


def test_start_is_recorded_as_draw_peril_and_take_peril_starts_a_table_too(ann, bob, code):
    ann.move(code, "start")
    (move,) = ann.get(f"/tables/{code}/record").json()["moves"]
    assert (move["move"], move["by"], len(move["dice"])) == ("draw_peril", ann.id, 1) and move["nonce"]
    other = ann.make_table()
    bob.move(other, "join")
    assert bob.move(other, "take_peril")["state"]["peril"] == bob.id


def test_the_version_grows_with_a_change_and_not_with_a_refusal(ann, bob, code):
    version = ann.move(code, "take_peril")["version"]
    assert refusal(bob.post(f"/tables/{code}/moves", {"move": "roll"})) == 409
    assert ann.table(code)["version"] == version < bob.move(code, "pick", numbers=[2])["version"]


def test_a_repeated_key_gets_the_first_reply_but_only_for_that_player(ann, bob, code):
    ann.move(code, "start")
    first, again, other = (who.post(f"/tables/{code}/moves", {"move": "lose_life"}, "k") for who in (ann, ann, bob))
    assert first.content == again.content
    assert other.json()["state"]["lives"] == {ann.id: 2, bob.id: 2}
    made = [ann.post("/tables", {"game": "peril"}, "new") for _ in range(2)]
    assert [reply.status_code for reply in made] == [201, 201] and made[0].content == made[1].content


def test_shared_picks_are_hidden_in_the_table_and_the_record(server, token, ann, bob):
    code, cat = ann.make_table(die=6, lives=1, clock=0), Caller(server.url, token)
    for player in (bob, cat):
        player.move(code, "join")
    ann.move(code, "take_peril")
    assert bob.move(code, "pick", numbers=[4, 5, 6])["state"]["picks"][bob.id] == [4, 5, 6]
    assert cat.table(code)["state"]["picks"][bob.id] == []
    assert "numbers" not in cat.get(f"/tables/{code}/record").text
    assert "numbers" in bob.get(f"/tables/{code}/record").text


@pytest.mark.parametrize(
    ("header", "name"),
    [("Zoë 🎲".encode(), "Zoë 🎲"), ("Zo%C3%AB%0A", "Zoë"), ("Zoë".encode("latin-1"), "Zoë"), ("100%", "100%")],
)
def test_player_name_renames_in_any_encoding(ann, code, header, name):
    ann.session.headers["Player-Name"] = header
    assert ann.table(code)["players"][0]["name"] == name


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"", 400),
        (b"[]", 400),
        (b"{", 400),
        (b"\xff\xfe\xfd", 400),
        (b"[" * 5000, 400),
        (b'{"move": "fly"}', 400),
        (b'{"move": "roll", "dice": [1]}', 400),
        (b'{"move": "pick", "numbers": ["x"]}', 400),
        (b'{"move": "set_die", "sides": 7}', 400),
        (b'{"move": "join"}', 409),
        (b'{"move": "' + b"x" * 20_000 + b'"}', 413),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_move_gets_a_clear_error(ann, code, body, status):
    assert refusal(ann.session.post(f"{ann.url}/tables/{code}/moves", data=body)) == status


@pytest.mark.parametrize("options", [{"clock": 2}, {"lives": 4}, {"die": 8}, {"colour": "red"}, {"suspense": -1}])
def test_a_bad_house_rule_is_named(ann, options):
    reply = ann.post("/tables", {"game": "peril", "options": options})
    assert refusal(reply) == 400 and next(iter(options)) in reply.text


def test_callers_and_paths_that_are_unknown(server, token, ann, code):
    assert refusal(Caller(server.url, "wrong").get(f"/tables/{code}")) == 401
    assert refusal(Caller(server.url, token, player="me").get(f"/tables/{code}")) == 400
    assert refusal(ann.get("/tables/AAAAA")) == refusal(ann.get("/nothing")) == 404
    assert refusal(ann.get("/tables")) == 405
    shouting = Caller(server.url, token, player=ann.id.upper())
    assert shouting.move(code, " START ")["status"] == "playing"


def test_a_revoked_token_is_unknown(server, code):
    name = str(uuid.uuid4())
    caller = Caller(server.url, server.token(name))
    assert caller.get(f"/tables/{code}").status_code == 200
    assert server.run("token", name, "--revoke").returncode == 0
    assert caller.get(f"/tables/{code}").status_code == 401


def test_the_description_needs_no_token_and_lists_the_routes(server):
    paths = requests.get(f"{server.url}/api/v1/openapi.json").json()["paths"]
    assert {"/api/v1/tables", "/api/v1/tables/{code}/moves", "/api/v1/tables/{code}/record"} < set(paths)


def test_a_429_is_not_remembered(club):
    headers = {"Authorization": f"Bearer {club.make_token()}", "Player": str(uuid.uuid4())}
    client = club.app.test_client()

    def make(key):
        return client.post("/api/v1/tables", json={"game": "peril"}, headers={**headers, "Idempotency-Key": str(key)})

    assert [make(key).status_code for key in range(61)] == [201] * 60 + [429]
    assert "60 new tables" in make(60).text
    club.settle(2)
    assert make(60).status_code == 201
