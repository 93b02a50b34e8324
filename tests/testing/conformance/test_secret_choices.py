"""A choice among cards that everyone knew is still a secret, unless the card lay face up."""

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.testing import ConformanceError, check_moves

ACORN, BELL = tr.Card("acorn"), tr.Card("bell")


@attrs.frozen
class Table(tr.State):
    supply: tr.Pile[tr.Card] = tr.public()
    trick: tr.Pile[tr.Card] = tr.public()
    hands: tr.PerSeat[tr.Hand[tr.Card]] = tr.owner_only()
    kept: tr.PerSeat[tr.Hand[tr.Card]] = tr.owner_only()
    taken: tr.Pile[tr.Card] = tr.count_only()
    last: tr.Card | None = tr.public(None)


class Keep(tr.Rules[Table]):
    """Each seat takes the same cards in the open, and puts two of them aside in secret."""

    name = "keep"
    player_counts = (2,)

    def deck(self):
        return tr.Deck({ACORN: 3, BELL: 6})

    def set_up(self, state):
        state = self.shuffle_cards(state, "supply", self.deck())
        for seat in self.seats:
            state = self.move_cards(state, [ACORN, BELL, BELL, BELL], "supply", ("hands", seat))
        return self.move_cards(state, 1, "supply", "trick")

    def legal_actions(self, state):
        return [tr.Action("keep", card) for card in state.hands[state.turn]]

    @tr.action("keep")
    def keep(self, state, card: tr.Card):
        return self.tell(self.put(state, card), card).evolve(
            over=state.turn == 1 and len(state.hands[1]) == 3
        )

    def put(self, state, card):
        return self.move_cards(state, card, ("hands", state.turn), ("kept", state.turn))

    def tell(self, state, card):
        return state

    def scores(self, state):
        return (1, 0)


class Said(Keep):
    def tell(self, state, card):
        return state.say("It is a {card}.", card=card)


class Hinted(Keep):
    def tell(self, state, card):
        return state.say("It rings.") if card == BELL else state


class InAField(Keep):
    def tell(self, state, card):
        return state.evolve(last=card)


class InTheAgenda(Keep):
    def tell(self, state, card):
        return state.schedule(InTheAgenda.nod.ask(0, card=card))

    @tr.decision("Ready?")
    def nod(self, state, seat, *, card: tr.Card):
        return [tr.Action("nod")]

    @nod.action("nod")
    def go_on(self, state, seat):
        return state


class InTheScores(Keep):
    def scores(self, state):
        return tuple(hand.count(BELL) for hand in state.kept)


class ByHand(Said):
    def put(self, state, card):
        state = state.with_entry("hands", state.turn, state.hands[state.turn].remove(card))
        return state.with_entry("kept", state.turn, state.kept[state.turn].add(card))


class ByNumber(Said):
    def legal_actions(self, state):
        return [tr.Action("pick", at) for at in range(len(state.hands[state.turn]))]

    @tr.action("pick", choices=range(4))
    def pick(self, state, at: int):
        return self.keep(state, state.hands[state.turn].cards[at])


def hide_the_trick(state):
    return state.evolve(trick=tr.Pile(), taken=state.taken.add(state.trick))


class WhileATrickIsHidden(Said):
    def put(self, state, card):
        return hide_the_trick(super().put(state, card))


class FaceUp(Said):
    def put(self, state, card):
        state = self.move_cards(state, card, ("hands", state.turn), "trick")
        return self.move_cards(state, state.trick, "trick", "taken")


class FaceUpThenHiddenByHand(Said):
    def put(self, state, card):
        return hide_the_trick(self.move_cards(state, card, ("hands", state.turn), "trick"))


class Watched(Said):
    def put(self, state, card):
        ends = ("hands", state.turn), ("kept", state.turn)
        return self.move_cards(state, card, *ends, seen_by=[*self.seats, None])


@pytest.mark.parametrize("card", [ACORN, BELL])
@pytest.mark.parametrize(
    ("rules", "where"),
    [
        (Said, "an event"),
        (Hinted, "an event"),
        (ByHand, "an event"),
        (WhileATrickIsHidden, "an event"),
        pytest.param(InAField, "the field last", marks=pytest.mark.slow),
        (InTheAgenda, "the agenda"),
        (InTheScores, "the scores"),
    ],
)
def test_a_secret_choice_that_is_told_fails(rules, where, card):
    with pytest.raises(ConformanceError, match=f"can learn a secret from {where}"):
        check_moves(tr.load(rules, players=2), [f"keep {card}"], seed=0, strict=True)


def test_a_card_that_is_chosen_by_its_number_is_as_secret():
    with pytest.raises(ConformanceError, match="can learn a secret from an event"):
        check_moves(tr.load(ByNumber, players=2), ["pick 0"], seed=0)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [Keep, FaceUp, FaceUpThenHiddenByHand, Watched])
def test_a_choice_that_is_not_told_or_was_seen_passes(rules):
    moves = ["keep acorn", "keep bell", "keep bell", "keep acorn"]
    check_moves(tr.load(rules, players=2), moves, seed=0, strict=True)
