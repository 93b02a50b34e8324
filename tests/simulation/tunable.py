"""Rules, bots and measures that read their module. Workers import them from here."""

import os
import random
import time
from functools import cache

import tabletop_rules as tr
from tests.simulation.toys import HIGH, LOW, Grab

BONUS = 0
ODDS = {"high": 0.5}
WEIGHT = 1
UNREAD = 1
LOADED = 0.0

PROCESS, STARTED = os.getpid(), time.time()
SEEN = {}
COUNTS = {"moves": 0}
CALLS = 0
DICE = random.Random()


class Tuned(Grab):
    name = "tuned"
    handicap = 0

    def scores(self, state):
        first, *others = state.points
        return (first + BONUS + self.handicap, *others)


class Loaded(Grab):
    name = "loaded"

    def scores(self, state):
        return (state.points[0] + LOADED, *state.points[1:])


def gambler(game, view, random):
    return HIGH if random.random() < ODDS["high"] else LOW


def loaded(game, view, random):
    return HIGH if LOADED else LOW


def weighted(match):
    return WEIGHT * match.state.points[0]


def loaded_measure(match):
    return LOADED


def timed(game, view, random):
    """It always agrees with itself, as a search for a fixed time may, but not with a worker."""
    return HIGH if time.time() > STARTED and os.environ.get("FAST_MACHINE") else LOW


@cache
def _double(number):
    return 2 * number


def diarist(game, view, random):
    global CALLS
    CALLS += 1
    COUNTS["moves"] += 1
    SEEN[PROCESS, STARTED, _double(view.seat)] = CALLS
    return random.choice(view.legal_actions)


def tiring(game, view, random):
    COUNTS["moves"] += 1
    return HIGH if COUNTS["moves"] < 10**6 else LOW


def unseeded(game, view, own):
    return HIGH if random.random() < 0.1 else LOW


def own_dice(game, view, own):
    return HIGH if DICE.random() < 0.1 else LOW


def fresh_dice(game, view, own):
    return HIGH if random.Random().random() < 0.2 else LOW


def seconds(match):
    return time.time()


def game(rules=Tuned, **options):
    return tr.load(rules, players=2, options={"faces": 3, **options})
