"""Play follows unseen cards only as far as someone will ask."""

import weakref

from tabletop_rules.engine.asking import for_a_glance
from tests.speed.vocabulary import rigged, toy


def test_a_trail_keeps_no_earlier_state_alive():
    game, references = toy(), []
    state = game.start(0)
    for card in state.hands[0]:
        state = game.rules.move_cards(state, card, ("hands", 0), "box")
        references.append(weakref.ref(state._trail.after))
    assert [each() is None for each in references] == [True, True, False]


def test_a_view_for_a_glance_shows_what_any_other_does():
    game = toy()

    def hide(rules, state):
        return rules.move_cards(state, state.hands[0].cards[0], ("hands", 0), "box")

    state, *_ = rigged(game, 0, "stay", hide)
    full, glanced = game.view(state, 0), game.view(for_a_glance(state), 0)
    assert (full.table._trail is None, glanced.table._trail is None) == (False, True)
    assert glanced.to_json() == full.to_json()
