import pickle

import attrs
import pytest

import tabletop_rules as tr
from tests.engine.toys import Race, Vote, after, play, race, scheduling, texts, variant


@attrs.frozen
class Sign(tr.Task):
    word: str

    def run(self, rules, state):
        return rules.note(state, self.word)


@attrs.frozen
class Schedule(tr.Task):
    entry: object

    def run(self, rules, state):
        return state.schedule(self.entry)


@attrs.frozen
class Stop(tr.Task):
    def run(self, rules, state):
        return state.evolve(over=True)


@attrs.frozen
class GiveBack(tr.Decision):
    """Give back up to as many points as the seat has, if it has any."""

    note: str = "please"

    @classmethod
    def actions(cls, rules):
        return [tr.Action("give", points) for points in (1, 2)]

    def legal_actions(self, rules, state):
        return self.actions(rules)[: state.points[self.seat]]

    def apply(self, rules, state, action):
        left = state.points[self.seat] - action.args[0]
        return state.evolve(points=tr.put(state.points, self.seat, left))

    def explain(self, rules, state, action):
        return tr.Refusal("too-poor", "you have too few") if action.verb == "give" else None


@tr.refine(Race.end_turn)
def note_the_end(rules, previous, state, verb):
    return previous(rules.note(state, f"end of {verb}"), verb)


def after_adding(*entries, more=(), move="add 1"):
    """A race in which adding schedules these entries, and its state after seat 0 has added."""
    changes = (scheduling(Race.add, *entries), note_the_end, *more)
    game = race(variant(*changes, decisions=[Vote, GiveBack]))
    return game, game.apply(game.start(7), move)


def test_tasks_run_once_in_the_order_given_and_then_the_turn_ends():
    game, state = after_adding(Sign("a"), Race.note.later("b"))
    assert (state.trail, state.agenda, game.to_move(state)) == (("a", "b", "end of add"), (), 1)
    assert game.apply(state, "pass").trail == (*state.trail, "end of pass")


def test_what_a_task_schedules_happens_before_the_rest():
    _, state = after_adding(Schedule(Sign("inner")), Sign("outer"))
    assert state.trail == ("inner", "outer", "end of add")


def test_a_rule_called_later_has_its_refinements():
    shout = tr.refine(Race.note)(lambda rules, previous, state, word: previous(state, word.upper()))
    assert after_adding(Race.note.later("b"), more=[shout])[1].trail[0] == "B"


def test_a_decision_owns_its_seat_and_its_actions():
    game, state = after_adding(Vote(2))
    assert (game.to_move(state), state.turn) == (2, 0)
    assert texts(game.legal_actions(state)) == ["yes", "no"]
    assert [len(game.view(state, seat).legal_actions) for seat in (0, 1, 2, None)] == [0, 0, 2, 0]
    assert game.explain(state, "yes", seat=0).code == "not-your-turn"


@pytest.mark.parametrize("move", ["yes", tr.Action("yes")], ids=repr)
def test_the_seat_whose_turn_it_is_cannot_answer_for_the_seat_that_decides(move):
    game, state = after_adding(Vote(2))
    for call in (game.apply, game.step):
        with pytest.raises(tr.IllegalAction, match="seat 2 is to move"):
            call(state, move, seat=0)
    assert game.apply(state, move, seat=2).trail[0] == "2:yes"


def test_what_follows_a_decision_waits_for_it_and_then_runs_once():
    game, state = after_adding(Sign("before"), Vote(2), Vote(0), Sign("after"))
    assert state.trail == ("before",)
    state = play(game, state, "yes", "no")
    assert state.trail == ("before", "2:yes", "0:no", "after", "end of add")
    assert game.to_move(state) == 1


def test_the_rules_of_a_turn_are_not_asked_while_a_decision_waits():
    def never(rules, state, action=None):
        raise AssertionError("asked")

    silenced = [tr.replace(Race.legal_actions, never), tr.replace(Race.explain, never)]
    game = race(variant(scheduling(Race.set_up, Vote(1), Vote(2)), *silenced, decisions=[Vote]))
    state = game.step(game.start(), "yes").state
    refusal = game.explain(game.sample(game.view(state, 2), 1), "pass")
    assert refusal.code == "decision-pending"
    assert "'yes' or 'no'" in refusal.message


def test_a_decision_words_its_own_refusals():
    game, state = after_adding(GiveBack(0))
    assert game.explain(state, "give 2").code == "too-poor"
    assert game.explain(state, "pass").code == "decision-pending"
    assert game.scores(game.apply(state, "give 1")) == (0, 0, 0)


def test_a_decisions_actions_are_refused_on_an_ordinary_turn():
    game, _ = after_adding()
    assert game.explain(game.start(), "yes").code == "not-allowed"


def test_a_decision_with_nothing_to_offer_is_skipped():
    game, state = after_adding(GiveBack(2), Sign("next"))
    assert (state.trail, game.to_move(state)) == (("next", "end of add"), 1)


def test_a_decision_may_schedule_another_ahead_of_the_rest():
    revote = tr.refine(Race.note)(
        lambda rules, previous, state, word: previous(
            state.schedule(Vote(1)) if word == "2:no" else state, word
        )
    )
    game, state = after_adding(Vote(2), Sign("last"), more=[revote])
    assert play(game, state, "no", "yes").trail == ("2:no", "1:yes", "last", "end of add")


def test_the_end_of_the_game_drops_what_was_still_to_happen():
    game, state = after_adding(Sign("a"), Stop(), Sign("b"), Vote(1))
    assert (state.trail, state.agenda, game.to_move(state)) == (("a",), (), None)
    assert game.view(state, 1).decision is None


@pytest.mark.parametrize("entries", [[], [Vote(1)]])
def test_a_move_that_ends_the_game_does_not_end_a_turn(entries):
    _, state = after_adding(*entries, more=[tr.replace(Race.goal, 2)], move="add 2")
    assert (state.over, state.trail, state.agenda) == (True, (), ())


def test_a_long_agenda_does_not_exhaust_the_stack():
    count = after(
        Race.note, lambda state: state.evolve(trail=(), points=(state.points[0] + 1,) * 3)
    )
    _, state = after_adding(*[Sign("x")] * 1500, more=[count])
    assert state.points[0] == 1 + 1500 + 1


def test_strangers_decisions_both_happen_and_the_outer_one_first():
    inner = variant(scheduling(Race.add, GiveBack(0)), name="a", decisions=[GiveBack])
    outer = variant(scheduling(Race.add, Vote(1)), note_the_end, name="b", decisions=[Vote])
    game = race(inner, outer)
    state = play(game, game.start(), "add 2", "yes", "give 1")
    assert (state.points, state.trail) == ((1, 0, 0), ("1:yes", "end of add"))


def test_every_view_shows_the_waiting_decision():
    game, state = after_adding(GiveBack(0))
    view = game.view(state, None)
    assert view.decision == GiveBack(0)
    assert view.to_json()["decision"] == {
        "kind": "give-back",
        "seat": 0,
        "note": "please",
        "text": str(GiveBack(0)),
    }


@pytest.mark.parametrize("how", ["pickle", "sample"])
def test_what_is_still_to_happen_is_data_that_travels_with_the_state(how):
    game, state = after_adding(Vote(2), Race.note.later("later"))
    if how == "pickle":
        state = pickle.loads(pickle.dumps(state))
    else:
        state = game.sample(game.view(state, 1), 1)
    assert game.apply(state, "no").trail == ("2:no", "later", "end of add")
