"""A game of three tricks that opens with a secret bid. An exact bid is worth ten more points."""

import attrs

import tabletop_rules as tr

TRICKS = 3


@attrs.frozen(repr=False)
class SuitCard(tr.Card):
    suit: str
    rank: int


def bidders(state):
    return [entry.seat for entry in state.agenda if isinstance(entry, Bid)]


def sees_bid(state, seat, owner):
    return seat == owner or not bidders(state)


def any_bids(rules, state, random):
    return [None if seat in bidders(state) else random.randint(0, TRICKS) for seat in rules.seats]


@attrs.frozen
class TrickState(tr.State):
    hands: tr.PerSeat[tr.Hand[SuitCard]] = tr.owner_only()
    stock: tr.Pile[SuitCard] = tr.count_only()
    bids: tr.PerSeat[int | None] = tr.each_seen_by(sees_bid, resample=any_bids)
    trick: tr.Pile[SuitCard] = tr.public()
    won: tr.PerSeat[tr.Pile[SuitCard]] = tr.public()


@attrs.frozen
class Bade(tr.Event):
    seat: tr.Seat
    tricks: int | None = tr.private()


@attrs.frozen
class BidsShown(tr.Event):
    bids: tr.PerSeat[int]


@attrs.frozen
class Played(tr.Event):
    seat: tr.Seat
    card: SuitCard


@attrs.frozen
class Bid(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("bid", tricks) for tricks in range(TRICKS + 1)]

    def apply(self, rules, state, action):
        state = state.evolve(bids=tr.put(state.bids, self.seat, *action.args))
        state = state.emit(Bade, self.seat, *action.args)
        return state if bidders(state) else state.emit(BidsShown, state.bids)


class TrickRules(tr.Rules[TrickState]):
    name = "tricks"
    player_counts = range(2, 5)
    decisions = (Bid,)
    events = (Bade, BidsShown, Played)

    def deck(self):
        return tr.Deck(SuitCard(f"{s}{rank}", s, rank) for s in "abc" for rank in range(1, 6))

    def streams(self):
        return {"shuffles": self.deck()}

    def empty_table(self):
        bids, won = (None,) * self.players, (tr.Pile(),) * self.players
        return TrickState(hands=(), stock=tr.Pile(), bids=bids, trick=tr.Pile(), won=won)

    def set_up(self, state):
        cards, chance = state.chance.shuffle(self.deck())
        hands, stock = cards.deal(self.players, TRICKS)
        return state.evolve(hands=hands, stock=stock, chance=chance).schedule(*map(Bid, self.seats))

    def legal_actions(self, state):
        hand = state.hands[state.turn]
        following = [c for c in hand if state.trick and c.suit == state.trick.cards[-1].suit]
        return [tr.Action("play", card) for card in following or hand]

    @tr.action("play", choices=lambda rules: rules.deck().kinds)
    def play(self, state, card):
        hands = tr.put(state.hands, state.turn, state.hands[state.turn].remove(card))
        return state.evolve(hands=hands, trick=state.trick.add(card)).emit(Played, state.turn, card)

    def explain(self, state, action):
        if action.verb == "play" and action.args[0] in state.hands[state.turn]:
            return tr.Refusal("follow-suit", f"you must follow suit {state.trick.cards[-1].suit}")
        return None

    def end_turn(self, state, verb):
        if len(state.trick) < self.players:
            return super().end_turn(state, verb)
        cards = state.trick.cards
        best = max(cards, key=lambda card: (card.suit == cards[-1].suit, card.rank))
        winner = (state.turn - cards.index(best)) % self.players
        won = tr.put(state.won, winner, state.won[winner].add(state.trick))
        return state.evolve(turn=winner, trick=tr.Pile(), won=won, over=not any(state.hands))

    def scores(self, state):
        taken = [len(pile) // self.players for pile in state.won]
        exact = [state.over and bid == n for bid, n in zip(state.bids, taken, strict=True)]
        return tuple(n + 10 * hit for n, hit in zip(taken, exact, strict=True))


@tr.hookimpl
def tabletop_games():
    return [TrickRules]
