"""What ``tabletop check ouch`` does not reach: a supplied deck, and a broken invariant."""

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import check
from tests.plugins.ouch.staging import row


@pytest.mark.slow
def test_a_supplied_deck_with_copies_and_flowerless_animals_conforms():
    deck = [row("red", 3, 0, "l", "fennec", 4), row("red", 3, 0, "t", "snake", 3)]
    deck += [row("red", 3, 3, "trb", count=2), row("white", 1, 1, "none", count=2)]
    assert check("ouch", players=2, options={"deck": deck, "table_size": 2}, effort=0.04).examined


def test_two_cards_in_one_slot_break_an_invariant():
    game = tr.load("ouch", players=2)
    state = game.start(0)
    crowded = state.evolve(slots=tr.put(state.slots, 1, state.slots[1].add(state.slots[0])))
    assert list(game.rules.broken_invariants(crowded)) == ["slot 2 holds 2 cards"]
