"""A house rule with an option, which replaces a rule of the game."""

from collections.abc import Iterable, Sequence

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

    def layout(self, view: tr.View[LlamaState], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """Show how far the game has come."""
        so_far = tr.Text("{round} of {rounds}", round=view.table.round, rounds=self.rounds)
        for zone in super().layout(view, events):
            yield tr.Zone("round", so_far) if zone.name == "round" else zone


@tr.hookimpl
def tabletop_variants() -> list[type[LlamaRules]]:
    """Offer the variant."""
    return [FixedRounds]
