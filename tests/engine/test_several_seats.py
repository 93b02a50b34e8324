"""`Together`, `Window`, and moves out of turn."""

import pickle
from collections import Counter
from functools import reduce
from itertools import permutations

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.testing import ConformanceError, check, scripted
from tabletop_rules.testing.strategies import states
from tests.engine.crowds import Claim, Crowded, Pick, crowd
from tests.engine.toys import Race, Vote, race, scheduling, texts, variant

GAME = crowd()
DEAL = ["1 2 3 | 5 7 9 | 4 6 8"]
SEATS = (0, 1, 2, None)


def after(*moves, game=GAME):
    return scripted(game, *moves, shuffles=DEAL).state


def code(state, move, seat):
    return getattr(GAME.explain(state, move, seat=seat), "code", None)


def test_together_waits_for_every_seat_in_any_order():
    state = after("round", (2, "pick 6"))
    assert (GAME.movers(state), GAME.to_move(state), state.table) == ((0, 1), 0, tr.Pile())
    assert [texts(GAME.legal_actions(state, seat=seat)) for seat in SEATS] == [
        ["pick 1", "pick 2", "pick 3"],
        ["pick 5", "pick 7", "pick 9"],
        [],
        [],
    ]
    assert GAME.movers(GAME.apply(state, "pick 1")) == (1,)


def test_answers_and_then_what_they_schedule_happen_in_the_listed_order():
    match = scripted(GAME, "round", (2, "pick 6"), (1, "pick 5"), "pick 1", shuffles=DEAL)
    assert (str(match.state.table), match.state.trail, match.state.turn) == ("6 5 1", (0, 1, 2), 1)
    assert [event.seat for event in match.events(None, since=3)] == [0, 1, 2]
    assert match.at(3).events(None) == match.at(3).all_events() == ()


def test_a_view_has_its_own_question_and_answer():
    state = after("round", (2, "pick 6"))
    views = [GAME.view(state, seat).to_json() for seat in SEATS]
    assert [view["decision"]["seat"] for view in views] == [0, 1, 0, 0]
    assert [view["answer"] for view in views] == [None, None, "pick 6", None]
    assert all(view["movers"] == [0, 1] for view in views)


def test_a_seat_with_nothing_to_pick_is_left_out_and_an_empty_group_is_skipped():
    state = after()
    bare = state.evolve(
        hands=tr.put(state.hands, 0, tr.Hand()), stock=state.stock.add(state.hands[0])
    )
    assert GAME.movers(GAME.apply(bare, "round")) == (1, 2)
    assert GAME.view(state.schedule(tr.Together(), tr.Window()), 0) == GAME.view(state, 0)


def opened(state):
    """The state with everyone asked to pick, if it is at an ordinary turn."""
    return GAME.apply(state, "round") if GAME.explain(state, "round") is None else None


PICKING = states(GAME).map(opened).filter(lambda state: state and state.agenda)


def answers(data, state):
    legal = {seat: GAME.legal_actions(state, seat=seat) for seat in GAME.movers(state)}
    return {seat: data.draw(st.sampled_from(moves)) for seat, moves in legal.items()}


@given(PICKING, st.data())
def test_every_order_of_arrival_gives_one_result(state, data):
    chosen, results = answers(data, state), set()
    for order in permutations(chosen):
        now, told = state, ()
        for seat in order:
            step = GAME.step(now, chosen[seat], seat=seat)
            now, told = step.state, told + step.all_events
        results.add((now, told))
    assert len(results) == 1


def all_that_reaches(step, seat):
    view = GAME.view(step.state, seat)
    refusals = [GAME.explain(step.state, action, seat=seat) for action in GAME.actions]
    texts = (view.to_json(), GAME.render(view), repr(view), pickle.dumps(view))
    return view, texts, refusals, step.events(seat), GAME.sample(view, 1)


@given(PICKING, st.data())
def test_a_pending_answer_shows_in_nothing_that_another_seat_gets(state, data):
    chosen = answers(data, state)
    for seat in data.draw(st.permutations(list(chosen)))[:-1]:
        steps = [GAME.step(state, move, seat=seat) for move in GAME.legal_actions(state, seat=seat)]
        for other in [each for each in SEATS if each != seat]:
            first, *rest = [all_that_reaches(step, other) for step in steps]
            assert all(each == first for each in rest)
        state = GAME.apply(state, chosen[seat], seat=seat)


def test_no_rule_sees_an_answer_until_all_are_in():
    @attrs.frozen
    class Nosy(Vote):
        def legal_actions(self, rules, state):
            seen.add(state)
            return self.actions(rules)

    seen, group = set(), tr.Together(Nosy(0), Nosy(1), Nosy(2))
    game = race(variant(scheduling(Race.set_up, group), decisions=[Nosy, tr.Together]))
    state = game.apply(game.apply(game.start(), "yes"), "no", seat=2)
    assert game.view(state, 1).legal_actions
    assert len(seen) == 1


def test_a_sample_keeps_the_seats_answer_and_redraws_the_others_from_their_sampled_hands():
    view = GAME.view(after("round", "pick 1", (2, "pick 6")), 0)
    picks = Counter()
    for seed in range(600):
        sample = GAME.sample(view, seed)
        assert GAME.view(sample, 0) == view
        theirs = GAME.view(sample, 2).answer.args[0]
        assert theirs in sample.hands[2]
        picks[theirs.name] += 1
    assert sorted(picks, key=int) == [str(number) for number in range(4, 13)]
    assert max(picks.values()) < 2 * min(picks.values())


def test_a_window_asks_every_seat_even_one_that_can_only_pass():
    state = after("offer")
    assert GAME.movers(state) == (1, 2)
    assert [texts(GAME.legal_actions(state, seat=s)) for s in (1, 2)] == [
        ["pass"],
        ["claim", "pass"],
    ]


@pytest.mark.parametrize(
    ("moves", "points"),
    [
        ([(2, "claim")], (0, 0, 1)),
        (["pass", "claim"], (0, 0, 1)),
        ([(2, "pass"), "pass"], (0, 0, 0)),
    ],
)
def test_the_first_answer_or_the_last_pass_closes_a_window(moves, points):
    state = after("offer", *moves)
    assert (state.points, state.agenda, state.turn) == (points, (), 1)


def test_each_way_to_be_out_of_step_has_its_code():
    picking, window = after("round", "pick 1"), after("offer", (2, "pass"))
    assert code(picking, "pick 2", 0) == code(window, "claim", 2) == "already-answered"
    assert code(picking, "pick 4", 1) == code(window, "claim", 1) == "decision-pending"
    assert code(window, "claim", 0) == code(window, "throw 2", 0) == "not-your-turn"
    closed = after("offer", (2, "claim"))
    for state in (closed, pickle.loads(pickle.dumps(closed)), GAME.apply(closed, "round")):
        late = [code(state, move, seat) for move in ("claim", "pass") for seat in (1, 2)]
        assert late == ["window-closed"] * 4
    assert code(closed, "claim", 0) == code(closed, "round", 2) == "not-your-turn"
    assert GAME.explain(after("offer"), "pass", seat=0).message == (
        "seats 1 and 2 are to move, not seat 0"
    )


def test_a_move_out_of_turn_is_known_only_to_its_seat_and_not_waited_for():
    state = after()
    assert GAME.movers(state) == (0,)
    assert [texts(GAME.view(state, seat).legal_actions) for seat in SEATS] == [
        ["round", "offer"],
        [],
        ["throw 4", "throw 6", "throw 8"],
        [],
    ]


def test_end_turn_runs_on_the_state_that_a_move_out_of_turn_returns():
    state = after("offer", "pass", "pass", (0, "throw 2"))
    assert (state.points, state.turn) == ((1, 0, 0), 1)


def test_a_move_out_of_turn_is_refused_without_the_movers_explain():
    spilling = tr.replace(
        Crowded.explain, lambda rules, state, _: tr.Refusal("x", str(state.hands))
    )
    game = crowd(variant(spilling, game="crowd"))
    assert game.explain(after(game=game), "throw 2", seat=1) == tr.Refusal(
        "not-allowed", "'throw 2' is not possible now"
    )
    assert "is for another seat's turn" in GAME.explain(after(), "throw 2").message
    assert code(after(), "pass", 2) == code(after(), "nonsense", 2) == "not-your-turn"


def test_pass_comes_last_unless_the_game_has_its_own():
    assert str(GAME.actions[-1]) == "pass"
    window = scheduling(Race.set_up, tr.Window(Vote(1), Vote(0)))
    game = race(variant(window, decisions=[Vote, tr.Window]))
    assert game.actions == race(variant(decisions=[Vote])).actions
    states = [reduce(game.apply, ["pass"] * passes, game.start()) for passes in (2, 3)]
    assert [state.turn for state in states] == [0, 1]


def test_cancel_reaches_into_a_group():
    state = after().schedule(tr.Together(Pick(0), Pick(1), Pick(2))).cancel(Pick(1))
    assert GAME.movers(state) == (0, 2)


@pytest.mark.slow
def test_partners_who_see_a_hand_are_told_what_it_draws():
    def partners(state, seat, owner):
        return seat is not None and seat % 2 == owner % 2

    shown = tr.redeclare("hands", tr.each_seen_by(partners), events=[tr.Dealt, tr.Drew])
    house = variant(shown, game="llama")
    game = tr.load(LlamaRules, players=4, variants=[house])
    match = scripted(game, "draw")
    told = [match.events(seat, since=0)[-1].card is not None for seat in (0, 1, 2, 3, None)]
    assert told == [True, False, True, False, False]
    assert [e.seat for e in match.events(1) if e.kind == "dealt" and e.cards] == [1, 3]
    assert check("llama", variants=[house], players=4, effort=0.05).moves
    with pytest.raises(tr.PluginError, match="event classes that have a seat"):
        tr.redeclare("hands", tr.public(), events=[tr.GameOver])


def offering(*moves):
    offer = tr.replace(Race.out_of_turn, lambda rules, state, seat: moves)
    return lambda: (game := race(variant(offer))).view(game.start(), 1)


def starting(entry, *decisions):
    return lambda: race(variant(scheduling(Race.set_up, entry), decisions=decisions)).start()


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda: tr.Together(Vote(1), Vote(1)), "has seat 1 twice: give each seat one decision"),
        (lambda: tr.Window(Vote(0), Claim(0)), "has seat 0 twice"),
        (lambda: tr.Window([Vote(0)]), r"as in Window\(\*map"),
        (lambda: tr.Together(tr.Window(Vote(0))), "takes a decision for each seat"),
        (starting(tr.Together(Vote(0)), Vote), r"scheduled Together\(.*lists in `decisions`"),
        (starting(tr.Window(Vote(0)), tr.Window), r"scheduled Vote\(.*lists in `decisions`"),
        (starting(tr.Window(Vote(0), Vote(7)), Vote, tr.Window), "seat 7 to move"),
        (offering(tr.Action("add", 1)), r"out of turn: mark .* out_of_turn=True"),
        (offering("add 1"), "out of turn: mark"),
        (
            lambda: race(variant(tr.action("hop", out_of_turn=True)(lambda rules, state: state))),
            r"function of \(state, seat\)",
        ),
    ],
)
def test_a_bad_plugin_is_told_what_to_change(fault, words):
    with pytest.raises(tr.PluginError, match=words):
        fault()


@pytest.mark.slow
def test_the_suite_plays_every_seat():
    assert check(Crowded, effort=0.1).never_seen == ()


@pytest.mark.slow
def test_a_fault_in_a_move_out_of_turn_is_found_and_shown_with_its_seat():
    dropped = tr.replace(
        Crowded.throw, lambda rules, state, seat, card: state.evolve(stock=tr.Pile())
    )
    with pytest.raises(ConformanceError) as caught:
        check(Crowded, variants=[variant(dropped, game="crowd")], players=2, effort=0.1)
    assert (caught.value.check, caught.value.moves[-1][:13]) == ("cards", "seat 1: throw")
    assert 'moves = [(1, "throw ' in caught.value.reproduction


@pytest.mark.slow
def test_moves_out_of_turn_that_hang_on_anothers_hand_are_a_leak():
    def peeking(rules, previous, state, seat):
        return previous(state, seat) if tr.Card("1") in state.hands[state.turn] else []

    house = variant(tr.refine(Crowded.out_of_turn)(peeking), game="crowd")
    with pytest.raises(ConformanceError, match="fails the check 'secrets'"):
        check(Crowded, variants=[house], players=3, effort=0.1)
