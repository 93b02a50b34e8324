import json
import math
from collections import Counter
from fractions import Fraction
from itertools import permutations
from random import Random

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import tournament
from tabletop_rules.simulation.ratings import meetings, ratings
from tabletop_rules.simulation.seating import round_robin
from tests.engine.crowds import shared
from tests.simulation.toys import Grab, grab, high, low

ELO = 400 / math.log(10)


def alone(seats):
    return tuple(zip(range(seats)))


def duels(wins):
    """Results from how often each bot beat each other."""
    return Counter(
        {((min(a, b), max(a, b), Fraction(a < b)),): games for (a, b), games in wins.items()}
    )


@pytest.mark.parametrize("bots", [2, 3, 5])
@pytest.mark.parametrize("seats", [2, 3, 4, 6])
def test_each_run_of_games_gives_every_bot_every_seat_and_the_most_bots_a_game(bots, seats):
    games = [round_robin(bots, alone(seats), number) for number in range(7 * bots)]
    for start in range(0, len(games), bots):
        assert {tuple(sorted(seat)) for seat in zip(*games[start : start + bots], strict=True)} == {
            tuple(range(bots))
        }
    assert {len(set(game)) for game in games} == {min(bots, seats)}


@pytest.mark.parametrize(("bots", "seats"), [(4, 2), (4, 4), (5, 3)])
def test_every_seating_comes_once_before_any_comes_again(bots, seats):
    games = [tuple(round_robin(bots, alone(seats), n)) for n in range(math.perm(bots, seats))]
    assert sorted(games) == list(permutations(range(bots), seats))


def test_partners_and_copies_of_one_bot_do_not_meet():
    merits = [(3,), (2,), (1,), (2,)]
    assert meetings([0, 1, 0, 2], ((0, 1), (2, 3)), merits) == ((0, 1, 0), (0, 2, 1), (1, 2, 0.5))


def test_three_wins_in_four_are_191_points_with_the_interval_of_the_log_odds():
    (top, (interval, _)), (bottom, _) = ratings(2, duels({(0, 1): 7500, (1, 0): 2500}))
    margin = 1.96 * ELO * math.sqrt(1 / 7500 + 1 / 2500) / 2
    assert (top - bottom, top + bottom) == pytest.approx((190.849, 0), abs=1e-3)
    assert interval == pytest.approx((top - margin, top + margin), abs=0.01)


def test_results_in_the_very_odds_of_known_strengths_give_those_strengths():
    strengths = [1, 2, 6, 300]
    wins = {(a, b): strengths[a] * (a + b) for a, b in permutations(range(4), 2) if a + b != 3}
    found = [rating for rating, _ in ratings(4, duels(wins))]
    assert [10 ** ((each - found[0]) / 400) for each in found] == pytest.approx(strengths)


@pytest.mark.parametrize("bots", [2, 3, 8, 30])
def test_ratings_and_their_intervals_are_those_of_scipys_solvers(bots):
    scipy, np = pytest.importorskip("scipy"), pytest.importorskip("numpy")
    random = Random(bots)
    wins = {(a, b): random.randint(1, 3 + 40 * a) for a, b in permutations(range(bots), 2)}
    signs = np.array([np.eye(bots)[a] - np.eye(bots)[b] for a, b in wins])
    games = np.array([*wins.values()])

    def upsets(strengths):
        return scipy.special.expit(-signs @ strengths)

    def squares(weights):
        return signs.T * weights @ signs

    fit = scipy.optimize.root(lambda x: games * upsets(x) @ signs + x.sum(), [0] * bots, tol=1e-12)
    upset, z = upsets(fit.x), scipy.stats.norm.ppf(0.975)
    bread = scipy.linalg.pinvh(squares(games * upset * (1 - upset)), rtol=1e-9)
    filling = squares(games * upset**2 + z**2 / bots * upset * (1 - upset))
    margins = z * np.sqrt(np.diag(bread @ filling @ bread))
    found = [(rating, *bounds.interval) for rating, bounds in ratings(bots, duels(wins))]
    known = ELO * np.transpose([fit.x, fit.x - margins, fit.x + margins])
    assert np.array(found) == pytest.approx(known, abs=1e-6)


def test_nothing_but_draws_still_leaves_room():
    result = tournament(grab(), [low, tr.Bot("same", low)], games=20)
    assert result.ratings["low"].mean == 0
    assert result.ratings["low"].interval[1] > 20


def test_a_game_with_known_odds_gets_its_rating():
    # One point ahead on a six-sided die: 21 of 36 rolls win and 5 tie.
    result = tournament(grab(faces=6), [low, high], games=600, seed=1)
    assert list(result.ratings) == [bot.name for bot in result.bots] == ["high", "low"]
    rating, meeting = result.ratings["high"].interval, result.head_to_head["high"]["low"]
    assert rating[0] < ELO * math.log(23.5 / 12.5) / 2 < rating[1] < rating[0] + 30
    assert meeting.interval[0] < 23.5 / 36 < meeting.interval[1]
    assert meeting.mean == result.bots[0].win_rate == 1 - result.head_to_head["low"]["high"].mean
    data = json.loads(json.dumps(result.to_json(), allow_nan=False))
    assert data["head_to_head"]["high"]["low"]["games"] == data["games"] == 600


def test_a_bot_that_always_wins_gets_no_interval_and_the_reason():
    result = tournament(grab(3), [low, high], games=10)
    assert (result.ratings["high"].interval, result.ratings["high"].reason) == (
        None,
        "too one-sided",
    )
    assert result.ratings["high"].mean == pytest.approx(ELO * math.log(10.5 / 0.5) / 2)
    assert "never finished ahead" in str(result)


def test_payoffs_decide_and_then_scores_the_right_way_round():
    class Golf(Grab):
        name, low_score_wins = "golf", True

        def payoffs(self, state):
            return (0,) * self.players if self.laps == 1 else state.points

    for laps, best in ((1, "low"), (2, "high")):
        result = tournament(tr.load(Golf, players=2, options={"laps": laps}), [high, low], games=2)
        assert result.bots[0].name == best


def test_unfinished_games_are_draws():
    result = tournament(grab(), [high, low], games=4, move_limit=1)
    assert (result.unfinished, result.head_to_head["high"]["low"].mean) == (4, 0.5)


def test_one_bot_plays_a_whole_side():
    game = shared(4, teams=lambda rules, state: [(0, 3), (1, 2)])
    bots = ["random", tr.Bot("first", lambda game, view, random: view.legal_actions[0])]
    for row in tournament(game, bots, games=6, rows=True).rows:
        assert row["bot_0"] == row["bot_3"] != row["bot_1"] == row["bot_2"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"bots": [low]}, "two bots or more"),
        ({"bots": [low, high, low]}, "two bots are called 'low'"),
        ({"games": 1}, "2 bots need 2 games or more"),
        ({"game": grab(1)}, "only one side"),
        ({"game": shared(2, teams=lambda rules, state: [(0, 1)])}, "only one side"),
    ],
)
def test_an_argument_that_does_not_fit_is_refused(arguments, message):
    with pytest.raises(tr.SetupError, match=message):
        tournament(**{"game": grab(), "bots": [low, high], **arguments})
