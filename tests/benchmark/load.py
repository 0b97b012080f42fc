"""HUDs in play at their real pace; and then tables that each have a web board open."""

import asyncio
import gc
import re
import time
from collections import deque
from random import Random

from perildice.store.presence import WRITE_EVERY
from perildice.wire import memo
from tests.benchmark import rig
from tests.benchmark.players import NAMES, send
from tests.benchmark.wire import POOLS, cpu_seconds, exchange, pss_megabytes

POLL_EVERY, MOVE_EVERY, BOARD_EVERY = 3, 15, 2


class Load:
    """A request is timed from when it was due, so that a slow server cannot hide by holding its clients up."""

    def __init__(self, seconds):
        self.ends, self.rng = time.monotonic() + seconds, Random(1)
        self.waits, self.errors = {"HUD": [], "board": []}, []

    async def repeat(self, kind, request, every):
        due = time.monotonic() + self.rng.uniform(0, every)
        while due < self.ends:
            await asyncio.sleep(due - time.monotonic())
            try:
                await request()
            except (AssertionError, OSError, ValueError) as error:
                self.errors.append(repr(error)[:200])
            self.waits[kind].append(time.monotonic() - due)
            due += every


def board_reader(port, code):
    path = f"/t/{code}"

    async def read():
        nonlocal path
        status, body = await exchange(port, "GET", path, {"HX-Request": "true"} if "?" in path else {})
        assert status in (200, 204), status
        if status == 200:
            path = re.search(r'hx-get="(/t/\w+/board[^"]*)"', body.decode())[1].replace("&amp;", "&")

    return read


async def run(folder, options):
    await hold(folder / "huds", options.huds, 0, options.seconds, options.direct)
    await hold(folder / "boards", options.boards * len(NAMES), options.boards, options.seconds // 10, options.direct)


async def hold(folder, hud_count, boards, seconds, direct):
    with rig.product(folder) as server:
        port, pid = server.port, server.process.pid
        if not direct:
            POOLS[port] = deque()
        tables = await rig.hud_tables(server, hud_count // len(NAMES))
        for table in tables:
            table.hear_relays = True
        load, memory, cpu = Load(seconds), [], cpu_seconds(pid)

        async def watch_memory():
            for _ in range(5):
                await asyncio.sleep(seconds / 5)
                memory.append(pss_megabytes(pid))

        huds = [hud for table in tables for hud in table.huds.values()]
        for hud in huds:  # real HUDs are not all put on at once, so their presence is not written all at once
            kept = memo.read_memo(hud.memo)
            kept.seen_at = int(time.time()) - load.rng.randrange(WRITE_EVERY)
            hud.memo = memo.write(kept)
        gc.disable()  # the client's own pauses would be counted as the server's
        await asyncio.gather(
            watch_memory(),
            *(load.repeat("HUD", lambda hud=hud: send(port, hud, "poll"), POLL_EVERY) for hud in huds),
            *(load.repeat("HUD", table.move, MOVE_EVERY / len(NAMES)) for table in tables),
            *(load.repeat("board", board_reader(port, t.host.table), BOARD_EVERY) for t in tables[:boards]),
        )
        gc.enable()
        cores = (cpu_seconds(pid) - cpu) / seconds
    print(f"{len(huds)} HUDs and {boards} open boards for {seconds} s: {len(load.errors)} errors")
    for kind, waits in load.waits.items():
        if waits := sorted(waits):
            shares = ", ".join(f"{p}% in {waits[(len(waits) - 1) * p // 100] * 1000:.0f} ms" for p in (50, 99, 100))
            print(f"{len(waits)} {kind} requests: {shares}")
    print(
        f"The server used {cores:.2f} cores. PSS at each fifth of the run: {', '.join(f'{m:.0f}' for m in memory)} MB"
    )
    print(*load.errors[:3], sep="\n", end="")
