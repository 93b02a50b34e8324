"""Leduc poker: one card each, one on the board, and two rounds of betting."""

from collections.abc import Iterator, Sequence

import attrs

import tabletop_rules as tr
from tabletop_rules import PlayingCard

ANTE, FIRST_RAISE, SECOND_RAISE, MAX_RAISES = 1, 2, 4, 2
FOLD, CALL, RAISE = tr.Action("fold"), tr.Action("call"), tr.Action("raise")


@attrs.frozen
class LeducState(tr.State):
    """The table of Leduc poker."""

    hands: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only()
    """Each seat's one card."""
    stock: tr.Pile[PlayingCard] = tr.count_only()
    """The cards that were not dealt."""
    board: tr.Pile[PlayingCard] = tr.public()
    """The card that all share, in the second round."""
    stakes: tr.PerSeat[int] = tr.public(each=ANTE)
    """The chips that each seat has put in the pot."""
    folded: tr.PerSeat[bool] = tr.public(each=False)
    """Who is out."""
    acted: tr.PerSeat[bool] = tr.public(each=False)
    """Who has had a turn in this round."""
    raises: int = tr.public(0)
    """How many raises there have been in this round."""

    @property
    def contenders(self) -> list[int]:
        """The seats that have not folded."""
        return [seat for seat, folded in enumerate(self.folded) if not folded]

    def owed(self, seat: int) -> int:
        """What it costs a seat to call."""
        return max(self.stakes) - self.stakes[seat]

    def must_act(self, seat: int) -> bool:
        """Whether this round is still waiting for a seat."""
        return not self.folded[seat] and (not self.acted[seat] or self.owed(seat) > 0)


class LeducRules(tr.Rules[LeducState]):
    """Leduc poker, as OpenSpiel plays it by default.

    The deck is hearts and spades from the king down, in one rank more than there are players.
    Everyone puts one chip in the pot and gets one card.

    There are two rounds of betting, and between them one card is turned up as the board. A round
    allows two raises, and ends when all who are still in have acted and have equal stakes.

    A card that pairs the board beats any other, and otherwise the higher rank wins. The best hands
    still in share the pot, and your score is the chips that you win or lose.
    """

    name = "leduc"
    title = "Leduc Poker"
    summary = "One card each, one on the board, and two rounds of betting."
    player_counts = range(2, 11)
    zero_sum = True

    def deck(self) -> tr.Deck[PlayingCard]:
        """Hearts and spades from the king down, in one rank more than there are seats."""
        suits, values = ("hearts", "spades"), range(13 - self.players, 14)
        return tr.standard_deck().where(lambda card: card.suit in suits and card.value in values)

    def set_up(self, state: LeducState) -> LeducState:
        """Deal each seat a card."""
        state = self.shuffle_cards(state, "stock", self.deck())
        return self.deal_cards(state, 1, "stock", "hands")

    def legal_actions(self, state: LeducState) -> Sequence[tr.Action]:
        """Call, fold if there is a raise to face, or raise if the round has room for it."""
        actions = [FOLD, CALL] if state.owed(state.turn) else [CALL]
        return [*actions, RAISE] if state.raises < MAX_RAISES else actions

    @tr.action("fold")
    def fold(self, state: LeducState) -> LeducState:
        """Give up the pot, and show nothing."""
        seat = state.turn
        return state.with_entry("folded", seat, True).say("Seat {seat} folds.", seat=seat)

    @tr.action("call")
    def call(self, state: LeducState) -> LeducState:
        """Match the highest stake. With nothing to pay, that is a check."""
        seat, owed = state.turn, state.owed(state.turn)
        if not owed:
            return state.say("Seat {seat} checks.", seat=seat)
        state = state.with_entry("stakes", seat, max(state.stakes))
        return state.say("Seat {seat} calls {owed:chip|chips}.", seat=seat, owed=owed)

    @tr.action("raise")
    def raise_stake(self, state: LeducState) -> LeducState:
        """Top the highest stake by two chips, or by four in the second round."""
        seat, chips = state.turn, SECOND_RAISE if state.board else FIRST_RAISE
        state = state.say("Seat {seat} raises by {chips:chip|chips}.", seat=seat, chips=chips)
        state = state.with_entry("stakes", seat, max(state.stakes) + chips)
        return state.evolve(raises=state.raises + 1)

    def end_turn(self, state: LeducState, verb: str) -> LeducState:
        """A round goes on until all who are still in have acted, and have equal stakes."""
        if len(state.contenders) == 1:
            return state.evolve(over=True)
        state = state.with_entry("acted", state.turn, True)
        if (seat := self.next_seat_that(state, state.must_act)) is not None:
            return state.with_turn(seat)
        return self.showdown(state) if state.board else self.deal_board(state)

    def deal_board(self, state: LeducState) -> LeducState:
        """Turn up a card. The first seat that is still in opens the second round."""
        state = self.move_cards(state, 1, "stock", "board")
        state = state.say("The board is {card}.", card=state.board.top)
        return state.evolve(acted=(False,) * self.players, raises=0, turn=state.contenders[0])

    def showdown(self, state: LeducState) -> LeducState:
        """The seats that have not folded show their cards."""
        for seat in state.contenders:
            state = self.show_cards(state, ("hands", seat))
        return state.evolve(over=True)

    def strength(self, state: LeducState, seat: int) -> tuple[bool, int]:
        """A pair with the board beats any other card. Otherwise the higher card is better."""
        (card,) = state.hands[seat]
        return any(card.rank == shared.rank for shared in state.board), card.value

    def payoffs(self, state: LeducState) -> tuple[float, ...]:
        """The chips won or lost. The best hands still in share the pot."""
        best = max(self.strength(state, seat) for seat in state.contenders)
        winners = [seat for seat in state.contenders if self.strength(state, seat) == best]
        share = sum(state.stakes) / len(winners)
        return tuple((share if seat in winners else 0) - state.stakes[seat] for seat in self.seats)

    def payoff_bounds(self) -> tuple[float, float]:
        """A seat loses at most its ante and every raise, and wins that from each other seat."""
        stake = ANTE + MAX_RAISES * (FIRST_RAISE + SECOND_RAISE)
        return -stake, stake * (self.players - 1)

    def scores(self, state: LeducState) -> tuple[int, ...]:
        """Nothing until the end, and then the payoffs, less any half chip from a shared pot."""
        return tuple(map(int, self.payoffs(state))) if state.over else (0,) * self.players

    def explain(self, state: LeducState, action: tr.Action) -> tr.Refusal | None:
        """Why the seat may not fold or raise."""
        if action == FOLD:
            return tr.Refusal("nothing-to-call", "nobody has raised, so call to stay in for free")
        if action == RAISE:
            return tr.Refusal("no-more-raises", "a round has only two raises: call or fold")
        return None

    def layout(self, view: tr.View[LeducState], events: Sequence[tr.Event]) -> Iterator[tr.Zone]:
        """The pot, in place of who has acted."""
        yield from [zone for zone in super().layout(view, events) if zone.name != "acted"]
        yield tr.Zone("pot", sum(view.table.stakes))


@tr.hookimpl
def tabletop_games() -> list[type[LeducRules]]:
    """Offer the game."""
    return [LeducRules]
