"""The suite can fail: each broken plugin is caught, by the right check."""

import collections

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.testing import ConformanceError, check
from tabletop_rules.testing.conformance import suite
from tabletop_rules.testing.conformance.values import fresh_hash
from tests.testing import broken, leaky

# Each case is a whole search, so only those that end soonest are among the quick tests.
QUICK = [broken.LOST_CARD, broken.MUTABLE_PART, broken.OLD_STATE_CHANGED, leaky.DEAL_IN_EVENT]


def failure(variant, **search):
    with pytest.raises(ConformanceError) as caught:
        check(variant.game, variants=[variant], **search)
    return caught.value


def name(value):
    return value.name if isinstance(value, tr.Variant) else ""


# The tests further down have a few more, of whose failures they ask more.
CASES = [
    (broken.LOST_CARD, "cards", "too few"),
    (broken.LATE_EXTRA_CARD, "cards", "1 x llama too many"),
    (broken.LIST_IN_STATE, "frozen", "seats is a list"),
    (broken.MUTABLE_PART, "frozen", "tally is a Tally"),
    (broken.OLD_STATE_CHANGED, "frozen", "changed the state that it was given"),
    (broken.GLOBAL_RANDOM, "replay", "global generator"),
    (broken.SYSTEM_RANDOM, "replay", "another state when it is repeated"),
    (broken.CLOCK_IN_EVENT, "replay", "other events"),
    (broken.SET_ORDER, "replay", "another process"),
    (broken.OFFERED_ACTION_RAISES, "actions", "'gamble' is offered, but it raised ZeroDiv"),
    (broken.EMPTY_REFUSAL, "actions", "explain gives no reason"),
    (broken.EXPLAIN_RAISES, "actions", "should be refused, but it raised IndexError"),
    (broken.APPLY_IS_NOT_STEP, "actions", "apply and step give different states for 'quit'"),
    (broken.NEVER_ENDS, "ends", "not over after"),
    (broken.STUCK, "ends", "offers no action"),
    (broken.ENDLESS_TASKS, "ends", "never stops scheduling"),
    (broken.CHANCE_DROPPED, "chance", "'coin' was used but has not moved on"),
    (broken.FALSE_INVARIANT, "invariants", "a hand has more than eight cards"),
    (broken.ADDRESS_IN_NOTATION, "notation", "contains a memory address"),
    (broken.UNDECLARED_EVENT, "events", "Sighed is emitted but not declared"),
    (broken.NO_SENTENCE, "events", "must give a sentence"),
    (broken.EVENT_WITHOUT_JSON, "events", "has no JSON form"),
    (broken.NONE_IN_SENTENCE, "events", "whispers None"),
    (broken.VIEW_WITHOUT_JSON, "views", "has no JSON form"),
    (broken.RENDER_READS_UNSEEN, "views", "this card is unseen"),
    (broken.TOO_FEW_SCORES, "views", "a whole number for each seat"),
    (broken.NO_SUCH_WINNER, "views", "the winners are (7,)"),
    (broken.CONSTANT_RESAMPLER, "samples", "give the field number one value"),
    (broken.RESAMPLER_IGNORES_SEED, "samples", "give two samples"),
    (broken.SAMPLE_SKIPS_DECISION, "samples", "skips the decision"),
    (leaky.DRAWN_CARD_IN_EVENT, "secrets", "from an event"),
    (leaky.DRAWN_CARD_IN_SENTENCE, "secrets", "from an event: 'It is a"),
    (leaky.FACT_ABOUT_DRAWN_CARD, "secrets", "from an event"),
    (leaky.LAST_CARD_IN_EVENT, "secrets", "from an event"),
    (leaky.DEAL_IN_EVENT, "secrets", "changed places in the shuffle"),
    (leaky.LATER_DEAL_IN_EVENT, "secrets", "changed places in the shuffle"),
    (leaky.FACE_OF_A_REFILL, "secrets", "from an event"),
    (leaky.SECRET_BID_IN_EVENT, "secrets", "if the move had been 'bid"),
    (leaky.PASSED_CARD_IN_EVENT, "secrets", "if the move had been 'pass"),
    (leaky.SECRET_ROLL_IN_EVENT, "secrets", "if face were"),
    (leaky.SEED_IN_EVENT, "secrets", "gets a Chance in Told.what"),
    (leaky.REFUSAL, "secrets", "your neighbour has"),
    (leaky.SCORE, "secrets", "scores"),
    (leaky.LEGAL_ACTIONS, "secrets", "legal actions"),
    (leaky.FUTURE_CHANCE, "secrets", "legal actions"),
    (leaky.VISIBILITY, "secrets", "field"),
    (leaky.RENDERING, "secrets", "the rendering or the hints"),
    (leaky.NARRATION, "secrets", "the rendering or the hints"),
    (leaky.HINT, "secrets", "Next: "),
    (leaky.CARD_ON_AGENDA, "secrets", "from the agenda"),
    (leaky.FACT_ON_AGENDA, "secrets", "from the agenda"),
    (leaky.CHOICE_KEPT_ON_AGENDA, "secrets", "from the agenda"),
    (leaky.CARD_IN_PUBLIC_FIELD, "secrets", "from the field card"),
]


@pytest.mark.parametrize(
    ("variant", "expected", "words"),
    [pytest.param(*case, marks=() if case[0] in QUICK else pytest.mark.slow) for case in CASES],
    ids=name,
)
def test_a_broken_plugin_fails_the_right_check(variant, expected, words):
    # Other processes are asked only once the whole search is over.
    error = failure(variant, effort=0.05 if variant is broken.SET_ORDER else 1)
    assert error.check == expected
    assert words in error.problem


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 6))
@pytest.mark.parametrize(
    ("variant", "expected"),
    [(broken.LATE_EXTRA_CARD, "cards"), (leaky.LAST_CARD_IN_EVENT, "secrets")],
    ids=name,
)
def test_a_fault_of_the_empty_draw_pile_is_found_whatever_the_seed(
    variant, expected, seed, monkeypatch
):
    monkeypatch.setattr(suite, "_towards_the_cause", lambda finding, setups: ())  # no shrinking
    assert failure(variant, seed=seed).check == expected


@pytest.mark.slow
def test_a_fault_is_reported_for_a_hook_that_builds_its_variant_afresh_each_time():
    class Fresh:
        @tr.hookimpl
        def tabletop_variants(self):
            return [tr.Variant("fresh", game="llama", changes=broken.LOST_CARD.changes)]

    with pytest.raises(ConformanceError, match="too few"):
        check("llama", variants=["fresh"], plugins=[Fresh()])


@pytest.mark.slow
@pytest.mark.parametrize("seen_by", [lambda state: [state.turn], lambda state: None])
def test_a_known_card_may_leave_unseen_since_the_others_lose_track_of_it(seen_by):
    careful = leaky.burying(seen_by)
    assert check("llama", variants=[careful], players=2, effort=0.05).examined


@pytest.mark.slow
def test_parts_that_are_declared_but_never_come_up_are_named():
    idle = tr.action("idle")(lambda rules, state: state)
    unwired = tr.Variant("unwired", game="llama", changes=[idle], events=[leaky.Told])
    report = check("llama", variants=[unwired], players=2, effort=0.1)
    assert report.never_seen == ("the move idle", "the event told")


@pytest.mark.slow
def test_a_failure_is_shrunk_to_the_move_that_matters():
    error = failure(broken.DUPLICATED_CARD)
    assert (error.check, "too many" in error.problem) == ("cards", True)
    assert error.moves == ("draw",)
    assert "players=2" in error.reproduction


@pytest.mark.slow
def test_a_late_failure_keeps_only_the_moves_that_lead_to_it():
    assert failure(broken.FALSE_INVARIANT, players=3).moves.count("draw") <= 7
    error = failure(broken.DRAWS_FROM_NOTHING)
    assert (error.check, set(error.moves)) == ("actions", {"draw"})
    assert "cannot take 1 cards from a pile of 0" in error.problem


def reproduces(error):
    pasted = {}
    assert error.reproduction in str(error)
    exec(error.reproduction, pasted)
    with pytest.raises(ConformanceError) as again:
        pasted[f"test_{error.check}"]()
    return str(again.value) == str(error)


@pytest.mark.slow
@pytest.mark.parametrize("variant", [broken.LIST_IN_STATE, leaky.DEAL_IN_EVENT], ids=name)
def test_the_reproduction_is_a_test_that_fails_in_the_same_way(variant):
    assert reproduces(failure(variant))


@pytest.mark.slow
def test_an_option_is_varied_unless_it_is_given():
    error = failure(broken.ONLY_WITH_AN_OPTION)
    assert "options={'must_play': True}" in error.reproduction
    assert reproduces(error)
    fixed = {"players": 2, "options": {"must_play": False}, "effort": 0.01}
    assert check("llama", variants=[broken.ONLY_WITH_AN_OPTION], **fixed).setups == 4


@pytest.mark.slow
def test_an_exception_in_a_rule_keeps_its_traceback():
    cause = failure(broken.OFFERED_ACTION_RAISES).__cause__
    assert (type(cause), cause.__context__) == (ZeroDivisionError, None)
    assert pytest.ExceptionInfo.from_exception(cause).traceback[-1].name == "gamble"


@pytest.mark.slow
def test_a_plugin_with_no_import_path_is_checked_all_the_same():
    error = failure(broken.variant("in-place", *broken.LOST_CARD.changes))
    assert "# Define in_place here" in error.reproduction


def test_samples_that_do_not_vary_are_caught(monkeypatch):
    sample = tr.Game.sample
    monkeypatch.setattr(tr.Game, "sample", lambda game, view, seed: sample(game, view, 0))
    with pytest.raises(ConformanceError, match="share their future chance"):
        check("llama")
    monkeypatch.setattr(
        tr.Game,
        "sample",
        lambda game, view, seed: sample(game, view, 0).evolve(chance=tr.Chance(seed)),
    )
    with pytest.raises(ConformanceError, match="deal the same cards"):
        check("llama")


def test_a_record_that_opens_to_another_game_is_caught(monkeypatch):
    loads = tr.Match.loads
    monkeypatch.setattr(tr.Match, "loads", lambda text, plugins: loads(text).at(0))
    with pytest.raises(ConformanceError, match="record opens to another state"):
        check("llama", players=2, options={"end_score": 1, "hand_size": 1})


def test_a_change_in_place_is_found_however_deep_in_tuples_it_lies():
    # From Python 3.14 a tuple remembers its hash, whatever happens to its entries.
    @attrs.frozen
    class Box:
        inner: object

    pair = collections.namedtuple("pair", "left right")
    changed = Box(0)
    value = Box((Box(pair(0, (changed,))),))
    hash(value)
    before = fresh_hash(value)
    object.__setattr__(changed, "inner", 1)
    assert fresh_hash(value) != before
