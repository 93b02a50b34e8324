"""A plugin that gives players no title, label, help or picture."""

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tests.engine.toys import Race


class SackRace(Race):
    name, summary, player_counts = "sack-race", "", (2, 4)

    head_start = tr.setting(0, "")
    slope = tr.setting(0.5, "")
    lanes = tr.setting((1, 2), "")

    def check_setup(self):
        if self.head_start > self.players:
            raise tr.SetupError("head_start is too long")


@tr.variant("big-hands")
class BigHands(LlamaRules):
    hand_size = 9


@tr.variant("pairs", requires=["party"], conflicts=["no-drama"])
class Pairs(LlamaRules):
    """Play `3+` by `play 3+`, until `end_score`, or a llama (`llama`)."""

    def check_setup(self):
        if self.players % 2:
            raise tr.SetupError("pairs need an even number")


@tr.hookimpl
def tabletop_games():
    return [SackRace]


@tr.hookimpl
def tabletop_variants():
    return [BigHands, Pairs]
