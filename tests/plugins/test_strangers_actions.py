"""A variant may give a shipped verb other arguments, and the shipped rules must still explain."""

import pytest

import tabletop_rules as tr
from tests.records.stacks import STACKS, played, short_game

NO_DECISIONS = ("llama", "llama+party", "ouch+kids")


@pytest.mark.parametrize("stack", STACKS)
def test_a_shipped_verb_with_other_arguments_is_refused_for_the_general_reason(stack):
    plain = short_game(stack)
    card, known = plain.deck.kinds[0], {str(action) for action in plain.actions}
    shapes = [(), ("all",), (99,), (card, card, 2), (card, "twice"), ("twice", card)]
    changes = [
        tr.action(verb, choices=lambda rules, args=args: [args])(lambda rules, state, *args: state)
        for verb in dict.fromkeys(action.verb for action in plain.actions)
        for args in shapes
        if str(tr.Action(verb, *args)) not in known
    ]
    odd = tr.Variant("odd", game=plain.name, changes=changes)
    game = tr.load(plain.name, players=3, variants=[*plain.variants, odd], options=plain.options)
    added = [each for each in game.actions if str(each) not in known]
    matches = [played(game, seed) for seed in range(4)]
    states = [each.at(number).state for each in matches for number in range(each.move_count)]
    assert added
    assert any(state.agenda for state in states) == (stack not in NO_DECISIONS)
    for state in states:
        codes = {game.explain(state, action).code for action in added}
        assert codes <= {"not-allowed", "decision-pending"}
