"""Faults that take a sample, another process or another set-up to see, and the suite's notes."""

import os
import subprocess
import sys
from itertools import combinations

import attrs
import pytest

import tabletop_rules as tr
from tabletop_rules.testing import ConformanceError, check, check_moves
from tabletop_rules.testing.conformance.checks import noted
from tabletop_rules.testing.conformance.moves import Note
from tabletop_rules.testing.conformance.search import Search
from tabletop_rules.testing.conformance.setups import facts_of, setups_of
from tests.engine.toys import Race, variant
from tests.testing import broken, subtle
from tests.testing.conformance.test_faults import failure, name

QUICK = {"players": 3, "options": {"end_score": 20, "hand_size": 3}, "effort": 0.1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "expected", "words"),
    [
        (subtle.SAMPLE_BREAKS_INVARIANT, "samples", "has a llama. If real play cannot reach"),
        (subtle.SAMPLE_CRASHES_LATER, "samples", "raised ZeroDivisionError"),
        (subtle.SAMPLE_NEVER_ENDS, "samples", "is not over after"),
        (subtle.STALE_MAY_LIE, "samples", "that the llama cannot be at index"),
        (subtle.CARD_IN_A_SENTENCE, "secrets", "from the field text: 'seat 0 drew"),
        (subtle.HOLDER_IS_ASKED, "secrets", "in a Window, or offer the move in the rule out_of"),
        (subtle.WINDOW_OF_HOLDERS, "secrets", "the decision Spit would not be waiting"),
        (subtle.HOLDER_DELAYS_A_COUNT, "secrets", "the decision Spit would not be waiting"),
        (subtle.SET_IN_EVENT, "replay", "an event reads 'They chant"),
        (subtle.SET_IN_REFUSAL, "replay", "a refusal reads"),
        (subtle.SET_IN_RENDERING, "replay", "the rendering reads"),
        (subtle.SET_IN_IDS, "replay", "the action with one id reads 'say"),
        (subtle.CACHE_IGNORES_OPTION, "replay", "that has played Game('llama'"),
        (subtle.READS_THE_CLOCK, "replay", "or the clock"),
        (subtle.ANSWER_IN_SCORES, "secrets", "had answered 'give"),
        (subtle.ANSWER_IN_EVENT, "secrets", "from an event"),
        (subtle.NOT_ZERO_SUM, "payoffs", "but zero_sum is declared"),
    ],
    ids=name,
)
def test_a_broken_plugin_fails_the_right_check(variant, expected, words):
    error = failure(variant, effort=0.3 if expected == "samples" else 0.05)
    assert error.check == expected
    assert words in error.problem


@pytest.mark.slow
def test_an_answer_that_leaks_only_after_it_has_waited_is_found():
    game = tr.load("llama", players=3, variants=[subtle.ANSWER_IN_EVENT])
    with pytest.raises(ConformanceError, match="seat 0 had answered 'give"):
        check_moves(game, ["give 1", game.legal_actions(game.start(7), seat=1)[-1]], seed=7)


@pytest.mark.slow
def test_a_cache_that_ignores_the_seats_fails_again_in_a_new_process(tmp_path):
    error = failure(subtle.CACHE_IGNORES_SEATS, effort=0.2)
    assert (error.check, "@rule(cached=True)" in error.problem) == ("replay", True)
    done = subprocess.run(
        [sys.executable, "-c", f"{error.reproduction}\ntest_replay()"],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        capture_output=True,
        text=True,
    )
    assert "that has played Game('llama'" in done.stderr


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "setup"),
    [
        (subtle.TWO_OPTIONS, "options={'must_play': True, 'last_seat_may_draw': True}"),
        (subtle.OPTION_AND_SEATS, """players=5, variants=["option-and-seats"],"""),
        (subtle.ABOVE_THE_DEFAULT, "options={'hand_size': 14}"),
    ],
    ids=name,
)
def test_a_fault_of_some_set_ups_is_found_and_keeps_only_the_options_that_matter(variant, setup):
    assert setup in failure(variant).reproduction


def test_any_two_values_that_load_together_meet_in_a_set_up():
    setups = setups_of("llama", [], None, None, [])
    met = {pair for game in setups for pair in combinations(facts_of(game).items(), 2)}
    values = {
        "": range(2, 7),
        "hand_size": (6, 1, 7, 14),
        "end_score": (40, 1, 41, 82),
        "must_play": (False, True),
        "last_seat_may_draw": (False, True),
    }
    wanted = {
        ((a, x), (b, y)) for a, b in combinations(values, 2) for x in values[a] for y in values[b]
    }
    assert wanted - met == {(("", seats), ("hand_size", 14)) for seats in (4, 5, 6)}
    assert len(setups) < 30


@pytest.mark.slow
def test_may_lie_makes_the_samples_possible_and_the_fact_meant():
    assert check("llama", variants=[subtle.OWNING_UP], strict=True, **QUICK).notes == ()


@pytest.mark.slow
def test_a_variant_may_take_back_that_a_game_is_zero_sum():
    class Level(Race):
        zero_sum = True

    greedy = tr.replace(Race.payoffs, lambda rules, state: state.points)
    search = {"players": 2, "options": {"goal": 3}, "effort": 0.001}
    with pytest.raises(ConformanceError, match="zero_sum is declared"):
        check(Level, variants=[variant(greedy)], **search)
    assert check(Level, variants=[variant(greedy, zero_sum=False)], **search).games


@pytest.mark.slow
def test_a_tie_in_a_zero_sum_game_with_the_default_payoffs_is_no_fault():
    class Level(Race):
        zero_sum = True

        def scores(self, state):
            return (0, 0)

    assert check(Level, players=2, options={"goal": 3}, effort=0.001).notes == ()


NOTED = [
    (subtle.TOTAL, "hidden-fact:total", "after 'draw' (players=3"),
    (subtle.HIDDEN_CARDS_WATCHED, "hidden-fact:draw_pile", "is in the seen_by of a shuffle"),
    (subtle.UNSHUFFLED, "unshuffled:draw_pile", "one order whatever the seed"),
    (subtle.HIDDEN_TURN, "hidden-turn", "is to move, but seat"),
    (subtle.HIDDEN_END, "hidden-turn", "but the game is over if"),
    (subtle.WIDE_RESAMPLER, "resampler:face", "gives 0, which play never did"),
    (subtle.NARROW_RESAMPLER, "resampler:face", "the value 6, which its resampler never did"),
    (subtle.SPECTATOR_SEES_HANDS, "spectator:hands", "after setting up"),
    (subtle.SPECTATOR_HEARS, "spectator:aside", "seat 1 is told less"),
    (subtle.WORST_WINS, "winners", "where the lowest is best"),
    (subtle.NOBODY_WINS, "no-winner", "nobody won"),
]


@pytest.mark.slow
@pytest.mark.parametrize(("variant", "note", "words"), NOTED, ids=name)
def test_what_may_be_meant_is_a_note_and_fails_a_strict_check_unless_it_is_meant(
    variant, note, words, monkeypatch
):
    search = QUICK | {"effort": 0.3 if note.startswith("resampler") else 0.06}
    searched, run = [], Search.run

    def run_once(self, clock):
        """``strict`` changes nothing in the search itself."""
        if not searched:
            searched.extend([run(self, clock), self.notes])
        report, self.notes = searched
        return report

    monkeypatch.setattr(Search, "run", run_once)
    (found,) = check("llama", variants=[variant], **search).notes
    assert found.startswith(f"{note}: ")
    assert words in found
    error = failure(variant, strict=True, **search)
    assert error.check == note
    assert f'add "{note}" to the plugin\'s `intends`' in str(error)
    meant = tr.load("llama", players=3, variants=[attrs.evolve(variant, intends=[note])])
    assert noted([Note(note, "")], meant, 0, (), None) == []


@pytest.mark.slow
@pytest.mark.parametrize("variant", [subtle.TOTAL, subtle.NOBODY_WINS], ids=name)
def test_a_strict_failures_reproduction_fails_in_the_same_way_unless_it_is_meant(variant):
    search = QUICK | {"effort": 0.06, "strict": True}
    error, pasted = failure(variant, **search), {}
    exec(error.reproduction, pasted)
    (test,) = [value for key, value in pasted.items() if key.startswith("test_")]
    with pytest.raises(ConformanceError) as again:
        test()
    assert (again.value.check, again.value.moves) == (error.check, error.moves)
    meant = attrs.evolve(variant, intends=[error.check])
    assert check("llama", variants=[meant], **search).notes == ()


@pytest.mark.slow
def test_the_reproduction_of_a_whole_search_keeps_an_option_that_was_given_at_its_default():
    search = QUICK | {"options": {"hand_size": 6, "end_score": 20}, "effort": 0.06}
    error = failure(subtle.NOBODY_WINS, strict=True, **search)
    assert "options={'hand_size': 6, 'end_score': 20}" in error.reproduction


@pytest.mark.slow
def test_to_mean_one_fields_note_leaves_anothers_and_the_kind_covers_all():
    def notes(*intends):
        meant = attrs.evolve(subtle.TOTAL, intends=intends)
        game = tr.load("llama", players=2, variants=[meant])
        try:
            check_moves(game, ["draw"], seed=0, strict=True)
        except ConformanceError as error:
            return error.check

    assert (notes("hidden-fact:other"), notes("hidden-fact")) == ("hidden-fact:total", None)


@pytest.mark.slow
def test_a_fair_resampler_gets_no_note():
    assert check("llama", variants=[subtle.FAIR_RESAMPLER], **QUICK | {"effort": 0.3}).notes == ()


def saying(text):
    @attrs.frozen
    class Said(tr.Event):
        sentence = text

    return tr.load("llama", players=2, variants=[broken.emitting("saying", Said)])


@pytest.mark.slow
@pytest.mark.parametrize(
    "text",
    [
        "Seat 0 wins 🎉",
        "Love ❤️",
        "Done.\n",
        "« Encore ! »",
        "Yes 👍🏽",
        "Seat 1️⃣",
        "ผู้เล่นชนะ",
        "खिलाड़ी जीता।",
        "მოთამაშე იგებს.",
        "玩家赢了",
    ],
)
def test_an_emoji_or_a_script_with_no_capitals_makes_a_sentence(text):
    check_moves(saying(text), ["quit"], seed=0)


@pytest.mark.slow
@pytest.mark.parametrize("text", ["seat 0 wins 🎉", "Seat 0 wins", "Гравець виграє", "Seat 0:"])
def test_a_script_with_capitals_still_needs_one_and_an_ending(text):
    with pytest.raises(ConformanceError, match="must give a sentence"):
        check_moves(saying(text), ["quit"], seed=0)
