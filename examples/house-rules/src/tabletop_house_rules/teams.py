"""A house rule with sides."""

from collections.abc import Iterable, Sequence

import tabletop_rules as tr
from tabletop_llama import LlamaRules, LlamaState


@tr.variant("teams")
class Teams(LlamaRules):
    """Partners sit opposite and pool their points.

    Your score is your pair's total, both for ending the game and for winning it. You keep your own
    tokens, and give back one of your own for going out. You do not see your partner's cards.
    """

    def check_setup(self) -> None:
        """Everyone needs a partner, and somebody to play against."""
        super().check_setup()
        if self.players not in (4, 6):
            raise tr.SetupError(f"teams needs 4 or 6 players, to sit in pairs, not {self.players}")

    def teams(self, state: LlamaState) -> Sequence[Sequence[int]]:
        """Two pairs at a table of four, and three at a table of six."""
        return [(seat, self._partner(seat)) for seat in range(self.players // 2)]

    def scores(self, state: LlamaState) -> tuple[int, ...]:
        """Both partners have the pair's total. Each keeps its own tokens."""
        own = super().scores(state)
        return tuple(own[seat] + own[self._partner(seat)] for seat in self.seats)

    def layout(self, view: tr.View[LlamaState], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """A seat's score is its pair's total, so its own points are shown too."""
        yield from super().layout(view, events)
        for seat, points in enumerate(super().scores(view.table)):
            yield tr.Zone("own_points", points, seat=seat, label=tr.Text("Own"))

    def _partner(self, seat: int) -> int:
        return (seat + self.players // 2) % self.players


@tr.hookimpl
def tabletop_variants() -> list[type[LlamaRules]]:
    """Offer the variant."""
    return [Teams]
