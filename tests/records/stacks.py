"""Every shipped game with every stack of its variants, and matches played at random."""

import json
from functools import cache
from itertools import combinations
from random import Random

import tabletop_rules as tr


def _stacks():
    found = tr.catalog()
    for game in found.games:
        if game.distribution == "tabletop-rules":
            offers = [v for v in found.variants if v.distribution == game.distribution]
            variants = [variant.name for variant in offers if variant.game == game.name]
            for size in range(len(variants) + 1):
                yield from ["+".join([game.name, *each]) for each in combinations(variants, size)]


STACKS = list(_stacks())
"""Names such as `llama+no-drama+party`."""


@cache
def load(stack, players=3, **options):
    name, *variants = stack.split("+")
    return tr.load(name, players=players, variants=variants, options=options)


def short_game(stack, players=3):
    """A game of a few dozen moves."""
    brief = {"end_score": 22, "cards_to_end": 4}
    return load(stack, players, **{k: v for k, v in brief.items() if k in load(stack).options})


def in_format_2(text):
    """A record without its digests, so that a test can change its moves."""
    fields = {name: value for name, value in json.loads(text).items() if name != "digests"}
    return json.dumps(fields | {"format": 2})


def played(game, seed, moves=None, script=None):
    """A match after this many random moves, or at its end."""
    match, random = tr.Match.start(game, seed, script=script), Random(str(seed))
    while match.move_count != moves and not game.is_over(match.state):
        match = match.play(random.choice(game.legal_actions(match.state)))
    return match
