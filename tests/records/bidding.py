"""A stranger's game with nothing to help a front end: no events, no rendering, secret moves."""

import attrs

import tabletop_rules as tr


@attrs.frozen
class Bids(tr.State):
    bids: tr.PerSeat[int] = tr.owner_only(resample=lambda rules, state, random: (11, 11))
    left: int = tr.public()


class Bidding(tr.Rules[Bids]):
    """Seats bid in secret, and the last bids are the scores."""

    name = "bidding"
    player_counts = (2,)
    turns = tr.setting(2, "How many moves the game lasts.", minimum=1)

    def empty_table(self):
        return Bids(bids=(0, 0), left=self.turns)

    def legal_actions(self, state):
        return [tr.Action("bid", 11), tr.Action("bid", 77)]

    @tr.action("bid", choices=lambda rules: (11, 77))
    def bid(self, state, amount):
        bids = tr.put(state.bids, state.turn, amount)
        return state.evolve(bids=bids, left=state.left - 1, over=state.left == 1)

    def scores(self, state):
        return state.bids if state.over else (0, 0)


def bidding(turns=2, variants=(), rules=Bidding):
    options = {"turns": turns}
    return tr.load(rules.name, players=2, variants=variants, options=options, plugins=[rules])
