"""What the benchmarks share: their flags, their games and their clock."""

import argparse
import importlib
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType

import tabletop_rules as tr

SEATS = 4
EXAMPLES = {
    "crazy-eights": "tabletop_crazy_eights",
    **{
        name: f"tabletop_classics.{name}" for name in ("cheat", "hearts", "hanabi", "kuhn", "leduc")
    },
    **{name: f"tabletop_modern.{name}" for name in ("azul", "dominion")},
}
sys.path += map(str, Path(__file__).parents[1].glob("examples/*/src"))


def flags(doc: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=doc.partition("\n")[0])
    parser.add_argument("--quick", action="store_true", help="only see that it works")
    return parser


def example(name: str) -> ModuleType:
    return importlib.import_module(EXAMPLES[name])


@cache
def load(title: str, players: int = SEATS) -> tr.Game:
    """A shipped game or an example, with its variants, as in `llama + party`."""
    name, *variants = title.split(" + ")
    plugins = [example(name)] if name in EXAMPLES else []
    return tr.load(name, players=players, variants=variants, plugins=plugins)


def seconds(work: Callable[[], object], times: int) -> float:
    """The mean CPU time of a call."""
    start = time.process_time()
    for _ in range(times):
        work()
    return (time.process_time() - start) / times
