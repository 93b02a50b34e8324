"""Dominion: decks that belong to seats, and decisions within decisions."""

import attrs

import tabletop_rules as tr


@attrs.frozen(repr=False)
class DominionCard(tr.Card):
    cost: int
    text: str
    coins: int = 0
    points: int = 0


@attrs.frozen(repr=False)
class ActionCard(DominionCard):
    cards: int = 0
    actions: int = 0
    attacks: bool = False


COPPER = DominionCard("copper", 0, "1 coin", coins=1)
SILVER = DominionCard("silver", 3, "2 coins", coins=2)
GOLD = DominionCard("gold", 6, "3 coins", coins=3)
ESTATE = DominionCard("estate", 2, "1 point", points=1)
DUCHY = DominionCard("duchy", 5, "3 points", points=3)
PROVINCE = DominionCard("province", 8, "6 points", points=6)
CELLAR = ActionCard("cellar", 2, "+1 action. Swap any cards for new ones", actions=1)
MOAT = ActionCard("moat", 2, "+2 cards. Show it to block an attack", cards=2)
VILLAGE = ActionCard("village", 3, "+1 card, +2 actions", cards=1, actions=2)
MILITIA = ActionCard("militia", 4, "+2 coins. The others keep 3 cards", coins=2, attacks=True)
REMODEL = ActionCard("remodel", 4, "Trash a card for one up to 2 dearer")
SMITHY = ActionCard("smithy", 4, "+3 cards", cards=3)
THRONE_ROOM = ActionCard("throne-room", 4, "Play another action card twice")
KINGDOM = (CELLAR, MOAT, VILLAGE, MILITIA, REMODEL, SMITHY, THRONE_ROOM)


@attrs.frozen
class DominionState(tr.State):
    supply: tr.Hand[DominionCard] = tr.public()
    trash: tr.Hand[DominionCard] = tr.public()
    in_play: tr.Hand[DominionCard] = tr.public()
    hands: tr.PerSeat[tr.Hand[DominionCard]] = tr.owner_only()
    deck: tr.PerSeat[tr.Pile[DominionCard]] = tr.count_only()
    discards: tr.PerSeat[tr.Pile[DominionCard]] = tr.top_only()
    actions: int = tr.public(1)
    """How many more action cards may be played in this turn."""
    coins: int = tr.public(0)
    """What the cards in play have earned, less what has been spent."""

    def treasures(self) -> list[DominionCard]:
        """Those in the hand of the seat whose turn it is."""
        hand = self.hands[self.turn]
        return [card for card in hand if card.coins and not isinstance(card, ActionCard)]

    def action_cards(self, seat: int) -> list[ActionCard]:
        """The different ones in a seat's hand."""
        return [card for card in self.hands[seat].kinds if isinstance(card, ActionCard)]

    def owned(self, seat: int) -> list[DominionCard]:
        """All of a seat's cards."""
        in_play = self.in_play if seat == self.turn else ()
        return [*self.hands[seat], *self.deck[seat], *self.discards[seat], *in_play]


class Dominion(tr.Rules[DominionState]):
    """Dominion, with seven kinds of action card.

    You begin with seven Coppers and three Estates. On your turn you may play one action card, and
    then buy one card. Then you discard your hand and all that you played, and draw five. When you
    must draw from an empty deck, your discards are shuffled to make a new one.

    The game ends after a turn that leaves the supply with no Provinces, or with three kinds of card
    sold out. Among equal scores, a seat that has had fewer turns wins.
    """

    name = "dominion"
    summary = "Buy cards for your own deck, and end with the most points in it."
    player_counts = (2, 3, 4)

    def deck(self) -> tr.Deck[DominionCard]:
        each = 8 if self.players == 2 else 12
        victory = {ESTATE: each + 3 * self.players, DUCHY: each, PROVINCE: each}
        return tr.Deck({COPPER: 60, SILVER: 40, GOLD: 30, **victory, **dict.fromkeys(KINGDOM, 10)})

    def set_up(self, state: DominionState) -> DominionState:
        state = state.evolve(supply=tr.Hand(self.deck()))
        for seat in self.seats:
            state = self.move_cards(state, [COPPER] * 7 + [ESTATE] * 3, "supply", ("deck", seat))
            state = self.draw(self.shuffle_cards(state, ("deck", seat)), seat, 5)
        return state

    def draw(self, state: DominionState, seat: int, count: int) -> DominionState:
        """A seat draws so many cards, or as many as its deck and its discards have."""
        for _ in range(count):
            if state.discards[seat] and not state.deck[seat]:
                state = self.shuffle_cards(state, ("deck", seat), ("discards", seat))
            if state.deck[seat]:
                state = self.move_cards(state, 1, ("deck", seat), ("hands", seat))
        return state

    def gain(self, state: DominionState, seat: int, card: DominionCard) -> DominionState:
        """A card goes from the supply to a seat's discards, if one is left."""
        if card not in state.supply:
            return state
        state = state.say("Seat {seat} gains {card}.", seat=seat, card=card)
        return self.move_cards(state, card, "supply", ("discards", seat))

    def legal_actions(self, state: DominionState) -> list[tr.Action]:
        coins = state.coins + sum(card.coins for card in state.treasures())
        plays = [
            tr.Action("play", card) for card in state.action_cards(state.turn) if state.actions
        ]
        buys = [tr.Action("buy", card) for card in state.supply.kinds if card.cost <= coins]
        return [*plays, *buys, tr.Action("end")]

    @tr.action("play", ends_turn=False)
    def play(self, state: DominionState, card: ActionCard) -> DominionState:
        """Play an action card from your hand."""
        state = self.move_cards(state, card, ("hands", state.turn), "in_play")
        return self.carry_out(state.evolve(actions=state.actions - 1), card)

    @tr.action("buy", label="Buy {card} for {card.cost}")
    def buy(self, state: DominionState, card: DominionCard) -> DominionState:
        """Lay down your treasures, gain a card that you can afford, and end your turn."""
        state = self.move_cards(state, state.treasures(), ("hands", state.turn), "in_play")
        return self.gain(state, state.turn, card)

    @tr.action("end", label="End the turn")
    def end(self, state: DominionState) -> DominionState:
        """End your turn, and buy nothing."""
        return state.say("Seat {seat} buys nothing.", seat=state.turn)

    def explain(self, state: DominionState, action: tr.Action) -> tr.Refusal | None:
        card = action.args[0] if action.args else None
        if action.verb == "play" and card in state.hands[state.turn]:
            return tr.Refusal("no-actions", "you have no actions left: buy a card, or end the turn")
        if action.verb == "play":
            return tr.Refusal("not-in-hand", "you have no {card}", card=card)
        if action.verb == "buy" and card and card in state.supply:
            return tr.Refusal("too-dear", "{card} costs {n:coin|coins}", card=card, n=card.cost)
        if action.verb == "buy":
            return tr.Refusal("sold-out", "the supply has no {card} left", card=card)
        return None

    @tr.rule
    def carry_out(self, state: DominionState, card: ActionCard) -> DominionState:
        """Do what an action card says."""
        seat = state.turn
        state = self.draw(state.emit(tr.Played, seat, card), seat, card.cards)
        state = state.evolve(actions=state.actions + card.actions, coins=state.coins + card.coins)
        if card.attacks:
            victims = self.others(state, seat)
            return state.schedule(*[Dominion.defend.ask(each, attack=card) for each in victims])
        asks = {CELLAR: Dominion.cellar, REMODEL: Dominion.remodel, THRONE_ROOM: Dominion.throne}
        return state.schedule(asks[card].ask(seat)) if card in asks else state

    @tr.decision("Seat {seat}: block the {attack} with a Moat, or accept it?")
    def defend(self, state: DominionState, seat: int, *, attack: ActionCard) -> list[tr.Action]:
        # Everyone is asked, so that nobody can tell who has no Moat.
        return [tr.Action("accept"), *[tr.Action("block")] * (MOAT in state.hands[seat])]

    @defend.action("block")
    def block(self, state: DominionState, seat: int) -> DominionState:
        """Show a Moat from your hand, and the attack passes you by."""
        return self.show_cards(state, ("hands", seat), only=MOAT)

    @defend.action("accept")
    def accept(self, state: DominionState, seat: int, *, attack: ActionCard) -> DominionState:
        """Let an attack hit you."""
        if attack == MILITIA and len(state.hands[seat]) > 3:
            return state.schedule(Dominion.militia.ask(seat, count=len(state.hands[seat]) - 3))
        return state

    @tr.decision("Seat {seat} must discard {count:card|cards}.")
    def militia(self, state: DominionState, seat: int, *, count: int) -> list[tr.Action]:
        return [tr.Action("discard", tr.SomeOf(state.hands[seat], count))]

    @militia.action("discard")
    def discard(self, state: DominionState, seat: int, *cards: DominionCard) -> DominionState:
        """After a Militia, discard down to three cards. The others see only the top one."""
        state = state.say("Seat {seat} discards {count:card|cards}.", seat=seat, count=len(cards))
        return self.move_cards(state, cards, ("hands", seat), ("discards", seat))

    @tr.decision("Seat {seat}: which cards do you swap, if any?")
    def cellar(self, state: DominionState, seat: int) -> list[tr.Action]:
        hand = state.hands[seat]
        return [tr.Action("swap", tr.SomeOf(hand, range(len(hand) + 1)))]

    @cellar.action("swap")
    def swap(self, state: DominionState, seat: int, *cards: DominionCard) -> DominionState:
        """With a Cellar, discard any number of cards, and then draw as many."""
        return self.draw(self.discard(state, seat, *cards), seat, len(cards))

    @tr.decision("Seat {seat} must trash a card.")
    def remodel(self, state: DominionState, seat: int) -> list[tr.Action]:
        return [tr.Action("trash", card) for card in state.hands[seat].kinds]

    @remodel.action("trash")
    def trash(self, state: DominionState, seat: int, card: DominionCard) -> DominionState:
        """With a Remodel, give up a card of your hand, for one that costs up to 2 more."""
        state = self.move_cards(state, card, ("hands", seat), "trash")
        state = state.say("Seat {seat} trashes {card}.", seat=seat, card=card)
        return state.schedule(Dominion.gain_up_to.ask(seat, most=card.cost + 2))

    @tr.decision("Seat {seat} must gain a card that costs up to {most}.")
    def gain_up_to(self, state: DominionState, seat: int, *, most: int) -> list[tr.Action]:
        return [tr.Action("gain", card) for card in state.supply.kinds if card.cost <= most]

    @gain_up_to.action("gain")
    def choose(self, state: DominionState, seat: int, card: DominionCard) -> DominionState:
        """Take a card from the supply to your discards."""
        return self.gain(state, seat, card)

    @tr.decision("Seat {seat}: which action card do you play twice, if any?")
    def throne(self, state: DominionState, seat: int) -> list[tr.Action]:
        return [
            *[tr.Action("double", card) for card in state.action_cards(seat)],
            tr.Action("skip"),
        ]

    @throne.action("double", label="Play {card} twice")
    def double(self, state: DominionState, seat: int, card: ActionCard) -> DominionState:
        """With a Throne Room, play an action card, and when that is all done, play it again."""
        state = self.move_cards(state, card, ("hands", seat), "in_play")
        return state.schedule(Dominion.carry_out.later(card), Dominion.carry_out.later(card))

    @throne.action("skip")
    def skip(self, state: DominionState, seat: int) -> DominionState:
        """Play no card twice."""
        return state

    def end_turn(self, state: DominionState, verb: str) -> DominionState:
        seat = state.turn
        state = self.move_cards(state, state.hands[seat], ("hands", seat), ("discards", seat))
        state = self.move_cards(state, state.in_play, "in_play", ("discards", seat))
        state = self.draw(state, seat, 5).evolve(actions=1, coins=0)
        if PROVINCE not in state.supply or len(self.deck().kinds) - len(state.supply.kinds) >= 3:
            return state.evolve(over=True)
        return super().end_turn(state, verb)

    def scores(self, state: DominionState) -> tuple[int, ...]:
        return tuple(sum(card.points for card in state.owned(seat)) for seat in self.seats)

    def winners(self, state: DominionState) -> tuple[int, ...]:
        best = super().winners(state)
        return tuple(seat for seat in best if seat > state.turn) or best

    def paint(self, card: DominionCard) -> tr.Styled:
        colour = "blue" if isinstance(card, ActionCard) else "yellow" if card.coins else "green"
        return tr.Styled(f"[{card}]", colour, note=f"Costs {card.cost}. {card.text}.")


@tr.hookimpl
def tabletop_games() -> list[type[Dominion]]:
    """Offer the game."""
    return [Dominion]
