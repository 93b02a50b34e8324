"""Puts a loaded game together."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from tabletop_rules.assembly.action_table import ActionTable
from tabletop_rules.assembly.composition import assemble
from tabletop_rules.assembly.fields import Layout
from tabletop_rules.assembly.recipe import Recipe
from tabletop_rules.assembly.stacking import Stack
from tabletop_rules.engine.card_routes import rotated, routes
from tabletop_rules.engine.game import Game
from tabletop_rules.engine.internals import Internals, Origin
from tabletop_rules.engine.masking import Masker
from tabletop_rules.engine.referee import Referee
from tabletop_rules.engine.sampling import Sampler
from tabletop_rules.rules.groups import Together
from tabletop_rules.rules.settings import FixedDict
from tabletop_rules.words.rulebook import check_placeholders


def build(stack: Stack, recipe: Recipe, options: Mapping[str, Any], origin: Origin) -> Game:
    """Put a game together from checked parts."""
    rules, moves = assemble(stack, recipe.players, options)
    # The fields are read late, since empty_table may count on check_setup. That may move cards.
    read_layout = cache(partial(Layout.of, stack, rules))
    object.__setattr__(rules, "_tabletop_routes", routes(rules, read_layout))
    object.__setattr__(rules, "_tabletop_rotated", partial(rotated, read_layout, recipe.players))
    rules.check_setup()
    table, layout, digest = ActionTable(stack, rules, moves), read_layout(), recipe.digest()
    check_placeholders(stack, rules, table)
    referee = Referee(stack, rules, table, layout, digest)
    sampler = Sampler(table.name, layout, rules, stack.defines("may_lie"))
    has_teams, has_payoffs = stack.defines("teams"), stack.defines("payoffs")
    return Game(
        name=stack.base.name,
        players=recipe.players,
        variants=tuple([variant.name for variant in stack.variants]),
        options=FixedDict(options),
        rules=rules,
        deck=rules.deck(),
        internals=Internals(
            recipe,
            origin,
            stack,
            options,
            table,
            layout,
            referee,
            referee.offers,
            sampler,
            has_teams,
            has_payoffs,
        ),
        digest=digest,
        referee=referee,
        masker=Masker(layout, rules.deck(), Together in table.groups),
        sampler=sampler,
        fixed_sides=None if has_teams else tuple([(seat,) for seat in rules.seats]),
    )
