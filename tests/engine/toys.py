"""Two small games for testing the engine: one with no secrets, and one with every kind."""

import attrs

import tabletop_rules as tr


@attrs.frozen
class Added(tr.Event):
    seat: tr.Seat
    points: int


@attrs.frozen
class RaceState(tr.State):
    points: tr.PerSeat[int] = tr.public()
    trail: tuple[str, ...] = tr.public(())


class Race(tr.Rules[RaceState]):
    """Add 1 or 2, or pass. The first seat to reach the goal ends the game."""

    name = "race"
    summary = "First to the goal."
    player_counts = range(1, 5)
    events = (Added,)

    goal = tr.setting(5, "The points that end the game.", minimum=1, maximum=99)

    def empty_table(self):
        return RaceState(points=(0,) * self.players)

    @tr.rule
    def worth(self, number):
        """What adding a number scores."""
        return number

    @tr.rule
    def note(self, state, word):
        """Leave a word on the trail, so that a test can see what ran and in which order."""
        return state.evolve(trail=(*state.trail, word))

    def legal_actions(self, state):
        return [tr.Action("add", 1), tr.Action("add", 2), tr.Action("pass")]

    @tr.action("add", choices=lambda rules: [1, 2, 3])
    def add(self, state, number):
        total = state.points[state.turn] + self.worth(number)
        state = state.evolve(
            points=tr.put(state.points, state.turn, total), over=total >= self.goal
        )
        return state.emit(Added, state.turn, self.worth(number))

    @tr.action("pass")
    def skip(self, state):
        return state

    def scores(self, state):
        return state.points

    def closed(self):
        """A helper, which a variant's own rule of this name must not disturb."""

    def _closed(self):
        """Private, so not open to variants."""


@attrs.frozen
class Vote(tr.Decision):
    """A decision that only leaves its answer on the trail."""

    @classmethod
    def actions(cls, rules):
        return [tr.Action("yes"), tr.Action("no")]

    def apply(self, rules, state, action):
        return rules.note(state, f"{self.seat}:{action}")


def variant(*changes, name="house", game="race", **more):
    return tr.Variant(name, game=game, changes=changes, **more)


def race(*variants, players=3, **more):
    return tr.load("race", players=players, variants=variants, plugins=[Race], **more)


def after(rule, then):
    """A refinement that passes the result of a rule, a state, through ``then``."""
    return tr.refine(rule)(lambda rules, previous, *args: then(previous(*args)))


def scheduling(rule, *entries):
    """A refinement that schedules these entries once the rule has run."""
    return after(rule, lambda state: state.schedule(*entries))


def play(game, state, *moves):
    for move in moves:
        state = game.apply(state, move)
    return state


def texts(items):
    return [str(item) for item in items]


CARDS = [tr.Card(f"card{n}", back=("red", "blue", "green")[n % 3]) for n in range(24)]


def fresh_bids(rules, state, random):
    return tuple(random.randrange(1000, 2000) for _ in rules.seats)


def fresh_code(rules, state, random):
    return random.randrange(1000, 2000)


@attrs.frozen
class SecretsState(tr.State):
    spy: tr.Seat = tr.public(1)
    face_up: tr.Pile = tr.public(tr.Pile())
    hands: tr.PerSeat[tr.Hand] = tr.owner_only(())
    racks: tr.PerSeat[tr.Pile] = tr.each_seen_by(
        lambda state, seat, owner: seat not in (owner, None), ()
    )
    dossier: tr.Pile = tr.seen_by(lambda state, seat: seat == state.spy, tr.Pile())
    row: tr.Pile = tr.backs_only(tr.Pile())
    stock: tr.Pile = tr.top_back_only(tr.Pile())
    bag: tr.Pile = tr.count_only(tr.Pile())
    box: tr.Pile = tr.nobody(tr.Pile())
    bids: tr.PerSeat[int] = tr.owner_only((7001, 7002, 7003), resample=fresh_bids)
    code: int = tr.nobody(7004, resample=fresh_code)


class Secrets(tr.Rules[SecretsState]):
    """Two cards for each hand and rack, one face up, two each for four piles, three in the box."""

    name = "secrets"
    player_counts = (3,)

    def deck(self):
        return tr.Deck(CARDS)

    def empty_table(self):
        return SecretsState()

    def set_up(self, state):
        rest, chance = state.chance.shuffle(self.deck())
        hands, rest = rest.deal(3, 2)
        piles = []
        for size in (2, 2, 2, 1, 2, 2, 2, 2):
            pile, rest = rest.take(size)
            piles.append(pile)
        named = dict(zip(["face_up", "dossier", "row", "stock", "bag"], piles[3:], strict=True))
        return state.evolve(hands=hands, racks=tuple(piles[:3]), box=rest, chance=chance, **named)

    def legal_actions(self, state):
        return [tr.Action("wait")]

    @tr.action("wait")
    def wait(self, state):
        return state

    def scores(self, state):
        return (0, 0, 0)


def secrets(*variants):
    return tr.load("secrets", players=3, variants=variants, plugins=[Secrets])
