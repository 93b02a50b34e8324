"""Introduces the core's classes and constants to the C accelerator, which can import none."""

from tabletop_rules._speed import accelerator, fast_copies
from tabletop_rules.components import cards, chance, dice, grids, piles, script
from tabletop_rules.engine import following, game, masking, moving, offers, referee, trail
from tabletop_rules.rules import actions, agenda, groups, seats, views, visibility

_CLASSES = [
    *(cards.Card, cards.Deck, piles.Pile, piles.Hand, dice.Die, chance.Chance),
    *(actions.Action, agenda.Task, agenda.RuleCall, agenda.Decision, groups.Group, views.View),
    *(
        game.Game,
        referee.Referee,
        offers.Offers,
        masking.Masker,
        grids.Cell,
        trail.Link,
        trail.Trail,
    ),
]

accelerator.connect(
    **{cls.__name__: cls for cls in _CLASSES},
    BLANK=masking.BLANK,
    EMPTY_HAND=piles.Hand(),
    EMPTY_PILE=piles.Pile(),
    Grid=grids.Grid,
    HIDDEN=visibility.HIDDEN,
    Leg=following.Leg,
    MOVER=seats.MOVER,
    ROLLS=script.ROLLS,
    SHUFFLES=script.SHUFFLES,
    blanks=masking.blanks,
    copied_fields=fast_copies.copied_fields,
    counted=chance.counted,
    end_turn=referee.end_turn,
    hand_of=piles.hand_of,
    in_random_order=moving.in_random_order,
    moved=following.Follower.moved,
    settle=referee.Referee.settle,
)
