"""A house rule with an option, which replaces a rule of the game."""

from collections.abc import Iterable

import tabletop_rules as tr
from tabletop_llama import LlamaRules, LlamaState


@tr.variant("fixed-rounds")
class FixedRounds(LlamaRules):
    """The game ends after a set number of rounds, whatever the scores.

    You play {rounds:round|rounds}, and then the fewest points win.
    """

    rounds = tr.setting(4, "How many rounds are played. `end_score` is ignored.", minimum=1)

    def game_is_over(self, state: LlamaState) -> bool:
        """There is no call to ``super()``, so this takes the place of ``end_score``."""
        return state.round >= self.rounds

    def render(self, view: tr.View[LlamaState]) -> Iterable[tr.Line]:
        """Show how far the game has come."""
        yield from super().render(view)
        yield "  " + tr.Text(
            "Round {round} of {rounds}", round=view.table.round, rounds=self.rounds
        )


@tr.hookimpl
def tabletop_variants() -> list[type[LlamaRules]]:
    """Offer the variant."""
    return [FixedRounds]
