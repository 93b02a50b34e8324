"""An expansion of Dominion, which adds two kinds of card."""

import tabletop_rules as tr
from tabletop_modern.dominion import ActionCard, Dominion, DominionCard, DominionState

WITCH = ActionCard("witch", 5, "+2 cards. The others gain a Curse", cards=2, attacks=True)
CURSE = DominionCard("curse", 0, "-1 point", points=-1)


@tr.variant("witch")
class Witch(Dominion):
    """The Witch draws two cards, and gives each other seat a Curse, which costs a point."""

    def deck(self) -> tr.Deck[DominionCard]:
        """There are ten Witches, and ten Curses for each seat but one."""
        return super().deck().add(*[WITCH] * 10, *[CURSE] * 10 * (self.players - 1))

    def accept(self, state: DominionState, seat: int, *, attack: ActionCard) -> DominionState:
        """A seat that does not block a Witch gains a Curse, while there are any."""
        state = super().accept(state, seat, attack=attack)
        return self.gain(state, seat, CURSE) if attack == WITCH else state


@tr.hookimpl
def tabletop_variants() -> list[type[Dominion]]:
    """Offer the variant."""
    return [Witch]
