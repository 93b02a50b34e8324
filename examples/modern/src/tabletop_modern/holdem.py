"""No-limit Texas hold'em: bets of any amount, and side pots."""

from collections import Counter
from itertools import pairwise

import attrs

import tabletop_rules as tr
from tabletop_modern.poker_hands import strength


@attrs.frozen
class HoldemState(tr.State):
    hands: tr.PerSeat[tr.Hand[tr.PlayingCard]] = tr.owner_only()
    stock: tr.Pile[tr.PlayingCard] = tr.count_only()
    board: tr.Hand[tr.PlayingCard] = tr.public()
    pot: int = tr.public(0)
    """All that has been bet, on this street too."""
    chips: tr.PerSeat[int] = tr.public(each=0)
    """What each seat has left."""
    bet: tr.PerSeat[int] = tr.public(each=0)
    """What each seat has bet on this street."""
    least_raise: int = tr.public(0)
    """The size of a full raise: the big blind, or the largest raise of this street."""
    yet_to_act: tr.PerSeat[bool] = tr.public(each=False)
    folded: tr.PerSeat[bool] = tr.public(each=False)

    @property
    def still_in(self) -> list[int]:
        """The seats that have not folded."""
        return [seat for seat, folded in enumerate(self.folded) if not folded]

    def owed(self, seat: int) -> int:
        """How far a seat is short of the highest bet."""
        return max(self.bet) - self.bet[seat]

    def is_open_to(self, seat: int) -> bool:
        """Whether a seat has yet to act, or faces a full raise since it did."""
        return self.yet_to_act[seat] or self.owed(seat) >= self.least_raise

    def can_be_raised(self, seat: int) -> bool:
        """Whether another seat has the chips to go above the highest bet."""
        return any(self.chips[other] > self.owed(other) for other in self.still_in if other != seat)

    def must_act(self, seat: int) -> bool:
        """Whether this street is still waiting for a seat."""
        can_pay = self.chips[seat] > 0 and not self.folded[seat]
        return self.yet_to_act[seat] or (can_pay and self.owed(seat) > 0)


class Holdem(tr.Rules[HoldemState]):
    """No-limit Texas hold'em.

    Everyone gets two cards, and the first two seats post the blinds. There are four streets of
    betting. Between them the board is turned up: three cards, then one, and one more. A street ends
    when all who are still in have acted, and have matched the highest bet or are all in.

    A full raise goes up by at least the big blind, and by as much as any raise on this street. You
    may raise by less only by going all in. Once you have acted, you may raise again only if the bet
    has since gone up by a full raise.

    The best five of your cards and the board's win the pot, unless all the others fold first. You
    can win from each seat only as much as you have put in. Equal hands share, and odd chips go to
    the lowest seat among them.
    """

    name = "holdem"
    title = "Texas Hold'em"
    summary = "One hand of no-limit Texas hold'em."
    player_counts = range(2, 10)
    zero_sum = True
    big_blind = tr.setting(2, "The small blind is half of it.", minimum=2)
    stacks = tr.setting(
        (), "Each seat's chips, as in 200, 50, 80. With none, all have 100 big blinds."
    )

    def check_setup(self) -> None:
        stacks = self.first_chips()
        if len(stacks) != self.players or any(type(each) is not int or each < 1 for each in stacks):
            raise tr.SetupError(f"option stacks: list {self.players} whole numbers, each 1 or more")

    def first_chips(self) -> tuple[int, ...]:
        """What each seat brings to the table."""
        return self.stacks or (100 * self.big_blind,) * self.players

    def deck(self) -> tr.Deck[tr.PlayingCard]:
        return tr.standard_deck()

    def set_up(self, state: HoldemState) -> HoldemState:
        state = self.shuffle_cards(state, "stock", self.deck())
        state = self.deal_cards(state, 2, "stock", "hands")
        state = state.evolve(chips=self.first_chips())
        state = self.pay(self.pay(state, 0, self.big_blind // 2), 1, self.big_blind)
        return self.open_betting(state, after=1)

    def open_betting(self, state: HoldemState, after: int) -> HoldemState:
        """Each seat with chips gets a turn, if there is anyone left for it to bet against."""
        able = [seat for seat in state.still_in if state.chips[seat] and state.can_be_raised(seat)]
        state = state.evolve(yet_to_act=tuple(seat in able for seat in self.seats))
        return self.go_on(state.evolve(turn=after, least_raise=self.big_blind))

    def pay(self, state: HoldemState, seat: int, chips: int) -> HoldemState:
        """A seat adds so many chips to its bet, or all that it has."""
        chips = min(chips, state.chips[seat])
        state = state.with_entry("chips", seat, state.chips[seat] - chips)
        return state.with_entry("bet", seat, state.bet[seat] + chips).evolve(pot=state.pot + chips)

    def legal_actions(self, state: HoldemState) -> list[tr.Action]:
        seat, owed = state.turn, state.owed(state.turn)
        actions = [tr.Action("fold"), tr.Action("call")] if owed else [tr.Action("call")]
        if state.is_open_to(seat) and state.chips[seat] > owed and state.can_be_raised(seat):
            full, all_in = max(state.bet) + state.least_raise, state.bet[seat] + state.chips[seat]
            actions.append(tr.Action("raise", tr.Between(min(full, all_in), all_in)))
        return actions

    @tr.action("fold")
    def fold(self, state: HoldemState) -> HoldemState:
        """Give up the pot, and show nothing."""
        return state.with_entry("folded", state.turn, True).say("Seat {s} folds.", s=state.turn)

    @tr.action("call", label="Check or call")
    def call(self, state: HoldemState) -> HoldemState:
        """Match the highest bet, as far as your chips go. With nothing to pay, that is a check."""
        seat, owed = state.turn, state.owed(state.turn)
        state = state.say("Seat {seat} calls." if owed else "Seat {seat} checks.", seat=seat)
        return self.pay(state, seat, owed)

    @tr.action(
        "raise",
        choices=lambda rules: tr.Unlisted(range(1, max(rules.first_chips()) + 1)),
        label="Raise to {total}",
    )
    def raise_to(self, state: HoldemState, total: int) -> HoldemState:
        """Bring your bet on this street up to a total."""
        seat = state.turn
        state = state.evolve(least_raise=max(state.least_raise, total - max(state.bet)))
        state = state.say("Seat {seat} raises to {total}.", seat=seat, total=total)
        return self.pay(state, seat, total - state.bet[seat])

    def explain(self, state: HoldemState, action: tr.Action) -> tr.Refusal | None:
        if action.verb == "fold":
            return tr.Refusal("nothing-to-call", "there is no bet to face, so call for free")
        if action.verb == "raise" and not state.is_open_to(state.turn):
            return tr.Refusal("not-reopened", "that all-in was no full raise: call or fold")
        return None

    def end_turn(self, state: HoldemState, verb: str) -> HoldemState:
        return self.go_on(state.with_entry("yet_to_act", state.turn, False))

    def go_on(self, state: HoldemState) -> HoldemState:
        """On to the next seat that must act, or the next street, or the showdown."""
        if len(state.still_in) == 1:
            return self.pay_out(state)
        if (seat := self.next_seat_that(state, state.must_act)) is not None:
            return state.with_turn(seat)
        if len(state.board) == 5:
            for seat in state.still_in:
                state = self.show_cards(state, ("hands", seat))
            return self.pay_out(state)
        cards = state.stock.cards[: 1 if state.board else 3]
        state = self.move_cards(state, len(cards), "stock", "board")
        state = state.say("The board gets {cards}.", cards=cards)
        button = 0 if self.players == 2 else self.players - 1
        return self.open_betting(state.evolve(bet=(0,) * self.players), after=button)

    def pay_out(self, state: HoldemState) -> HoldemState:
        """Each different stake among the seats still in closes a pot, for those who match it."""
        stakes = [first - left for first, left in zip(self.first_chips(), state.chips, strict=True)]
        pots, chips = Counter[tuple[int, ...]](), [*state.chips]
        for below, level in pairwise(sorted({0, *[stakes[seat] for seat in state.still_in]})):
            winners = self.best(state, [seat for seat in state.still_in if stakes[seat] >= level])
            pots[winners] += sum(min(stake, level) - min(stake, below) for stake in stakes)
        for winners, pot in pots.items():
            for seat in winners:
                won = pot // len(winners) + (pot % len(winners) if seat == winners[0] else 0)
                chips[seat] += won
                state = state.say("Seat {seat} takes {won:chip|chips}.", seat=seat, won=won)
        return state.evolve(chips=tuple(chips), pot=0, bet=(0,) * self.players, over=True)

    def best(self, state: HoldemState, seats: list[int]) -> tuple[int, ...]:
        """Those of the seats that have the strongest hand."""
        if len(seats) == 1:
            return (seats[0],)
        hands = {seat: strength([*state.hands[seat], *state.board]) for seat in seats}
        return tuple(seat for seat in seats if hands[seat] == max(hands.values()))

    def scores(self, state: HoldemState) -> tuple[int, ...]:
        if not state.over:
            return (0,) * self.players
        return tuple(state.chips[seat] - self.first_chips()[seat] for seat in self.seats)

    def payoffs(self, state: HoldemState) -> tuple[int, ...]:
        return self.scores(state)

    def payoff_bounds(self) -> tuple[int, int]:
        return -max(self.first_chips()), sum(self.first_chips())


@tr.hookimpl
def tabletop_games() -> list[type[Holdem]]:
    """Offer the game."""
    return [Holdem]
