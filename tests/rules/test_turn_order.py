"""Who is next, when a turn goes on, and what comes off the agenda."""

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.testing import scripted
from tests.engine.toys import Race, Vote, after, play, race, scheduling, variant
from tests.hard_cases import reverse


def test_the_others_come_in_order_from_the_next_seat():
    game = race(players=4)
    assert game.rules.others(game.start(), 2) == (3, 0, 1)
    assert race(players=1).rules.others(game.start(), 0) == ()


@pytest.mark.parametrize(("passing", "found"), [({0, 1, 3}, 3), ({0, 1}, 0), ({1}, 1), ((), None)])
def test_the_next_seat_that_passes_a_test_is_the_mover_last(passing, found):
    game = race(players=4)
    assert game.rules.next_seat_that(game.start().with_turn(1), passing.__contains__) == found


def test_both_follow_a_variant_that_reverses_the_order_of_play():
    game = tr.load("llama", players=4, variants=["reverse"], plugins=[reverse])
    state = game.start().with_piece(reverse.Direction(backwards=True))
    assert game.rules.others(state, 1) == (0, 3, 2)
    assert game.rules.next_seat_that(state, lambda seat: seat != 3) == 2


@tr.variant("again")
class Again(Race):
    def add(self, state, number):
        state = super().add(state, number).schedule(Race.note.later("added"))
        return state.keep_turn() if number == 2 else state

    def end_turn(self, state, verb):
        return super().end_turn(self.note(state, "ended"), verb)


def test_an_action_may_keep_the_turn():
    game = race(Again, options={"goal": 50})
    kept = game.apply(game.start(), "add 2")
    assert (kept.turn, kept.agenda, kept.trail) == (0, (), ("added",))
    ended = game.apply(kept, "add 1")
    assert (ended.turn, ended.trail) == (1, ("added", "added", "ended"))


def test_a_decision_may_keep_the_turn_and_keeping_it_twice_is_the_same():
    @attrs.frozen
    class Mercy(Vote):
        def apply(self, rules, state, action):
            return state.keep_turn().keep_turn() if action.verb == "yes" else state

    asking = scheduling(Race.skip, Mercy(1), Race.note.later("after"))
    game = race(variant(asking, decisions=[Mercy]))
    ends = [play(game, game.start(), "pass", answer) for answer in ("yes", "no")]
    assert [(state.turn, state.trail) for state in ends] == [(0, ("after",)), (1, ("after",))]


def keep(state):
    return state.keep_turn()


@attrs.frozen
class Keeping(Vote):
    def apply(self, rules, state, action):
        return state.keep_turn()


def resting(then):
    """The changes that add ``rest``, an action that does not end the turn."""
    rest = tr.action("rest", ends_turn=False)(lambda rules, state: then(rules, state))
    return rest, after(Race.legal_actions, lambda actions: [*actions, tr.Action("rest")])


@pytest.mark.parametrize(
    ("changes", "moves"),
    [
        ([after(Race.end_turn, keep)], ["pass"]),
        ([after(Race.end_turn, keep), scheduling(Race.skip, Vote(1))], ["pass", "yes"]),
        ([scheduling(Race.end_turn, Keeping(1))], ["pass", "yes"]),
        ([after(Race.set_up, keep)], []),
        (resting(lambda rules, state: keep(rules.end_turn(state, "rest"))), ["rest"]),
    ],
)
def test_keeping_a_turn_that_has_passed_is_refused_with_the_remedy(changes, moves):
    game = race(variant(*changes, decisions=[Vote, Keeping]))
    with pytest.raises(tr.PluginError, match=r"keep_turn\(\) with no end_turn.*with_turn"):
        play(game, game.start(), *moves)


@pytest.mark.parametrize(
    ("then", "answers"),
    [
        (lambda rules, state: keep(state), []),
        (lambda rules, state: state.schedule(Keeping(1), Keeping(2)), ["yes", "no"]),
        (lambda rules, state: keep(state.schedule(Race.end_turn.later("rest"), Vote(1))), ["no"]),
    ],
)
def test_an_action_that_does_not_end_the_turn_may_keep_it_too(then, answers):
    game = race(variant(*resting(then), decisions=[Vote, Keeping]))
    state = play(game, game.start(), "rest", *answers)
    assert (state.turn, state.agenda) == (0, ())


@pytest.mark.parametrize(
    ("cancelled", "left"),
    [
        ((Vote(1),), ["2:yes", "a", "b"]),
        ((Vote,), ["a", "b"]),
        ((Vote, Race.note.later("a")), ["b"]),
        ((Vote(0), Race.note.later("c")), ["1:yes", "2:yes", "a", "b"]),
    ],
)
def test_entries_are_cancelled_by_value_or_by_class(cancelled, left):
    entries = (Vote(1), Vote(2), Race.note.later("a"), Race.note.later("b"))
    change = after(Race.skip, lambda state: state.schedule(*entries).cancel(*cancelled))
    game = race(variant(change, decisions=[Vote]))
    state = game.apply(game.start(), "pass")
    while state.agenda:
        state = game.apply(state, "yes")
    assert (list(state.trail), state.turn) == (left, 1)


def test_cancel_refuses_what_could_never_be_on_the_agenda():
    with pytest.raises(tr.PluginError, match=r"later\(\).*not Race.note"):
        race().start().cancel(Race.note)


def test_a_decisions_action_is_refused_on_an_ordinary_turn_with_no_help():
    game = race(variant(decisions=[Vote]))
    assert game.explain(game.start(), "yes") == tr.Refusal(
        "not-allowed",
        "'yes' answers a question that has not been asked: choose 'add 1', 'add 2' or 'pass'",
    )


def throwing(**marks):
    @tr.variant("throw")
    class Throw(LlamaRules):
        def legal_actions(self, state):
            hand = state.hands[state.turn]
            return [*super().legal_actions(state), *[tr.Action("throw", card) for card in hand]]

        @tr.action("throw", choices=lambda rules: rules.deck().kinds, **marks)
        def throw(self, state, card):
            return self.play(state, card)

    return Throw


@pytest.mark.parametrize(("marks", "mover"), [({"counts_as": "play"}, 0), ({}, 1)])
def test_an_action_that_counts_as_play_earns_partys_extra_turn(marks, mover):
    game = tr.load("llama", players=2, variants=[throwing(**marks), "party"])
    assert game.to_move(scripted(game, "throw 4+", shuffles=["4+"]).state) == mover


def counting(verb, counts_as):
    return tr.action(verb, counts_as=counts_as)(lambda rules, state: state)


def test_counts_as_is_followed_from_verb_to_verb():
    offer = after(Race.legal_actions, lambda actions: [tr.Action("hop")])
    noted = tr.refine(Race.end_turn)(lambda rules, previous, state, verb: rules.note(state, verb))
    game = race(variant(counting("hop", "jump"), counting("jump", "add"), offer, noted))
    assert game.apply(game.start(), "hop").trail == ("add",)


def test_counts_as_must_end_at_a_verb_of_the_game():
    with pytest.raises(tr.PluginError, match=r"'hop' counts as an unknown verb 'ad'.*mean 'add'"):
        race(variant(counting("hop", "ad")))
    with pytest.raises(tr.PluginError, match="forms a cycle"):
        race(variant(counting("hop", "jump"), counting("jump", "hop")))
