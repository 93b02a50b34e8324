"""Cheat: lay cards face down, claim that they are of the next rank, and hope nobody calls."""

from collections.abc import Iterator, Sequence

import attrs

import tabletop_rules as tr
from tabletop_rules import PlayingCard

RANKS = ("a", "2", "3", "4", "5", "6", "7", "8", "9", "10", "j", "q", "k")
MAX_LAID = 4
CLAIM = tr.Action("claim")


@attrs.frozen
class CheatState(tr.State):
    """The table of Cheat."""

    hands: tr.PerSeat[tr.Hand[PlayingCard]] = tr.owner_only()
    """What each seat holds."""
    pile: tr.Pile[PlayingCard] = tr.count_only()
    """The cards laid face down, the last on top. Each seat remembers its own."""
    laid: int = tr.public(0)
    """How many of them were laid in this turn."""
    turns: int = tr.public(0)
    """How many turns have been played."""

    @property
    def rank(self) -> str:
        """The rank that is due: aces first, then up to kings, and round again."""
        return RANKS[self.turns % len(RANKS)]


@attrs.frozen
class Laid(tr.Event):
    """A seat put a card on the pile."""

    sentence = ("Seat {seat} lays {card} face down.", "Seat {seat} lays a card face down.")
    seat: tr.Seat
    card: PlayingCard | None = tr.private()


@attrs.frozen
class PickedUp(tr.Event):
    """The seat that was wrong took the pile."""

    sentence = ("Seat {seat} picks up {cards}.", "Seat {seat} picks up {count:card|cards}.")
    seat: tr.Seat
    count: int
    cards: tr.Hand[PlayingCard] | None = tr.private()


class CheatRules(tr.Rules[CheatState]):
    """Cheat, also known as I Doubt It.

    All 52 cards are dealt, so the first players may hold one more than the rest.

    On your turn, lay one to four cards face down, one at a time, and claim that they are of the
    rank that is due. You may lie, but you may not skip your turn. Aces are due first. Each turn has
    the next rank, and aces follow kings.

    Each other player may then call or pass, and the first call counts. The claimed cards are turned
    over. If any is of another rank, you pick up the whole pile. Otherwise the caller does. Either
    way, the player after you is next.

    Your score is the number of cards that you hold. The game ends if your hand is still empty once
    your claim has been passed or called, or else after {max_turns:turn|turns}.
    """

    name = "cheat"
    summary = "Lay cards face down, lie if you must, and call the lies of others."
    player_counts = range(3, 7)
    low_score_wins = True
    decisions = (tr.Window,)
    events = (Laid, PickedUp)

    max_turns = tr.setting(200, "After this many turns, the fewest cards win.", minimum=1)

    def deck(self) -> tr.Deck[PlayingCard]:
        return tr.standard_deck()

    def set_up(self, state: CheatState) -> CheatState:
        """Deal all the cards, one at a time. The first seats may get one more than the rest."""
        state = self.shuffle_cards(state, "pile", self.deck())
        for number in range(len(state.pile)):
            state = self.move_cards(state, 1, "pile", ("hands", number % self.players))
        for seat, hand in enumerate(state.hands):
            state = state.emit(tr.Dealt, seat, len(hand), hand)
        return state

    def legal_actions(self, state: CheatState) -> Sequence[tr.Action]:
        """Lay any card, or claim those that are laid."""
        lays = [tr.Action("lay", card) for card in state.hands[state.turn]]
        return [*lays, CLAIM] if state.laid else lays

    @tr.action("lay")
    def lay(self, state: CheatState, card: PlayingCard) -> CheatState:
        """Put a card face down. The fourth, or the last of your hand, makes the claim as well."""
        seat = state.turn
        state = self.move_cards(state, card, ("hands", seat), "pile")
        state = state.evolve(laid=state.laid + 1).emit(Laid, seat, card)
        may_lay_more = state.laid < MAX_LAID and state.hands[seat]
        return state.keep_turn() if may_lay_more else self.claim(state)

    @tr.action("claim")
    def claim(self, state: CheatState) -> CheatState:
        """Say that the cards laid are of the rank that is due."""
        window = tr.Window(*map(CheatRules.doubt.ask, self.others(state, state.turn)))
        return state.schedule(window).say(
            "Seat {seat} claims {count:card|cards} of rank {rank}.",
            seat=state.turn,
            count=state.laid,
            rank=state.rank.upper(),
        )

    @tr.decision("Seat {seat} may call cheat, or pass.")
    def doubt(self, state: CheatState, seat: int) -> Sequence[tr.Action]:
        """Doubt another player's claim, and have its cards turned over.

        The window that holds this adds `pass`.
        """
        return [tr.Action("call")]

    @doubt.action("call", label="Call cheat")
    def call(self, state: CheatState, seat: int) -> CheatState:
        """Turn the claimed cards over. Whoever was wrong picks up the whole pile."""
        claimed, _ = state.pile.take(state.laid)
        loser = seat if all(card.rank == state.rank for card in claimed) else state.turn
        state = state.say("Seat {seat} calls cheat.", seat=seat)
        state = self.show_cards(state, "pile", only=state.laid)
        state = state.emit(PickedUp, loser, len(state.pile), tr.Hand(state.pile))
        return self.move_cards(state, state.pile, "pile", ("hands", loser))

    def end_turn(self, state: CheatState, verb: str) -> CheatState:
        """A seat whose hand is still empty has won. Otherwise the next seat has the next rank."""
        state = state.evolve(laid=0, turns=state.turns + 1)
        if not all(state.hands) or state.turns >= self.max_turns:
            return state.evolve(over=True)
        return super().end_turn(state, verb)

    def scores(self, state: CheatState) -> tuple[int, ...]:
        """The number of cards held."""
        return tuple(map(len, state.hands))

    def explain(self, state: CheatState, action: tr.Action) -> tr.Refusal | None:
        """Why a card cannot be laid, or why it is too soon to claim."""
        match action:
            case tr.Action("lay", [PlayingCard() as card]):
                return tr.Refusal("not-in-hand", "you do not hold the {card}", card=card)
            case tr.Action("claim", []):
                return tr.Refusal("nothing-laid", "lay at least one card first, of any rank")
        return None

    def layout(self, view: tr.View[CheatState], events: Sequence[tr.Event]) -> Iterator[tr.Zone]:
        """The rank that is due, in place of the count of turns, and who has laid how many."""
        table = view.table
        yield from [z for z in super().layout(view, events) if z.name not in ("turns", "laid")]
        yield tr.Zone("rank_due", table.rank.upper())
        yield tr.Zone("laid", table.laid, label=tr.Text("Laid by seat {seat}", seat=table.turn))


@tr.hookimpl
def tabletop_games() -> list[type[CheatRules]]:
    """Offer the game."""
    return [CheatRules]
