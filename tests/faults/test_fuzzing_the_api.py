"""Schemathesis, from the API's own description, against the real server."""

import subprocess
import sys

from tests.support.servers import NO_RATE_LIMITS, Caller, Server

CONFIG = """
[parameters]
"path.code" = "{code}"

[generation]
database = "none"
"""


def test_no_request_gets_a_5xx_or_an_undescribed_reply(tmp_path):
    with Server(tmp_path, workers=1, **NO_RATE_LIMITS) as server:
        token = server.credentials()[1]
        ann = Caller(server.url, token, "Ann")
        code = ann.make_table(clock=0)
        ann.move(code, "add_bot")
        ann.move(code, "start")
        (tmp_path / "schemathesis.toml").write_text(CONFIG.format(code=code))
        result = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json"),
                *("--header", f"Authorization: Bearer {token}", "--header", f"Player: {ann.id}"),
                *("--checks", "not_a_server_error,status_code_conformance,response_schema_conformance"),
                *("--phases", "fuzzing", "--max-examples", "25", "--seed", "1", "--suppress-health-check", "all"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=300,
        )
    assert result.returncode == 0, result.stdout + result.stderr
    assert "Traceback" not in server.log
    print(result.stdout)
