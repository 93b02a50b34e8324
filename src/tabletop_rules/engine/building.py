"""Puts a loaded game together."""

from collections.abc import Mapping
from functools import cache, partial
from typing import Any

from tabletop_rules.description.action_table import ActionTable
from tabletop_rules.description.event_checks import check_announcements
from tabletop_rules.description.fields import Fields
from tabletop_rules.description.recipe import Recipe
from tabletop_rules.description.whole import Description, Origin
from tabletop_rules.display.rulebook import check_placeholders
from tabletop_rules.engine.card_routes import rotated, routes
from tabletop_rules.engine.game import Game
from tabletop_rules.engine.masking import Masker
from tabletop_rules.engine.referee import Referee
from tabletop_rules.engine.sampling import Sampler
from tabletop_rules.rules.groups import Together
from tabletop_rules.rules.settings import FixedDict
from tabletop_rules.variants.composition import assemble
from tabletop_rules.variants.stacking import Stack


def build(stack: Stack, recipe: Recipe, options: Mapping[str, Any], origin: Origin) -> Game:
    """Put a game together from checked parts."""
    rules, marked = assemble(stack, recipe.players, options)
    check_announcements(stack)
    # The fields are read late, since empty_table may count on check_setup. That may move cards.
    read_fields = cache(partial(Fields.of, stack, rules))
    object.__setattr__(rules, "_tabletop_routes", routes(rules, read_fields))
    object.__setattr__(rules, "_tabletop_rotated", partial(rotated, read_fields, recipe.players))
    rules.check_setup()
    moves, fields, digest = ActionTable(stack, rules, marked), read_fields(), recipe.digest()
    check_placeholders(stack, rules, moves)
    described = Description(recipe, origin, stack, options, moves, fields)
    return Game(
        name=stack.base.name,
        players=recipe.players,
        variants=tuple([variant.name for variant in stack.variants]),
        options=FixedDict(options),
        rules=rules,
        deck=rules.deck(),
        description=described,
        digest=digest,
        referee=Referee(described, rules, digest),
        masker=Masker(fields, rules.deck(), Together in moves.groups),
        sampler=Sampler(moves.name, fields, rules, stack.defines("may_lie")),
        fixed_sides=None if described.has_teams else tuple([(seat,) for seat in rules.seats]),
    )
