import argparse
import asyncio
import tempfile
from pathlib import Path

from tests.benchmark import archive, costs, load, odds

PARTS = {"costs": costs, "load": load, "archive": archive, "odds": odds}

parser = argparse.ArgumentParser(description="Measures the server. It needs Linux and a quiet machine.")
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default all")
parser.add_argument("--huds", type=int, default=3000, help="for load")
parser.add_argument("--boards", type=int, default=200, help="for load")
parser.add_argument("--seconds", type=int, default=300, help="for load")
parser.add_argument("--direct", action="store_true", help="for load: a new connection each time, as with no proxy")
parser.add_argument("--matches", type=int, default=100_000, help="for archive")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}")
for name in options.parts or PARTS:
    print(f"\n{PARTS[name].__doc__}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        asyncio.run(PARTS[name].run(Path(scratch), options))
