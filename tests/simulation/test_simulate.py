import json
import pickle
import random
from collections import Counter

import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.simulation import simulate
from tabletop_rules.simulation.intervals import wilson
from tabletop_rules.simulation.playing import deal_seed
from tests.simulation import toys
from tests.simulation.toys import grab, high, low


def rates(standings):
    return [each.win_rate for each in standings]


def test_bots_rotate_through_the_seats():
    report = simulate(grab(4), [low, high, low, low], games=8)
    assert rates(report.bots) == [0, 1, 0, 0]
    assert [bot.score for bot in report.bots] == [0, 1, 0, 0]
    assert rates(report.seats) == [0.25] * 4


def test_an_unfair_seat_shows_by_seat_and_not_by_bot():
    report = simulate(grab(3, head_start=5), [low, high, low], games=9)
    assert rates(report.seats) == [1, 0, 0]
    assert rates(report.bots) == [1 / 3] * 3
    assert report.seats[0].score == pytest.approx(5 + 1 / 3)


def test_a_shared_win_is_split():
    report = simulate(grab(5), [high, high, low, high, low], games=5)
    assert rates(report.bots) == [1 / 3, 1 / 3, 0, 1 / 3, 0]
    assert report.bots[0].win_rate_interval == wilson(1 / 3, 5)


def test_win_rates_and_scores_agree_with_the_exact_odds():
    # One point ahead on a six-sided die: 21 of 36 rolls win and 5 tie.
    best = simulate(grab(faces=6), [high, low], games=1000, seed=1).bots[0]
    assert best.win_rate_interval[0] < 23.5 / 36 < best.win_rate_interval[1]
    assert best.score_interval[0] < 3.5 < best.score_interval[1]
    width = 2 * 1.96 * (35 / 12 / 1000) ** 0.5
    assert best.score_interval[1] - best.score_interval[0] == pytest.approx(width, rel=0.05)


def test_the_report_is_what_playing_the_same_games_by_hand_gives():
    game, lengths, totals = tr.load("llama", players=2), [], [0, 0]
    for number in range(6):
        match = tr.Match.start(game, deal_seed("3", number))
        while not game.is_over(match.state):
            match = match.play(game.legal_actions(match.state)[0])
        lengths.append(match.move_count)
        totals = [a + b for a, b in zip(totals, game.scores(match.state), strict=True)]
    report = simulate(game, [lambda game, view, random: view.legal_actions[0]] * 2, games=6, seed=3)
    assert [seat.score for seat in report.seats] == [total / 6 for total in totals]
    assert dict(report.length.counts) == Counter(lengths)
    assert (report.length.shortest, report.length.longest) == (min(lengths), max(lengths))
    assert report.length.mean == sum(lengths) / 6


def test_each_game_has_its_own_deal_and_each_seat_its_own_generator():
    seen = []

    def spy(game, view, random):
        assert isinstance(view, tr.View)
        seen.append((view.table.hands[view.seat], random.random()))
        return "quit"

    simulate(tr.load("llama", players=2, options={"end_score": 1}), [spy, spy], games=10, seed=1)
    assert len({hand for hand, _ in seen}) > 15
    assert len({number for _, number in seen}) == len(seen) == 20


def test_a_bots_generator_is_not_seeded_with_the_deal():
    states = []

    def spy(game, view, random):
        states.append(random.getstate())
        return toys.LOW

    simulate(grab(), [spy, spy], games=1, seed=1)
    deal = deal_seed("1", 0)
    assert not {random.Random(s).getstate() for s in (1, "1", deal, int(deal, 16))} & set(states)


def test_a_drawn_seed_is_reported_and_gives_the_report_again():
    def run(seed):
        return simulate(grab(faces=100), ["random", "random"], games=5, seed=seed)

    first = run(None)
    assert run(first.seed) == first
    assert run(None).seed != first.seed
    assert run(1) == run("1")
    assert run(1).bots != run(2).bots


def test_a_game_past_the_move_limit_counts_as_unfinished():
    game = tr.load("llama", players=2)
    report = simulate(game, ["random", "random"], games=40, seed=1, move_limit=12)
    assert report.games == 40
    assert 0 < report.unfinished < 40
    assert sum(rates(report.bots)) == pytest.approx(1 - report.unfinished / 40)
    assert report.length.longest == 12
    assert f"Unfinished after 12 moves: {report.unfinished} games" in str(report)


def test_a_game_that_ends_on_the_last_move_allowed_is_finished():
    assert simulate(grab(), [low, low], games=1, move_limit=2).unfinished == 0
    assert simulate(grab(), [low, low], games=1, move_limit=1).unfinished == 1


def test_a_move_that_no_bot_chose_is_named():
    game = tr.load("llama", players=2)
    report = simulate(game, [lambda game, view, random: "QUIT"] * 2, games=2)
    assert report.unused_verbs == ("draw", "play")
    assert "No bot ever chose 'draw' or 'play' in llama, so the figures say" in str(report)
    assert "No bot" not in str(simulate(game, ["random"] * 2, games=9, seed=1))


def test_progress_rises_to_the_number_of_games():
    calls = []
    simulate(grab(), [low, low], games=50, progress=calls.append)
    assert calls == sorted(set(calls))
    assert calls[-1] == 50


def test_the_json_has_these_keys_and_no_timing():
    report = simulate(grab(), [high, "fixed:0"], games=1, seed=7, plugins=[toys])
    data = json.loads(json.dumps(report.to_json(), allow_nan=False))
    assert data["bots"][1] == {
        "name": "fixed:0",
        "win_rate": 0,
        "win_rate_interval": [0, pytest.approx(0.7935, abs=1e-4)],
        "score": 0,
        "score_interval": None,
    }
    assert [each["name"] for each in data.pop("bots")] == ["high", "fixed:0"]
    assert [each["name"] for each in data.pop("seats")] == ["seat 0", "seat 1"]
    alone = {"interval": None, "reason": "too few games", "games": 1}
    assert data.pop("measures")["margin"] == {"mean": 1, **alone}
    assert data == {
        "game": "grab",
        "players": 2,
        "variants": [],
        "options": dict(report.game.options),
        "seed": "7",
        "games": 1,
        "unfinished": 0,
        "unused_verbs": ["wait"],
        "sides": [],
        "move_limit": 10_000,
        "length": {"mean": 2, "interval": None, "shortest": 2, "longest": 2, "counts": [[2, 1]]},
    }
    assert pickle.loads(pickle.dumps(report)) == report


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"game": "grab"}, "expected a game"),
        ({"bots": "random,random"}, "bots is a list"),
        ({"bots": ["random"]}, "one bot for each seat, not 1"),
        ({"bots": ["random", 3]}, "a bot is a name"),
        ({"bots": ["random", "randm"]}, "did you mean 'random'"),
        ({"games": 0}, "games is a whole number from 1"),
        ({"games": 2.5}, "games is a whole number from 1"),
        ({"jobs": True}, "jobs is a whole number from 1"),
        ({"move_limit": -1}, "move_limit is a whole number from 1"),
        ({"seed": 1.5}, "a seed is"),
        ({"progress": True}, "progress is a function"),
        ({"rows": "yes"}, "rows is True, False or a function"),
        ({"events": None}, "events is True or False"),
        ({"measures": [len]}, "measures maps names to functions"),
        ({"measures": {1: len}}, "a measure's name is text"),
        ({"measures": {"x": 1}}, "the measure 'x' is a function"),
        ({"measures": {"score_0": len}}, "'score_0' is taken"),
        ({"executor": 4}, "expected a concurrent.futures.Executor"),
        ({"executor": 4, "scheduler": "x"}, "not both"),
        ({"scheduler": ""}, "a scheduler is an address"),
    ],
)
def test_an_argument_that_does_not_fit_is_refused(arguments, message):
    with pytest.raises(tr.SetupError, match=message):
        simulate(**{"game": grab(), "bots": ["random", "random"], **arguments})


def test_a_report_prints_when_the_caller_settles_a_default_that_two_variants_dispute():
    rivals = [
        tr.Variant(name, game="llama", changes=[tr.replace(LlamaRules.end_score, score)])
        for name, score in (("long", 60), ("short", 20))
    ]
    game = tr.load("llama", players=2, variants=rivals, options={"end_score": 20})
    report = simulate(game, ["random", "random"], games=2, seed=1)
    assert str(report).startswith("llama + long + short, end_score=20, 2 seats")


def test_a_custom_deck_is_named_by_its_size():
    deck = tr.load("ouch", players=2).options["deck"][:16]
    game = tr.load("ouch", players=2, options={"deck": [{**card, "count": 1} for card in deck]})
    assert str(simulate(game, ["random"] * 2, games=1)).startswith(
        "ouch, deck of 16 cards, 2 seats"
    )
