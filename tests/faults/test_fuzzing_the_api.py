"""Schemathesis, from the API's own description, against the real server."""

import os
import subprocess
import sys

from tests.support.servers import NO_RATE_LIMITS, Caller, Server

# Things that exist, or nearly every request would end at a 404. What is deleted is something else.
CONFIG = """
generation.database = "none"
parameters = {{ "path.code" = "{table}", "path.character" = "{character}", "path.roll" = "{roll}" }}

[[operations]]
include-method = "DELETE"
parameters = {{ "path.code" = "{spare_group}", "path.character" = "{spare_character}" }}

[[operations]]
include-path-regex = "/groups/"
exclude-method = "DELETE"
parameters = {{ "path.code" = "{group}" }}
"""


def things_to_call_on(ann):
    made = {"table": ann.make_table(clock=0)}
    ann.move(made["table"], "add_bot")
    ann.move(made["table"], "start")
    for prefix in ("", "spare_"):
        made[f"{prefix}character"] = ann.post("/characters", {"kind": "valiant"}).json()["id"]
        made[f"{prefix}group"] = ann.post("/groups", {"kind": "valiant", "name": f"{prefix}Knights"}).json()["code"]
    return made | {"roll": ann.post(f"/groups/{made['group']}/rolls", {"dice": "2d6"}).json()["roll"]}


def test_no_request_gets_a_5xx_or_an_undescribed_reply(tmp_path):
    examples = 10 * int(os.environ.get("FUZZ_TIMES", 1))
    with Server(tmp_path, workers=1, **NO_RATE_LIMITS) as server:
        token = server.credentials()[1]
        ann = Caller(server.url, token, "Ann")
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(**things_to_call_on(ann)))
        command = [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json"),
            *("--header", f"Authorization: Bearer {token}", "--header", f"Player: {ann.id}"),
            # Left to itself it repeats keys, and makes up headers that it cannot send.
            *("--header", "Idempotency-Key: ", "--header", "Player-Name: Ann"),
            *("--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"),
            *("--phases", "fuzzing", "--max-examples", str(examples), "--seed", "1", "--suppress-health-check", "all"),
        ]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=30 * examples)
    print(result.stdout, result.stderr)
    assert result.returncode == 0 and "Traceback" not in server.log
