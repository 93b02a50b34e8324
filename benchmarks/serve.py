"""`tabletop serve` under load, on loopback: many tables, each with a move every two seconds.

    python benchmarks/serve.py [--quick] [--tables N] [--seconds N] [--searching N]

It starts a server with a new SQLite database. Each table is L.L.A.M.A. with Party Edition for two
people, each on a WebSocket of their own, who play at random and ask for a rematch at the end. A
move's time runs from when it was due until it is on disk and both have the new picture. The
clients run in this process, so it needs two idle cores. The exit status is 1 after any error, or
if the 99th percentile misses the target.

With `--searching 16 --tables 20`, sixteen more tables have only `ismcts` bots and a person who
watches, and the target is stricter.
"""

import asyncio
import gc
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from random import Random
from typing import Any

from common import flags
from websockets.asyncio.client import ClientConnection, connect

INTERVAL = 2.0
TARGET_MS, TARGET_BESIDE_SEARCHES_MS = 100, 30
ORDER = {"game": "llama", "variants": ["party"], "players": 2, "name": "Ana"}


class Person:
    def __init__(self, socket: ClientConnection) -> None:
        self.socket, self.buttons = socket, ""
        self.screen: dict[str, Any] = {}

    @classmethod
    async def arrive(cls, address: str, token: str) -> "Person":
        person = cls(await connect(f"ws://{address}/table", proxy=None, ping_interval=None))
        await person.socket.send(json.dumps({"token": token}))
        await person.read()
        return person

    async def read(self) -> dict[str, Any]:
        message: dict[str, Any] = {}
        while not message:  # a heartbeat
            message = json.loads(await self.socket.recv())
        if "refusal" in message:
            raise RuntimeError(message["refusal"])
        for self.screen in message.get("screens", ()):
            self.buttons = self.screen["parts"].get("buttons", self.buttons)
        return message

    async def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """The answer, once the new picture has come too. A move has no other answer."""
        await self.socket.send(json.dumps(request))
        first = await self.read()
        return first if request["do"] == "play" else first | await self.read()

    def choice(self, random: Random) -> dict[str, Any]:
        moves = self.screen["moves"]
        move = random.choice([each for each in moves if each["cards"]] or moves)["text"]
        return {"do": "play", "move": move, "at": self.screen["position"]}


def opened(address: str, order: dict[str, Any]) -> Any:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://{address}/tables", json.dumps(order).encode()) as answer:
        return json.load(answer)


async def search(address: str, made: list[object]) -> None:
    """Watch bots play, and note each screen of moves."""
    order = {**ORDER, "players": 4, "seats": ["", *["ismcts"] * 3], "options": {"end_score": "400"}}
    person = await Person.arrive(address, opened(address, order)["token"])
    await person.ask({"do": "leave"})
    while True:
        await person.read()
        if person.screen["problem"]:
            raise RuntimeError(person.screen["problem"])
        made.append(person.screen["position"])


async def seated(address: str) -> list[Person]:
    made = opened(address, ORDER)
    guest = await Person.arrive(address, made["invitation"])
    token = (await guest.ask({"do": "join", "name": "Bo"}))["token"]
    await guest.socket.close()
    return [await Person.arrive(address, each) for each in (made["token"], token)]


async def play(people: list[Person], first: float, moves: int, random: Random) -> list[float]:
    times = []
    for number in range(moves):
        due = first + number * INTERVAL
        await asyncio.sleep(due - time.perf_counter())
        mover, other = sorted(
            people, key=lambda each: not (each.screen["awaited"] or "rematch" in each.buttons)
        )
        await mover.ask(mover.choice(random) if mover.screen["awaited"] else {"do": "rematch"})
        await other.read()
        times.append(1000 * (time.perf_counter() - due))
    return times


async def load(
    address: str, tables: int, seconds: float, searching: int
) -> tuple[list[float], list[object]]:
    everyone = [await seated(address) for _ in range(tables)]
    made: list[object] = []
    searches = [asyncio.create_task(search(address, made)) for _ in range(searching)]
    gc.freeze()
    start, moves, random = time.perf_counter() + 1, int(seconds / INTERVAL), Random(1)
    games = [play(each, start + random.random() * INTERVAL, moves, random) for each in everyone]
    results = await asyncio.wait_for(
        asyncio.gather(*games, return_exceptions=True), 3 * seconds + 60
    )
    results += [task.exception() or EOFError() for task in searches if task.done()]
    if searching:
        print(f"{searching} searching tables made {len(made):,} moves")
    times = [each for result in results if isinstance(result, list) for each in result]
    return times, [result for result in results if not isinstance(result, list)]


def main() -> None:
    parser = flags(__doc__)
    parser.add_argument("--tables", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--searching", type=int, default=0)
    args = parser.parse_args()
    tables, seconds = (10, 4) if args.quick else (args.tables, args.seconds)
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 2 * tables + args.searching + 100), most))
    command = [sys.executable, "-m", "tabletop_rules", "serve", "--port", "0"]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            assert server.stdout
            address = server.stdout.readline().split("/")[2]
            times, errors = asyncio.run(load(address, tables, seconds, args.searching))
        finally:
            server.terminate()
    if errors:
        sys.exit(f"{len(errors)} tables failed, the first with {errors[0]!r}")
    median, slow = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{tables} tables, {len(times):,} moves, no error")
    print(f"median {median:.1f} ms, 99th percentile {slow:.1f} ms, slowest {max(times):.0f} ms")
    print(f"the server: {used.ru_utime + used.ru_stime:.0f} s of processor time, set-up included")
    sys.exit(not args.quick and slow > (TARGET_BESIDE_SEARCHES_MS if args.searching else TARGET_MS))


if __name__ == "__main__":
    main()
