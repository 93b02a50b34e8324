import pickle

import pytest

import tabletop_rules as tr
from tests.engine.toys import Race, race, variant

GAME = race(options={"goal": 2})
START = GAME.start(7)
OVER = GAME.apply(START, "add 2")


@pytest.mark.parametrize(
    ("state", "move", "seat", "code", "words"),
    [
        (START, "add 3", tr.MOVER, "not-allowed", "'add 1', 'add 2' or 'pass'"),
        (START, tr.Action("add", 3), 0, "not-allowed", "'add 3'"),
        (START, tr.Action("add", 4), tr.MOVER, "unknown-action", "add 1, add 2 or add 3"),
        (START, tr.Action("pass"), 1, "not-your-turn", "seat 0 is to move"),
        (START, tr.Action("pass"), None, "spectator", "spectator"),
        (START, "pass", 3, "no-such-seat", "0 to 2"),
        (START, "pass", -1, "no-such-seat", "0 to 2"),
        (START, "pass", -3, "no-such-seat", "0 to 2"),
        (START, tr.Action("pass"), False, "no-such-seat", "0 to 2"),
        (START, "pass", 0.0, "no-such-seat", "0 to 2"),
        (START, "pass", "0", "no-such-seat", "0 to 2"),
        (OVER, tr.Action("pass"), tr.MOVER, "game-over", "over"),
        (OVER, "pass", 0, "game-over", "over"),
        (OVER, "pass", None, "spectator", "spectator"),
    ],
)
def test_explain_apply_and_step_give_one_refusal(state, move, seat, code, words):
    refusal = GAME.explain(state, move, seat=seat)
    assert refusal.code == code
    assert words in refusal.message
    for call in (GAME.apply, GAME.step):
        with pytest.raises(tr.IllegalAction) as caught:
            call(state, move, seat=seat)
        assert (caught.value.refusal, str(caught.value)) == (refusal, refusal.message)


@pytest.mark.parametrize("seat", [tr.MOVER, 0])
def test_a_legal_move_from_the_seat_to_move_has_no_refusal(seat):
    assert GAME.explain(START, "add 1", seat=seat) is None
    assert GAME.scores(GAME.apply(START, "add 1", seat=seat)) == (1, 0, 0)


@pytest.mark.parametrize("seat", [1, None, -1])
def test_the_seat_is_checked_before_the_move_is_looked_at(seat):
    refusals = set()
    for move in ("add 1", "add 3", "nonsense", None):
        with pytest.raises(tr.IllegalAction) as caught:
            GAME.apply(START, move, seat=seat)
        refusals |= {caught.value.refusal, GAME.explain(START, move, seat=seat)}
    assert len(refusals) == 1


@pytest.mark.parametrize("move", ["add 4", "", None, 0, ["pass"], b"pass"], ids=repr)
def test_a_malformed_move_is_another_error_than_an_illegal_one(move):
    for call in (GAME.apply, GAME.step):
        with pytest.raises(tr.NotationError):
            call(START, move)
    assert GAME.explain(START, move).code == "unknown-action"


def test_the_rules_word_a_refusal_but_cannot_refuse_a_legal_move():
    refusal = tr.Refusal("greedy", "3 is too much")
    game = race(variant(tr.replace(Race.explain, lambda rules, state, action: refusal)))
    assert game.explain(game.start(), "add 3") == refusal
    assert game.explain(game.start(), "add 2") is None


def test_a_refusal_reads_as_its_message_and_has_json():
    refusal = tr.Refusal("greedy", "3 is too much")
    assert str(refusal) == "3 is too much"
    assert refusal.to_json() == {"code": "greedy", "message": "3 is too much"}


def test_an_illegal_action_keeps_its_refusal_when_pickled():
    error = tr.IllegalAction(tr.Refusal("greedy", "3 is too much"))
    assert pickle.loads(pickle.dumps(error)).refusal == error.refusal


@pytest.mark.parametrize(
    "error", [tr.IllegalAction, tr.NotationError, tr.SetupError, tr.PluginError, tr.RecordError]
)
def test_every_error_derives_from_one(error):
    assert issubclass(error, tr.TabletopError)


def test_another_number_is_not_suggested_as_what_was_meant():
    game = tr.load("llama", players=2)
    wrong_number, wrong_verb = [game.explain(game.start(7), t) for t in ("play 14", "plya 4")]
    assert "did you mean" not in wrong_number.message
    assert "did you mean 'play 4'" in wrong_verb.message
