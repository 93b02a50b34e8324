"""Which copy of which card each gap of a view takes, once the seat's shares are counted in.

A gap that surely holds a card of a pool takes only a copy that is still in that pool. If all of a
pool is accounted for, such a copy in turn lies only there, or in a hand that has drawn from it.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import attrs

from tabletop_rules.components.cards import Card
from tabletop_rules.components.piles import Hand
from tabletop_rules.components.pools import Pool, Share, shares_of
from tabletop_rules.engine.sampling.gaps import Holding


@attrs.define(eq=False)
class _Account:
    """What the shares of one pool add up to."""

    missing: int
    """How many of its cards no share accounts for."""
    most: Counter[Card]
    """The cards that may still be unseen."""
    doubtful: Counter[Card] = attrs.Factory(Counter)
    """Those of them that may have been seen after all, as an equal card."""
    surely: set[int] = attrs.Factory(set)
    """The gaps that hold one of its cards."""
    maybe: set[int] = attrs.Factory(set)

    def add(self, share: Share, holding: Holding, first: int) -> None:
        """Count in a share of a place whose gaps are numbered from ``first``."""
        cards, gaps = holding.place.cards, holding.gaps
        self.missing -= len(share.seen) + len(share.at) + share.drawn
        self.most.subtract(share.seen)
        if not isinstance(holding.place, Hand):
            numbers = {gap.spot.index: number for number, gap in enumerate(gaps, first)}
            self.surely.update([numbers[at] for at in share.at if at in numbers])
            self.most.subtract([cards[at] for at in share.at if at not in numbers])
        elif share.drawn:
            self._add_hand(share, holding, range(first, first + len(gaps)))

    def _add_hand(self, share: Share, holding: Holding, numbers: range) -> None:
        shown = _shown(share, holding)
        self.doubtful.update(share.left)
        if share.sure == len(holding.place):
            self.most.subtract(shown)
        else:
            self.doubtful.update(shown)
        # Where the gaps of a hand differ, nothing says which of them are the drawn cards.
        are_alike = len({gap.allowed for gap in holding.gaps}) == 1
        sure = _sure_of(share, holding) if are_alike else 0
        others = shares_of(holding.place._known)
        earlier = sum([_sure_of(each, holding) for each in others[: others.index(share)]])
        self.surely.update(numbers[earlier : earlier + sure])
        self.maybe.update(numbers if share.drawn > sure else ())


def _shown(share: Share, holding: Holding) -> list[Card]:
    return [card for card in holding.place if card in share.pool.cards]


def _sure_of(share: Share, holding: Holding) -> int:
    """How many of a hand's unseen cards must be from the pool."""
    return max(0, share.sure - len(_shown(share, holding)))


def limits(
    unseen: Sequence[Card], places: Sequence[Holding], *, with_pools: bool
) -> list[tuple[int, ...]]:
    """For each gap, the indices of the unseen cards that it takes."""
    accounts = _accounts(places) if with_pools else []
    bound: dict[int, _Account] = {}
    for account in accounts:
        if not account.missing:
            bound |= dict.fromkeys(_copies(unseen, account.most - account.doubtful, bound), account)
    members = {account: _members(unseen, account, bound, accounts) for account in accounts}

    @cache
    def taken(
        allowed: frozenset[Card], surely: _Account | None, maybe: tuple[_Account, ...]
    ) -> tuple[int, ...]:
        copies = members[surely] if surely else range(len(unseen))
        hosts = (None, surely, *maybe)
        return tuple([at for at in copies if unseen[at] in allowed and bound.get(at) in hosts])

    return [
        taken(
            gap.allowed,
            next((each for each in accounts if number in each.surely), None),
            tuple([each for each in accounts if number in each.maybe]),
        )
        for number, gap in enumerate([gap for holding in places for gap in holding.gaps])
    ]


def _accounts(places: Sequence[Holding]) -> list[_Account]:
    found: dict[Pool, _Account] = {}
    first = 0
    for holding in places:
        for share in shares_of(holding.place._known):
            if (pool := share.pool) not in found:
                found[pool] = _Account(len(pool.cards), Counter(pool.cards))
            found[pool].add(share, holding, first)
        first += len(holding.gaps)
    # A rule that copies a pile, and then empties it, has its share counted twice.
    live = [each for each in found.values() if each.missing >= 0 and (each.surely or each.maybe)]
    return sorted(live, key=lambda each: len(each.surely), reverse=True)


def _copies(unseen: Sequence[Card], wanted: Counter[Card], gone: dict[int, _Account]) -> list[int]:
    """The first copies of these cards that are not gone."""
    left, found = wanted.copy(), []
    for at, card in enumerate(unseen):
        if left[card] > 0 and at not in gone:
            left[card] -= 1
            found.append(at)
    return found


def _members(
    unseen: Sequence[Card], account: _Account, bound: dict[int, _Account], all_: Sequence[_Account]
) -> list[int]:
    """The copies that are or may be in a pool."""
    own = [at for at, host in bound.items() if host is account]
    loose = account.most - Counter([unseen[at] for at in own])
    # Pools may doubt the same copies. Only one is held to its count, so that no split is ruled out.
    if account is not all_[0]:
        loose = Counter(dict.fromkeys(loose, len(unseen)))
    return sorted(own + _copies(unseen, loose, bound))
