from collections import Counter
from random import Random

import tabletop_rules as tr
from tests.bots.puzzles import Nim


def test_each_legal_move_is_as_likely():
    game, random = tr.load("nim", players=2, plugins=[Nim]), Random(1)
    bot, view = tr.load_bot("random", game), game.view(game.start(), 0)
    counts = Counter(bot(game, view, random) for _ in range(3000))
    assert set(counts) == set(view.legal_actions)
    assert all(900 < count < 1100 for count in counts.values())
