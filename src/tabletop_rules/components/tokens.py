"""Tokens, and the purse that holds a seat's points."""

from collections.abc import Iterable
from itertools import chain, compress, repeat
from operator import attrgetter, mul
from typing import cast

import attrs

from tabletop_rules._speed.accelerator import remembered
from tabletop_rules._speed.exact import simple
from tabletop_rules._speed.interning import Interned
from tabletop_rules.components.cards import check_word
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


@simple
@attrs.frozen(init=False, repr=False)
class Purse:
    """Tokens that someone holds, from a supply of these ``kinds`` that never runs out.

    >>> purse = Purse([Token("white", 1), Token("black", 10)]).take(17)
    >>> print(purse)
    1 black, 7 white
    >>> purse.remove(purse.held[0]).value
    7
    """

    kinds: tuple[Token, ...]
    """The tokens that the supply offers, largest first."""
    counts: tuple[int, ...]
    """How many of each kind it holds."""
    value: int = attrs.field(eq=False)
    """Their worth in points."""

    def __init__(self, kinds: Iterable[Token], tokens: Iterable[Token] = ()) -> None:
        offered = _checked_kinds(kinds)
        _fill(self, offered, _with_more(offered, (0,) * len(offered), tokens))

    def __hash__(self) -> int:
        return self.value

    def __len__(self) -> int:
        return sum(self.counts)

    def __str__(self) -> str:
        return ", ".join([f"{self.count(kind)} {kind}" for kind in self.held]) or "no tokens"

    def __repr__(self) -> str:
        return f"Purse({self})"

    @property
    def held(self) -> tuple[Token, ...]:
        """Each kind of which it holds any, largest first."""
        return tuple(compress(self.kinds, self.counts))

    @property
    def tokens(self) -> tuple[Token, ...]:
        """Every token that it holds, largest first."""
        return tuple(chain.from_iterable(map(repeat, self.kinds, self.counts)))

    def count(self, token: Token) -> int:
        """How many of this token it holds."""
        return self.counts[self.kinds.index(token)] if token in self.kinds else 0

    def take(self, points: int) -> "Purse":
        """Take points from the supply, and exchange so as to hold the fewest tokens."""
        if type(points) is not int or points < 0:
            raise SetupError(f"a purse takes a whole number of points from 0, not {quote(points)}")
        return _fewest(self.kinds, self.value + points)

    def exchange(self) -> "Purse":
        """The same points in the fewest tokens."""
        return _fewest(self.kinds, self.value)

    def add(self, *tokens: Token) -> "Purse":
        """This purse with these very tokens added, and nothing exchanged."""
        return _purse(self.kinds, _with_more(self.kinds, self.counts, tokens))

    def remove(self, token: Token) -> "Purse":
        """This purse after returning one token."""
        if not self.count(token):
            raise SetupError(f"there is no {token} token in this purse to return")
        counts = [*self.counts]
        counts[self.kinds.index(token)] -= 1
        return _purse(self.kinds, tuple(counts))


def _checked_kinds(kinds: Iterable[Token]) -> tuple[Token, ...]:
    given = [*kinds] if isinstance(kinds, Iterable) else [None]
    if not all(isinstance(kind, Token) for kind in given):
        raise SetupError(f"a purse takes a list of the kinds of Token, not {quote(kinds)}")
    offered = sorted(set(given), key=attrgetter("value", "name"), reverse=True)
    if len({str(kind) for kind in offered}) < len(offered):
        raise SetupError(f"each kind of token needs a name of its own: {listing(offered, 'and')}")
    return cast("tuple[Token, ...]", tuple(offered))


def _with_more(
    kinds: tuple[Token, ...], counts: tuple[int, ...], tokens: Iterable[Token]
) -> tuple[int, ...]:
    more = [*counts]
    for token in tokens:
        if token not in kinds:
            raise SetupError(f"this purse takes {listing(kinds)} tokens, not {token}")
        more[kinds.index(token)] += 1
    return tuple(more)


def _fill(purse: Purse, kinds: tuple[Token, ...], counts: tuple[int, ...]) -> Purse:
    object.__setattr__(purse, "kinds", kinds)
    object.__setattr__(purse, "counts", counts)
    object.__setattr__(purse, "value", sum(map(mul, counts, [kind.value for kind in kinds])))
    return purse


@remembered
def _purse(kinds: tuple[Token, ...], counts: tuple[int, ...]) -> Purse:
    return _fill(object.__new__(Purse), kinds, counts)


@remembered
def _fewest(kinds: tuple[Token, ...], points: int) -> Purse:
    """A purse with these points in the fewest tokens."""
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
    counts = tuple([large * (kind is kinds[0]) for kind in kinds])
    return _purse(kinds, _with_more(kinds, counts, best[rest]))
