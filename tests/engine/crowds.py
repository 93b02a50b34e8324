"""Small games in which several seats move at once, or play for one side."""

import attrs

import tabletop_rules as tr

CARDS = [tr.Card(str(number)) for number in range(1, 13)]


@attrs.frozen
class Crowd(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only(())
    stock: tr.Pile = tr.count_only(tr.Pile())
    table: tr.Pile = tr.public(tr.Pile())
    points: tr.PerSeat[int] = tr.public(())
    trail: tuple[int, ...] = tr.public(())


@attrs.frozen
class Pick(tr.Decision):
    sentence = "Seat {seat}: pick a card."

    @classmethod
    def actions(cls, rules):
        return [tr.Action("pick", card) for card in CARDS]

    def legal_actions(self, rules, state):
        return [tr.Action("pick", card) for card in state.hands[self.seat]]

    def apply(self, rules, state, action):
        (card,) = action.args
        state = rules.move_cards(state, card, ("hands", self.seat), "table")
        return state.emit(tr.Played, self.seat, card).schedule(Crowded.note.later(self.seat))


@attrs.frozen
class Claim(tr.Decision):
    """Only a seat with an even card may claim a point."""

    @classmethod
    def actions(cls, rules):
        return [tr.Action("claim")]

    def legal_actions(self, rules, state):
        return self.actions(rules) if _evens(state, self.seat) else []

    def apply(self, rules, state, action):
        return _scored(state, self.seat)


def _evens(state, seat):
    return [card for card in state.hands[seat] if int(card.name) % 2 == 0]


def _scored(state, seat):
    return state.evolve(points=tr.put(state.points, seat, state.points[seat] + 1))


class Crowded(tr.Rules[Crowd]):
    """A turn has all pick a card, or opens a window. An even card may be thrown in for a point."""

    name, player_counts = "crowd", (2, 3, 4)
    decisions = (Pick, Claim, tr.Together, tr.Window)

    def deck(self):
        return tr.Deck(CARDS)

    def streams(self):
        return {"shuffles": self.deck()}

    def empty_table(self):
        return Crowd(points=(0,) * self.players)

    def set_up(self, state):
        cards, chance = state.chance.shuffle(self.deck())
        hands, stock = cards.deal(self.players, 3)
        return state.evolve(hands=hands, stock=stock, chance=chance)

    @tr.rule
    def note(self, state, seat):
        return state.evolve(trail=(*state.trail[-3:], seat))

    def legal_actions(self, state):
        return [tr.Action("round"), tr.Action("offer")]

    @tr.action("round")
    def round(self, state):
        return state.schedule(tr.Together(*map(Pick, self.seats)))

    @tr.action("offer")
    def offer(self, state):
        return state.schedule(tr.Window(*map(Claim, self.others(state, state.turn))))

    def out_of_turn(self, state, seat):
        return [tr.Action("throw", card) for card in _evens(state, seat)]

    @tr.action("throw", choices=lambda rules: CARDS, out_of_turn=True)
    def throw(self, state, seat, card):
        state = self.move_cards(state, card, ("hands", seat), "table").emit(tr.Played, seat, card)
        return _scored(state, seat).with_turn(seat)

    def end_turn(self, state, verb):
        is_over = not any(state.hands) or max(state.points) >= 4
        return super().end_turn(state, verb).evolve(over=is_over)

    def scores(self, state):
        return state.points


def crowd(*variants, players=3):
    return tr.load(Crowded, players=players, variants=variants)


@attrs.frozen
class Total(tr.State):
    total: int = tr.public(0)
    moves: int = tr.public(0)


class Shared(tr.Rules[Total]):
    """Six moves of `add 0` to `add 3`, on one total."""

    name, player_counts = "shared", (1, 2, 4)

    def empty_table(self):
        return Total()

    def legal_actions(self, state):
        return [tr.Action("add", number) for number in range(4)]

    @tr.action("add", choices=lambda rules: range(4))
    def add(self, state, number):
        return state.evolve(
            total=state.total + number, moves=state.moves + 1, over=state.moves == 5
        )

    def scores(self, state):
        return (state.total,) * self.players


def shared(players, **rules):
    """The game with these rules replaced."""
    changes = [tr.replace(getattr(Shared, name), body) for name, body in rules.items()]
    house = tr.Variant("house", game="shared", changes=changes)
    return tr.load(Shared, players=players, variants=[house])
