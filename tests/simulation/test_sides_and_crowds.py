"""Simulations with sides, and with several seats that may move."""

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import BotError, compare, reproduce, simulate
from tests.engine.crowds import Crowded, crowd, shared
from tests.engine.toys import after, variant

PARTNERS = shared(
    4,
    teams=lambda rules, state: [(0, 2), (1, 3)],
    scores=lambda rules, state: (state.total, 6) * 2,
)


def test_a_sides_win_counts_in_full_for_each_of_its_seats():
    moves = iter(["add 0"] * 6 + ["add 3"] * 42)
    report = simulate(PARTNERS, [lambda game, view, random: next(moves)] * 4, games=8, seed=1)
    assert [seat.win_rate for seat in report.seats] == [7 / 8, 1 / 8] * 2
    sides = [(side.name, side.win_rate, side.score) for side in report.sides]
    assert sides == [("seats 0 and 2", 7 / 8, 18 * 7 / 8), ("seats 1 and 3", 1 / 8, 6)]
    assert "By side" in str(report)
    assert report.to_json()["sides"][0]["win_rate"] == 7 / 8


def test_a_report_has_no_sides_where_each_seat_is_alone():
    report = simulate(shared(2), ["random"] * 2, games=2, seed=1)
    assert (report.sides, "By side" in str(report), report.to_json()["sides"]) == ((), False, [])


def test_sides_that_are_settled_in_play_count_over_their_own_games():
    def teams(rules, state):
        return [[0], [1, 2, 3]] if state.total % 2 else [[0, 1], [2, 3]]

    game = shared(4, teams=teams, winners=lambda rules, state: (0,))
    result = compare(PARTNERS, game, ["random"] * 4, games=20, seed=1)
    alone = round(20 * (1 - result.changed.seats[1].win_rate))
    assert [(side.name, side.win_rate) for side in result.changed.sides[:2]] == [
        (f"seat 0, in {alone} games", 1),
        (f"seats 0 and 1, in {20 - alone} games", 1),
    ]


def keen(game, view, random):
    return view.legal_actions[-1 if view.seat == view.table.turn else 0]


@pytest.mark.parametrize("out_of_turn", [True, False])
def test_no_seat_is_favoured_in_a_race(out_of_turn):
    """All but seat 0 hold an even card, and the first to throw it or to claim wins."""

    def rigged(state):
        cards = tr.Pile(map(tr.Card, ["1", "2", "4", "6"]))
        return state.evolve(hands=cards.deal(4, 1)[0], points=(3,) * 4)

    changes = [after(Crowded.set_up, rigged)]
    changes += [] if out_of_turn else [after(Crowded.out_of_turn, lambda moves: [])]
    report = simulate(
        crowd(variant(*changes, game="crowd"), players=4), [keen] * 4, games=600, seed=1
    )
    assert [seat.win_rate for seat in report.seats] == pytest.approx([0, *[1 / 3] * 3], abs=0.06)


def test_declining_is_no_move_and_one_seed_gives_one_report_on_any_workers():
    def shy(game, view, random):
        return "pass" if view.seat not in view.movers else view.legal_actions[0]

    report = simulate(crowd(), [shy] * 3, games=3, seed=1)
    assert (report.length.shortest, report.length.longest) == (12, 12)
    assert report.unused_verbs == ("claim", "offer", "throw")
    runs = [simulate(crowd(), ["random"] * 3, games=30, seed=1, jobs=jobs) for jobs in (1, 2)]
    assert runs[0] == runs[1]


@pytest.mark.parametrize("seed", range(8))
def test_a_bots_fault_is_reproduced_with_its_generator(seed):
    def fickle(game, view, random):
        if (number := random.random()) < 0.3:
            raise ValueError(number)
        return random.choice(view.legal_actions)

    with pytest.raises(BotError) as caught:
        simulate(crowd(), [fickle] * 3, games=9, seed=seed)
    match = tr.Match.loads(caught.value.record, plugins=[Crowded])
    with pytest.raises(ValueError, match=str(caught.value.__notes__[0].split()[-1])):
        reproduce(match, fickle, seat=caught.value.seat)
