"""Tokens, and the purse that holds a seat's points."""

from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter

import attrs

from tabletop_rules.components.cards import check_word
from tabletop_rules.components.interning import Interned
from tabletop_rules.errors import SetupError, listing, quote


@attrs.frozen
class Token(Interned):
    """A kind of chip, with its worth in points."""

    name: str
    value: int

    def __attrs_post_init__(self) -> None:
        check_word("token", self.name)
        if type(self.value) is not int or self.value < 1:
            raise SetupError(f"a token is worth 1 or more, not {quote(self.value)}")

    def __str__(self) -> str:
        return self.name


def _largest_first(tokens: Iterable[Token]) -> tuple[Token, ...]:
    return tuple(sorted(tokens, key=attrgetter("value", "name"), reverse=True))


def _kinds(tokens: Iterable[Token]) -> tuple[Token, ...]:
    return _largest_first(set(tokens))


@attrs.frozen(repr=False)
class Purse:
    """Tokens that someone holds, from a supply that never runs out.

    >>> purse = Purse([Token("white", 1), Token("black", 10)]).take(17)
    >>> print(purse)
    1 black, 7 white
    >>> purse.remove(purse.tokens[0]).value
    7
    """

    kinds: tuple[Token, ...] = attrs.field(converter=_kinds)
    """The tokens that the supply offers, largest first."""
    tokens: tuple[Token, ...] = attrs.field(default=(), converter=_largest_first)
    """The tokens held, largest first."""
    value: int = attrs.field(init=False, eq=False)
    """Their worth in points."""

    @value.default
    def _worth(self) -> int:
        for token in self.tokens:
            if token not in self.kinds:
                raise SetupError(f"this purse takes {listing(self.kinds)} tokens, not {token}")
        return sum([token.value for token in self.tokens])

    def __len__(self) -> int:
        return len(self.tokens)

    def __str__(self) -> str:
        held = [f"{self.tokens.count(kind)} {kind}" for kind in self.kinds if kind in self.tokens]
        return ", ".join(held) or "no tokens"

    def __repr__(self) -> str:
        return f"Purse({self})"

    def take(self, points: int) -> "Purse":
        """Take points from the supply, and exchange so as to hold the fewest tokens."""
        if points < 0:
            raise SetupError(f"a purse cannot take {points} points: remove a token instead")
        return _fewest(self.kinds, self.value + points)

    def exchange(self) -> "Purse":
        """The same points in the fewest tokens."""
        return _fewest(self.kinds, self.value)

    def add(self, *tokens: Token) -> "Purse":
        """This purse with these very tokens added, and nothing exchanged."""
        return Purse(self.kinds, self.tokens + tokens)

    def remove(self, token: Token) -> "Purse":
        """This purse after returning one token."""
        if token not in self.tokens:
            raise SetupError(f"there is no {token} token in this purse to return")
        at = self.tokens.index(token)
        return Purse(self.kinds, self.tokens[:at] + self.tokens[at + 1 :])


@lru_cache(maxsize=1024)
def _fewest(kinds: tuple[Token, ...], points: int) -> Purse:
    # Largest-first is not always fewest (6 from 4, 3 and 1), so search the last stretch.
    # Past the product of the two largest values, a best answer always has a largest token.
    values = [kind.value for kind in kinds] + [1, 1]
    large = max(0, points // values[0] - values[1]) if kinds else 0
    rest = points - large * values[0]
    best: dict[int, tuple[Token, ...]] = {0: ()}
    for amount in range(1, rest + 1):
        ways = [(*best[amount - k.value], k) for k in kinds if amount - k.value in best]
        if ways:
            best[amount] = min(ways, key=len)
    if rest not in best:
        raise SetupError(
            f"{points} points cannot be made from {listing(kinds, 'and') or 'no'} tokens"
        )
    return Purse(kinds, kinds[:1] * large + best[rest])
