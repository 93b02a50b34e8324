"""Small games whose best moves are known, and which give a search no help."""

import attrs

import tabletop_rules as tr


@attrs.frozen
class Heap(tr.State):
    left: int = tr.public()


class Nim(tr.Rules[Heap]):
    """Take one to three. Who takes the last wins, so leave a multiple of four."""

    name = "nim"
    player_counts = (2,)
    heap = tr.setting(7, "How many there are to take.")
    most = tr.setting(3, "The most that a move takes.")

    def empty_table(self):
        return Heap(left=self.heap)

    def legal_actions(self, state):
        return [tr.Action("take", n) for n in range(1, min(self.most, state.left) + 1)]

    @tr.action("take", choices=lambda rules: range(1, rules.most + 1))
    def take(self, state, count):
        return state.evolve(left=state.left - count, over=count == state.left)

    def scores(self, state):
        return (0, 0)

    def winners(self, state):
        return (state.turn,)


@attrs.frozen
class Cups(tr.State):
    ball: int = tr.nobody(0, resample=lambda rules, state, random: random.randrange(3))
    betting: bool = tr.public(False)
    points: int = tr.public(0)


class Shells(tr.Rules[Cups]):
    """Settle for 5, or bet on one cup in three for 9. Only a cheat expects more from the bet."""

    name = "shells"
    player_counts = (2,)

    def empty_table(self):
        return Cups()

    def legal_actions(self, state):
        if state.betting:
            return [tr.Action("lift", cup) for cup in range(3)]
        return [tr.Action("settle"), tr.Action("bet")]

    @tr.action("settle")
    def settle(self, state):
        return state.evolve(points=5, over=True)

    @tr.action("bet")
    def bet(self, state):
        return state.evolve(betting=True)

    @tr.action("lift", choices=lambda rules: range(3))
    def lift(self, state, cup):
        return state.evolve(points=9 * (cup == state.ball), over=True)

    def end_turn(self, state, verb):
        return state

    def scores(self, state):
        return (state.points, 4)


@attrs.frozen
class Baskets(tr.State):
    fruit: tr.PerSeat[int] = tr.public(each=0)
    picks: int = tr.public(0)


class Orchard(tr.Rules[Baskets]):
    """Pick 0, 3, 6 or 9, two hundred times. One pick hardly changes who wins a random game."""

    name = "orchard"
    player_counts = (2,)

    def legal_actions(self, state):
        return [tr.Action("pick", count) for count in (0, 3, 6, 9)]

    @tr.action("pick", choices=(0, 3, 6, 9))
    def pick(self, state, count):
        state = state.with_entry("fruit", state.turn, state.fruit[state.turn] + count)
        return state.evolve(picks=state.picks + 1, over=state.picks == 199)

    def scores(self, state):
        return state.fruit
