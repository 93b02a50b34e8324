"""What a game declares of its payoffs, their bounds and their sum, and whether it keeps to that."""

import math
from collections.abc import Sequence
from numbers import Real
from typing import Final

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.variants.changes import Refinement, Replacement

_ROUNDING: Final = 1e-9


def declared_bounds(game: Game) -> tuple[float, float] | None:
    """What the rule ``payoff_bounds`` gives, unless a variant has changed the payoffs alone."""
    for variant in description_of(game).stack.variants:
        changed = {c.rule._name for c in variant.changes if isinstance(c, Refinement | Replacement)}
        if "payoffs" in changed and "payoff_bounds" not in changed:
            return None
    match game.rules.payoff_bounds():
        case None:
            return None
        case [Real() as low, Real() as high] if -math.inf < float(low) <= float(high) < math.inf:
            return float(low), float(high)
        case other:
            raise PluginError(
                f"the rule payoff_bounds of {game} gave {quote(other)}: it must give None, or the "
                "least and the greatest payoff as two finite numbers"
            )


def beyond_bounds(payoffs: Sequence[float], bounds: tuple[float, float] | None) -> str | None:
    """What is wrong, if a payoff lies outside the declared bounds."""
    low, high = bounds or (-math.inf, math.inf)
    if all(low - _slack(payoffs) <= each <= high + _slack(payoffs) for each in payoffs):
        return None
    return (
        f"the payoffs are {payoffs}, but payoff_bounds gives {low:g} to {high:g}: widen the "
        "bounds, in the variant that makes this possible if there is one"
    )


def off_zero(payoffs: Sequence[float]) -> str | None:
    """What is wrong, if payoffs that are declared zero-sum are not."""
    if abs(total := math.fsum(payoffs)) <= _slack(payoffs):
        return None
    return f"the payoffs {payoffs} sum to {total:g}, but zero_sum is declared"


def _slack(payoffs: Sequence[float]) -> float:
    return _ROUNDING * max([1, *map(abs, payoffs)])
