"""A house rule that gives a move of the game more arguments."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules, LlamaState


def runs_in(cards: Iterable[LlamaCard]) -> list[tuple[LlamaCard, ...]]:
    """Each choice of two or more cards of one value, sorted by name: a 3+ comes after a 3."""
    hand, runs = tr.Hand(cards), list[tuple[LlamaCard, ...]]()
    for value in sorted({card.value for card in hand}):
        equal = [card for card in hand if card.value == value]
        for size in range(2, len(equal) + 1):
            runs += dict.fromkeys(combinations(equal, size))
    return runs


@tr.variant("runs")
class Runs(LlamaRules):
    """Several cards of one value may be played at once.

    Each must be one that you could play alone, and you may keep some back.
    """

    def legal_actions(self, state: LlamaState) -> Sequence[tr.Action]:
        """A run is made of cards that could each be played alone."""
        actions = super().legal_actions(state)
        playable = [card for card in state.hands[state.turn] if tr.Action("play", card) in actions]
        return [*actions, *[tr.Action("play", *run) for run in runs_in(playable)]]

    @tr.action(
        "play", choices=lambda rules: runs_in(rules.deck()), any_order=True, label="Play {run:and}"
    )
    def play_run(self, state: LlamaState, *run: LlamaCard) -> LlamaState:
        """Lay one card on the discard pile, or several of one value.

        They are played one by one, so a plus card ends up on top, and earns its extra turn.
        """
        for card in run:
            state = self.play(state, card)
        return state

    def explain(self, state: LlamaState, action: tr.Action) -> tr.Refusal | None:
        """A run is refused for too few copies, or as its first unplayable card would be."""
        match action:
            case tr.Action("play", [LlamaCard(), LlamaCard(), *_] as run):
                for card in run:
                    alone, held = tr.Action("play", card), state.hands[state.turn].count(card)
                    if alone not in self.legal_actions(state):
                        return self.explain(state, alone)
                    if held < (count := run.count(card)):
                        return tr.Refusal(
                            "too-few-cards",
                            "that needs {count} copies of the {card}: you have {held}",
                            count=count,
                            card=card,
                            held=held,
                        )
        return super().explain(state, action)


@tr.hookimpl
def tabletop_variants() -> list[type[LlamaRules]]:
    """Offer the variant."""
    return [Runs]
