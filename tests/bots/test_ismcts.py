import pickle
import subprocess
import sys
from random import Random

import pytest

import tabletop_rules as tr
from tabletop_rules.bots import budget
from tabletop_rules.bots.pacing import hurried
from tabletop_rules.bots.search import Ismcts
from tabletop_rules.bots.tree import Tree
from tabletop_rules.simulation import simulate
from tests.bots.puzzles import Nim, Orchard, Shells
from tests.hard_cases import pass_left, peek, tricks


def nim(*plugins, variants=(), **options):
    return tr.load("nim", players=2, variants=variants, options=options, plugins=[Nim, *plugins])


def opening(game, bot="ismcts", seed=0):
    bot = tr.load_bot(bot, game) if isinstance(bot, str) else bot
    return str(bot(game, game.view(game.start(1), 0), Random(seed)))


@pytest.fixture
def iterations(monkeypatch):
    begun, iterate = [], Tree.iterate
    monkeypatch.setattr(Tree, "iterate", lambda *args: begun.append(1) or iterate(*args))
    return begun


def counting_nim(**options):
    """The game, and a list that grows by one with each move made in it."""
    moves = []

    @tr.refine(Nim.take)
    def take(rules, previous, state, count):
        moves.append(state.left)
        return previous(state, count)

    return nim(variants=[tr.Variant("counted", game="nim", changes=[take])], **options), moves


@pytest.mark.parametrize("heap", [3, 5, 6, 7, 9, 10])
def test_it_looks_ahead_to_the_one_winning_move(heap):
    assert opening(nim(heap=heap)) == f"take {heap % 4}"


def test_it_makes_no_plan_that_needs_an_unseen_secret():
    game = tr.load("shells", players=2, plugins=[Shells])
    assert {opening(game, "ismcts:300", seed) for seed in range(3)} == {"settle"}


def test_it_overrules_a_poor_heuristic():
    timid = tr.Bot("heuristic", lambda game, view, random: view.legal_actions[0], game="nim")
    assert opening(nim(timid, heap=7)) == "take 3"


def test_it_follows_the_heuristic_until_it_knows_better():
    wise = tr.Bot("heuristic", lambda g, view, r: tr.Action("take", view.table.left % 4 or 1))
    assert {opening(nim(wise, heap=43), "ismcts:6", seed) for seed in range(5)} == {"take 3"}


def test_it_ignores_a_heuristics_illegal_move():
    lost = tr.Bot("heuristic", lambda game, view, random: tr.Action("take", 9))
    assert opening(nim(lost, heap=3)) == "take 3"


def test_it_knows_that_low_scores_win():
    game = tr.load("llama", players=2, options={"end_score": 1})
    report = simulate(game, ["ismcts:24", "random"], games=20, seed=1)
    assert report.bots[0].win_rate_interval[0] > 0.5


def test_one_generator_gives_one_move():
    game = nim(heap=40)
    moves = [opening(game, "ismcts:9", seed) for seed in range(8)]
    assert moves == [opening(game, "ismcts:9", seed) for seed in range(8)]
    assert len(set(moves)) > 1


def test_a_budget_in_iterations_is_kept(iterations):
    opening(nim(heap=40), "ismcts:50")
    assert len(iterations) == 50


def test_the_usual_budget_bounds_the_moves_in_a_game_that_never_ends():
    game, moves = counting_nim(heap=10**9)
    opening(game)
    assert 0 < len(moves) < 13_000


@pytest.mark.parametrize(
    ("bot", "clock", "most"), [("ismcts", "thread_time", 0.9), ("ismcts:2.5s", "perf_counter", 2.5)]
)
def test_slow_rules_are_cut_off_in_the_middle_of_an_iteration(monkeypatch, bot, clock, most):
    game, moves = counting_nim(heap=10**9)
    monkeypatch.setattr(budget.time, clock, lambda: 0.01 * len(moves))
    opening(game, hurried(tr.load_bot(bot, game)))
    assert most <= 0.01 * len(moves) < most + 0.05


def test_away_from_a_table_no_clock_changes_the_usual_search(monkeypatch):
    game, moves = counting_nim(heap=60)
    opening(game)
    quick, moves[:] = [*moves], []
    for clock in ("thread_time", "perf_counter"):
        monkeypatch.setattr(budget.time, clock, lambda: float(len(moves)))
    opening(game)
    assert moves == quick


def test_in_a_long_game_it_goes_by_the_scores_a_few_moves_on():
    game = tr.load("orchard", players=2, plugins=[Orchard])
    assert {opening(game, seed=seed) for seed in range(3)} == {"pick 9"}


def test_a_trained_guide_judges_where_a_rollout_is_cut_off():
    class Knowing(tr.Bot):
        def value(self, view):
            return 1 if (view.table.left % 4 == 0) != (view.seat == view.to_move) else -1

    def keep_fours(game, view, random):  # it knows how to keep a win, but not how to get one
        return tr.Action("take", 1 if view.table.left == 1003 else view.table.left % 4 or 1)

    search = Ismcts(budget.Budget(iterations=60), Knowing("knowing", keep_fours))
    assert opening(nim(heap=1003), search) == "take 3"


@pytest.mark.slow
def test_a_policy_in_a_file_can_guide_it(tmp_path, iterations):
    learning, game = pytest.importorskip("tabletop_rules.learning"), nim(heap=40)
    learning.train(game, decisions=1000, seed=1).save(tmp_path / "nim.policy")
    bot = tr.load_bot(name := f"trained:{tmp_path / 'nim.policy'}+ismcts:12", game)
    assert (bot.name, bot.choose.guide.decisions >= 1000) == (name, True)
    assert opening(game, pickle.loads(pickle.dumps(bot))) == opening(game, bot)
    assert 0 < len(iterations) <= 2 * 12


def test_with_more_moves_than_iterations_it_still_searches(iterations):
    assert opening(nim(heap=500, most=500), "ismcts:20").startswith("take ")
    assert len(iterations) == 20


def test_a_forced_move_is_not_searched():
    game, moves = counting_nim(heap=1)
    assert (opening(game), moves) == ("take 1", [])


def test_a_view_with_no_move_is_refused():
    game = nim()
    with pytest.raises(tr.SetupError, match="to move"):
        tr.load_bot("ismcts", game)(game, game.view(game.start(), 1), Random())


@pytest.mark.parametrize("text", ["", "0", "0s", "-5", "1.5", "s", "infs", "nans", "1e3", "9" * 99])
def test_a_budget_that_makes_no_sense_is_refused(text):
    with pytest.raises(tr.SetupError, match="as in ismcts:500"):
        tr.load_bot(f"ismcts:{text}", nim())


def test_a_bot_with_a_budget_pickles():
    bot = tr.load_bot("ismcts:.5s", nim())
    assert pickle.loads(pickle.dumps(bot)) == bot


@pytest.mark.parametrize(
    ("name", "variants"),
    [
        ("llama", ["party", "no-drama", "peek", "pass-left"]),
        ("llama-dice", []),
        ("ouch", []),
        ("tricks", []),
    ],
)
def test_it_plays_any_game_legally(name, variants):
    game = tr.load(name, players=3, variants=variants, plugins=[pass_left, peek, tricks])
    bots = ["ismcts:1", "ismcts:2", "ismcts:8"]
    assert simulate(game, bots, games=1, seed=1, move_limit=40).length.shortest > 5


@pytest.mark.slow
@pytest.mark.parametrize("name", ["llama", "llama-dice"])  # Ouch! takes minutes: see benchmarks/
def test_even_a_small_budget_beats_random(name):
    report = simulate(tr.load(name, players=2), ["ismcts:30", "random"], games=16, seed=1)
    assert report.bots[0].win_rate_interval[0] > 0.5


def test_finding_the_bots_does_not_import_the_search():
    script = (
        "import sys, tabletop_rules as tr; tr.catalog();"
        "print(*[name for name in sys.modules if name.startswith('tabletop_rules.bots')])"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == ["tabletop_rules.bots"]


def test_a_heuristic_that_cannot_be_loaded_is_an_error_and_not_random_play():
    rival = tr.Bot("heuristic", lambda game, view, random: view.legal_actions[0], game="llama")
    game = tr.load("llama", players=2, plugins=[rival])
    with pytest.raises(tr.PluginError, match="more than one plugin offers the bot 'heuristic'"):
        tr.load_bot("ismcts:5", game)(game, game.view(game.start(7), 0), Random(1))
