import json
from functools import cache
from pathlib import Path

import pytest

from tests.region import OPENSIM, SECOND_LIFE, Item, World

PROBES = Path(__file__).with_name("probes")
EXPECTED = json.loads((PROBES / "expected.json").read_text(encoding="utf-8"))
IN_OPENSIM = {
    "argument_order": "12354|4|5",
    "key_conditions": "good junk - string",
    "parse_keeps_empty": "|a||b|+|#0",
    "cast_other": "25.000000|0.000000|<1.000000, 2.000000, 3.000000>|1a0.500000|1",
    "float_is_32_bit": "0|16777217",
    "float_format": "0.333333|-2.500000|<1.000000, 2.500000, -3.000000>|<1.000000, 2.500000, -3.000000>",
    "vector_members": "<2.000000, 2.500000, 2.000000>|3.000000|1.000000",
    "escape_url": "a%20b-_.~%C3%A9%E2%82%AC%F0%9F%8E%B2|1",
}


@cache
def run_probes(file, profile):
    world = World(profile)
    owner = world.avatar("Ann Smith")
    prim = owner.rez(Item("Probe", (PROBES / file).read_text(encoding="utf-8")))
    world.run(1)
    return [line.text for line in owner.chat], prim.script.halted


@pytest.mark.parametrize(("profile", "differences"), [(SECOND_LIFE, {}), (OPENSIM, IN_OPENSIM)], ids=["sl", "opensim"])
@pytest.mark.parametrize("name", EXPECTED)
def test_a_probe_gives_its_platforms_result(name, profile, differences):
    probe = EXPECTED[name]
    said, halted = run_probes(probe["file"], profile)
    result = differences.get(name, probe["result"])
    assert [line for line in said if line.startswith(f"{name}=")] == [f"{name}={result}"]
    assert halted == probe.get("then_halts")
