"""Every shipped game and stack, both example plugins, and some unusual games."""

import importlib
import importlib.util
import random
import sys
from functools import cache
from itertools import combinations
from pathlib import Path

import tabletop_rules as tr

EXAMPLES = Path(__file__).parents[2] / "examples"
LLAMA_VARIANTS = ("party", "no-drama", "laughing-llama")

SHIPPED = [
    *["+".join(["llama", *some]) for n in range(4) for some in combinations(LLAMA_VARIANTS, n)],
    "llama-dice",
    "ouch",
    "ouch+kids",
    "crazy-eights",
]
HARD_CASES = ["llama+peek+pass-left+zeros", "tricks"]


def _example(name):
    """The plugin under examples/, whether it is installed or not."""
    (package,) = [path.parent for path in (EXAMPLES / name).glob("src/*/__init__.py")]
    if importlib.util.find_spec(package.name) is None:
        sys.path.append(str(package.parent))
    return importlib.import_module(package.name)


@cache
def load(stack, players=3):
    names = stack.split("+")
    plugins = [_example(name) for name in names if (EXAMPLES / name).is_dir()]
    if stack in HARD_CASES:
        modules = [name.replace("-", "_") for name in names if name != "llama"]
        plugins += [importlib.import_module(f"tests.hard_cases.{name}") for name in modules]
    return tr.load(names[0], players=players, variants=names[1:], plugins=plugins)


def eager(actions, rng):
    """A random move that is seldom `quit`, so that rounds go deep."""
    return rng.choices(actions, [0.05 if str(each) == "quit" else 1 for each in actions])[0]


def states(game, seed):
    """Each state of one game, the last included."""
    state, rng = game.start(seed), random.Random(seed)
    yield state
    while not game.is_over(state):
        state = game.apply(state, eager(game.legal_actions(state), rng))
        yield state
