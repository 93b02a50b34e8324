import copy
import json
import pickle
import random

import attrs
import pytest

import tabletop_rules as tr
from tests.engine.toys import Race, RaceState, after, play, race, secrets, texts, variant

GAME = race()
START = GAME.start(7)
OVER = play(GAME, START, "add 2", "pass", "add 1", "add 2", "pass", "pass", "add 1")

CALLS = {
    "to_move": GAME.to_move,
    "legal_actions": GAME.legal_actions,
    "is_over": GAME.is_over,
    "scores": GAME.scores,
    "winners": GAME.winners,
    "view": lambda state: GAME.view(state, 0),
    "apply": lambda state: GAME.apply(state, tr.Action("pass")),
    "step": lambda state: GAME.step(state, "pass"),
    "explain": lambda state: GAME.explain(state, "pass"),
}
every_call = pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)


def test_a_game_tells_what_it_was_loaded_from():
    game = race(variant(), options={"goal": 9})
    assert (game.name, game.players, game.variants) == ("race", 3, ("house",))
    assert game.options == {"goal": 9}


def test_a_game_in_progress_has_a_mover_and_no_winners():
    state = GAME.apply(START, "add 2")
    assert (GAME.to_move(START), GAME.to_move(state)) == (0, 1)
    assert (GAME.is_over(state), GAME.scores(state), GAME.winners(state)) == (False, (2, 0, 0), ())


def test_a_finished_game_has_winners_and_no_mover():
    assert (GAME.is_over(OVER), GAME.scores(OVER), GAME.winners(OVER)) == (True, (5, 0, 1), (0,))
    assert (GAME.to_move(OVER), GAME.legal_actions(OVER)) == (None, ())


def test_the_rules_choose_who_starts():
    game = race(variant(after(Race.set_up, lambda state: state.evolve(turn=2))))
    assert game.to_move(game.start()) == 2


def test_where_scores_are_penalties_the_lowest_share_the_win():
    class Golf(Race):
        low_score_wins = True

    game = tr.load("race", players=3, options={"goal": 1}, plugins=[Golf])
    assert game.winners(game.apply(game.start(), "add 1")) == (1, 2)


def test_legal_actions_are_a_tuple_in_the_order_of_the_ids_without_duplicates():
    muddle = tr.refine(Race.legal_actions)(lambda rules, previous, state: previous(state)[::-1] * 2)
    game = race(variant(muddle))
    assert texts(game.actions) == ["add 1", "add 2", "add 3", "pass"]
    assert game.legal_actions(game.start()) == (*game.actions[:2], game.actions[3])


def test_a_move_may_be_an_action_or_its_text():
    moves = [tr.Action("add", 2), "add 2", " ADD  2 ", tr.Action("add", "2")]
    assert len({GAME.apply(START, move) for move in moves}) == 1


def test_a_move_leaves_the_old_state_as_it_was():
    state = GAME.start(7)
    GAME.apply(state, "add 2")
    GAME.step(state, "add 1")
    assert (state, state.points, GAME.to_move(state)) == (GAME.start(7), (0, 0, 0), 0)


def test_step_and_opening_reach_the_states_of_apply_and_start():
    assert {GAME.step(START, "add 2").state} == {GAME.apply(START, "add 2")}
    assert {GAME.opening(7).state} == {START}


def test_states_are_equal_only_when_their_chance_is():
    assert GAME.start("7") == START != GAME.start(8)
    assert GAME.start() != GAME.start()


def test_states_reached_by_different_moves_are_equal_if_their_fields_are():
    one = play(GAME, START, "add 1", "pass", "pass", "add 2")
    assert {one} == {play(GAME, START, "add 2", "pass", "pass", "add 1")}


def test_a_state_changed_by_hand_gets_its_own_legal_actions():
    def unless_ahead(rules, previous, state):
        return [tr.Action("pass")] if state.points[state.turn] else previous(state)

    game = race(variant(tr.refine(Race.legal_actions)(unless_ahead)))
    ahead = game.start().evolve(points=(1, 0, 0))
    assert texts(game.legal_actions(ahead)) == texts(game.view(ahead, 0).legal_actions) == ["pass"]
    with pytest.raises(tr.IllegalAction):
        game.apply(ahead, tr.Action("add", 1))


@pytest.mark.parametrize(
    ("value", "field"),
    [
        (GAME, "players"),
        (GAME.rules, "goal"),
        (START, "points"),
        (GAME.apply(START, "add 1"), "turn"),
        (GAME.view(START, 0), "seat"),
        (GAME.view(START, 0).table, "points"),
        (GAME.actions[0], "verb"),
        (GAME.step(START, "add 1"), "state"),
        (GAME.step(START, "add 1").events(0)[0], "points"),
    ],
    ids=lambda value: value if isinstance(value, str) else type(value).__name__,
)
def test_all_that_a_caller_gets_is_frozen(value, field):
    with pytest.raises(AttributeError):
        setattr(value, field, 1)


def test_a_setting_cannot_be_deleted_from_the_shared_rules():
    with pytest.raises(AttributeError):
        del race().rules.goal


def test_the_options_are_read_only():
    with pytest.raises(TypeError):
        GAME.options["goal"] = 1


def test_the_options_go_into_json_and_pickles():
    assert json.dumps(GAME.options) == '{"goal": 5}'
    assert pickle.loads(pickle.dumps(GAME.options)) == GAME.options


@pytest.mark.parametrize(
    "value", [GAME, START, OVER, GAME.view(START, 0), GAME.actions[0]], ids=type
)
def test_games_states_views_and_actions_survive_pickling_and_copying(value):
    copies = [pickle.loads(pickle.dumps(value)), copy.copy(value), copy.deepcopy(value)]
    assert {value, *copies} == {value}


def test_an_unpickled_state_plays_on():
    state = pickle.loads(pickle.dumps(START))
    assert GAME.step(state, GAME.actions[0]) == GAME.step(START, GAME.actions[0])


def test_games_are_equal_when_their_recipes_are():
    assert {GAME, race(), race(options={"goal": 5})} == {GAME}
    assert GAME.apply(race().start(7), "add 1") == GAME.apply(START, "add 1")


class RevisedRace(Race):
    revision = 2


OTHER_GAMES = {
    "name": secrets(),
    "players": race(players=2),
    "options": race(options={"goal": 6}),
    "variants": race(variant()),
    "revision": tr.load("race", players=3, plugins=[RevisedRace]),
}


@pytest.mark.parametrize("other", OTHER_GAMES.values(), ids=OTHER_GAMES)
def test_a_game_with_another_recipe_is_another_game(other):
    assert other != GAME
    assert other.start(7) != START
    with pytest.raises(tr.SetupError, match="another game"):
        GAME.apply(other.start(7), "pass")
    for call in (lambda view: GAME.sample(view, 1), GAME.render, GAME.hints):
        with pytest.raises(tr.SetupError, match="another game"):
            call(other.view(other.start(7), 0))


def test_another_revision_of_a_variant_makes_another_game():
    assert race(variant(revision=2)) != race(variant())


@every_call
def test_every_call_refuses_a_state_of_another_game(call):
    with pytest.raises(tr.SetupError, match="another game"):
        call(OTHER_GAMES["options"].start(7))


@every_call
def test_every_call_refuses_what_is_no_state(call):
    for wrong in (None, GAME.view(START, 0), GAME.step(START, "pass")):
        with pytest.raises(tr.SetupError, match=f"expected a state.*{type(wrong).__name__}"):
            call(wrong)


@every_call
def test_a_views_table_cannot_be_played_on(call):
    with pytest.raises(tr.SetupError, match=r"game\.sample"):
        call(GAME.view(START, 0).table)


def test_a_state_is_not_taken_for_a_view():
    with pytest.raises(tr.SetupError, match="expected a view"):
        GAME.sample(START, 1)


@pytest.mark.parametrize("seat", [-1, 3, True, 1.0, "0", tr.MOVER], ids=repr)
def test_a_seat_that_does_not_exist_has_no_view_and_no_events(seat):
    for call in (lambda: GAME.view(START, seat), lambda: GAME.step(START, "pass").events(seat)):
        with pytest.raises(tr.SetupError, match=r"no seat .*0 to 2"):
            call()


def test_whole_numbers_from_numpy_serve_as_seats_seeds_players_and_options():
    number = pytest.importorskip("numpy").int64
    game = race(players=number(3), options={"goal": number(5)})
    state = game.apply(game.start(number(7)), "add 1", seat=number(0))
    assert state == GAME.apply(START, "add 1")
    assert type(game.view(state, number(1)).seat) is int


def test_play_and_sampling_leave_the_global_generator_alone():
    game, before = secrets(), random.getstate()
    game.sample(game.view(game.apply(game.start(), "wait"), 0), 1)
    assert random.getstate() == before


def test_no_repr_shows_the_seed():
    step = GAME.opening("hush-hush")
    assert "hush" not in repr([step, step.state, step.state.chance, GAME.view(step.state, 0)])


def test_a_script_for_a_stream_that_the_game_lacks_is_refused():
    with pytest.raises(tr.SetupError, match="did you mean 'shuffles'"):
        GAME.start(script=tr.Script(streams={"shufles": [["a"]]}))


def test_a_scripted_roll_is_checked_at_the_start_where_the_dice_are_declared():
    dice = tr.replace(Race.streams, lambda rules: {"weather": [tr.Die("sun rain")]})
    game = race(variant(dice))
    state = game.start(script=tr.Script(streams={"weather": [["rain"]]}))
    assert state.chance.roll([tr.Die("sun rain")], stream="weather")[0] == ("rain",)
    with pytest.raises(tr.SetupError, match=r"entry 2 .*sun or rain, never 'snow'"):
        game.start(script=tr.Script(streams={"weather": [["rain"], ["snow"]]}))


def test_a_games_repr_has_the_options_that_were_changed():
    assert repr(race(options={"goal": 5})) == "Game('race', players=3)"
    assert repr(race(options={"goal": 9})) == "Game('race', players=3, options={'goal': 9})"


def test_a_rule_is_cached_also_when_the_mark_is_called():
    calls = []

    class Cached(Race):
        worth = tr.rule(lambda self, number: calls.append(number), cached=True)

    rules = tr.load(Cached, players=2).rules
    rules.worth(1), rules.worth(1)
    assert calls == [1]


def test_a_game_may_keep_its_own_meaning_for_a_name_that_the_core_has():
    @attrs.frozen
    class Own(RaceState):
        cancel: bool = tr.public(False)
        keep_turn: int = tr.public(0)

    class Mine(Race):
        others = tr.setting(2, "A number.")

        def empty_table(self):
            return Own(points=(0, 0))

        @tr.action("move")
        def move_cards(self, state):
            return state.evolve(cancel=True, keep_turn=self.others)

        def legal_actions(self, state):
            return [tr.Action("move")]

    game = tr.load(Mine, players=2)
    state = game.apply(game.start(), "move")
    assert (state.cancel, state.keep_turn, state.turn) == (True, 2, 1)
