"""The chance of a prick, held against every deal and every roll played out."""

from collections import Counter
from fractions import Fraction
from itertools import permutations

import attrs
import pytest

import tabletop_rules as tr
from tabletop_ouch import EDGES, OuchCard, OuchRules, prick_odds
from tests.plugins.ouch.staging import Story, random_states, row, stacked

MIXED = [
    row("blue", 3, 3, "trb"),
    row("blue", 3, 1, "l", "fennec", 2),
    row("blue", 3, 2, "tl"),
    row("red", 1, 1, "t"),
    row("red", 1, 2, "tr"),
]
ONE_BACK = [row("blue", 3, 3, "trb", count=3), row("blue", 3, 0, "l", "snake", 2)]
FACE_DOWN = tr.Variant("face-down", game="ouch", changes=[tr.redeclare("slots", tr.count_only())])


def brute_force(game, state):
    """Flip every slot by every edge, in each deal that gives this view and after each roll."""
    view, size = game.view(state, 0), len(state.slots)
    unseen = [card for cards in (*state.slots, state.draw_pile) for card in cards]
    rolls = [tr.Chance(0, script=tr.Script(rolls=[[turns]])) for turns in range(4)]
    pricks, worlds = Counter(), 0
    for cards in set(permutations(unseen)):
        slots = tuple(tr.Pile([card]) for card in cards[:size])
        dealt = state.evolve(slots=slots, draw_pile=tr.Pile(cards[size:]))
        for chance in rolls if game.view(dealt, 0) == view else ():
            worlds += 1
            world = dealt.evolve(chance=chance)
            for flip in game.actions[: 4 * size]:
                pricks[flip.args] += game.step(world, flip).events(0)[1].kind == "pricked"
    return {s: {e: Fraction(pricks[s, e], worlds) for e in EDGES} for s in range(1, size + 1)}


@pytest.mark.parametrize("turn_cards", [True, False])
@pytest.mark.parametrize(("deck", "variants"), [(MIXED, []), (ONE_BACK, []), (MIXED, [FACE_DOWN])])
def test_the_odds_are_those_of_brute_force(deck, variants, turn_cards):
    options = {"deck": deck, "table_size": 2, "turn_cards": turn_cards}
    game = tr.load("ouch", players=2, variants=variants, options=options)
    states = [s for s in random_states(game, 1) if not s.over and not s.agenda]
    assert len(states) >= 3
    for state in states[bool(variants) :]:
        assert prick_odds(game, game.view(state, 0)) == brute_force(game, state)


def test_the_odds_of_the_default_deck_before_any_card_is_seen():
    game = tr.load("ouch", players=2)
    odds = prick_odds(game, game.view(stacked(game, ["red-1-t", "red-2-tb", "red-3-trb"]), None))
    for slot, chance in {1: "1/4", 2: "1/2", 3: "11/20"}.items():
        assert odds[slot] == dict.fromkeys(EDGES, Fraction(chance))


def test_an_empty_slot_has_no_odds_and_a_decision_no_hints():
    story = Story("+blue-1-t", "-white-1-t", "-red-1-t")
    view = story.game.view(story.state, 0)
    assert (prick_odds(story.game, view), story.game.hints(view)) == ({}, ())


def test_a_card_that_a_seat_was_shown_counts_for_that_seat_alone():
    game = tr.load("ouch", players=2)
    state = stacked(game, ["blue-1-l-snake", "blue-3-trb"])
    state = state.evolve(slots=tr.put(state.slots, 0, state.slots[0].shown_to(0)))
    knowing, other = (prick_odds(game, game.view(state, seat)) for seat in (0, 1))
    assert (knowing[1]["top"], knowing[2]["top"]) == (Fraction(1, 4), Fraction(5, 8))
    assert other[1]["top"] == other[2]["top"] == Fraction(11, 20)
    assert "1 is [blue * snake]. Its thorns as printed: left." in game.render(game.view(state, 0))


@attrs.frozen
class Zoo(tr.Piece):
    cards: tr.Pile[OuchCard] = tr.public(tr.Pile())


@tr.replace(OuchRules.set_up)
def cage_the_animals(rules, state):
    deck, zoo = rules.deck(), Zoo(cards=tr.Pile(rules.deck().where(lambda card: card.animal)))
    state = state.evolve(draw_pile=tr.Pile(deck.remove(*zoo.cards).cards[6:] + deck.cards[:6]))
    return rules.refill(state.with_piece(zoo))


def test_face_up_cards_in_a_variants_piece_count_as_seen():
    zoo = tr.Variant("zoo", game="ouch", changes=[cage_the_animals], piece=Zoo)
    game = tr.load("ouch", players=2, variants=[zoo])
    view = game.view(game.start(0), 0)
    assert view.table.slots[0].top.back == "red-3"
    assert prick_odds(game, view)[1]["top"] == Fraction(3, 4)


@pytest.mark.parametrize(
    ("turn_cards", "hint"),
    [
        (True, "Chance of a prick from cactus 1: 55% (11/20) at any edge"),
        (False, "Chance of a prick from cactus 1: top 60%, right 40%, bottom 40%, left 80%"),
    ],
)
def test_hints_give_the_odds_in_words(turn_cards, hint):
    game = tr.load("ouch", players=2, options={"turn_cards": turn_cards})
    hints = game.hints(game.view(stacked(game, ["red-3-trb"]), 0))
    assert (hints[0], len(hints)) == (hint, 6)


def test_the_odds_refuse_a_state_and_another_games_view():
    game, kids = tr.load("ouch", players=2), tr.load("ouch", players=2, variants=["kids"])
    for wrong in (game.start(0), kids.view(kids.start(0), 0)):
        with pytest.raises(tr.SetupError, match="view"):
            prick_odds(game, wrong)
