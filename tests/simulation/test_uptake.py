"""A comparison says "within noise" only of bots that were seen to play to the change."""

import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import compare, sweep
from tests.simulation.toys import HIGH, LOW, Grab, grab, high, low


@tr.variant("double")
class Double(Grab):
    """A known verb with more arguments."""

    def legal_actions(self, state):
        return [*super().legal_actions(state), tr.Action("take", 1, 1)]

    @tr.action("take", choices=[(1, 1)])
    def take_two(self, state, first, second):
        return self.take(state, first + second)


@tr.variant("shout")
class Shout(Grab):
    """A move out of turn, which nobody has to make."""

    def out_of_turn(self, state, seat):
        return [tr.Action("shout")] * (state.points[seat] == 0)

    @tr.action("shout", out_of_turn=True)
    def shout(self, state, seat):
        return state.with_entry("points", seat, 5)


@tr.variant("offer")
class Offer(Grab):
    """A question of its own, with no old move among the answers."""

    def set_up(self, state):
        return super().set_up(state).schedule(Offer.bonus.ask(0))

    @tr.decision("Seat {seat}: how large a bonus?")
    def bonus(self, state, seat):
        return [tr.Action("bonus", 0), tr.Action("bonus", 1)]

    @bonus.action("bonus", choices=range(2))
    def take_bonus(self, state, seat, points):
        return state.with_entry("points", seat, points)


@tr.variant("golf")
class Golf(Grab):
    """No new move at all, but the aim is turned round."""

    def scores(self, state):
        return tuple(-points for points in super().scores(state))


def plain(game, view, random):
    return next(
        (a for a in (HIGH, tr.Action("pass")) if a in view.legal_actions), view.legal_actions[0]
    )


def eager(game, view, random):
    return random.choice([a for a in view.legal_actions if a not in (LOW, HIGH)] or [HIGH])


def reader(game, view, random):
    return LOW if game.rules.scores(view.table.evolve(points=(1, 1)))[0] < 0 else HIGH


def verdict(variants, *bots, **options):
    games = grab(faces=6), grab(variants=variants, **{"faces": 6, **options})
    comparison = compare(*games, [bots[0], bots[-1]], games=40, seed=1)
    text = " ".join(comparison.verdict)
    assert comparison.to_json()["used_change"] == ("No verdict" not in text)
    assert comparison.used_change or "Within noise" not in text
    return text


@pytest.mark.parametrize(
    ("variant", "move", "chances"), [(Double, "take 1 1", 80), (Shout, "shout", 40)]
)
def test_a_new_move_that_is_never_chosen_gives_no_verdict(variant, move, chances):
    assert verdict([variant], plain).startswith(
        "No verdict, since the bots did not use the change: "
        f"plain never chose a new move such as '{move}', in {chances} chances."
    )


@pytest.mark.parametrize("variant", [Double, Shout, Offer])
def test_bots_that_choose_the_new_moves_get_a_verdict(variant):
    assert "No verdict" not in verdict([variant], eager)


@pytest.mark.parametrize("other", ["random", eager])
def test_another_bot_that_uses_the_move_does_not_cover_for_one_that_ignores_it(other):
    assert "plain never chose" in verdict([Double], plain, other)


def test_one_new_move_does_not_cover_for_another_unless_the_bot_weighs_them_by_the_rules():
    def doubler(game, view, random):
        wishes = tr.Action("take", 1, 1), tr.Action("pass"), HIGH
        return next(each for each in wishes if each in view.legal_actions)

    assert "never chose a new move such as 'shout'" in verdict([Double, Shout], doubler)
    assert "No verdict" not in verdict([Double, Shout], tr.Bot("trained", doubler))
    assert "trained never chose" in verdict([Double, Shout], tr.Bot("trained", plain))


def test_always_giving_one_answer_to_a_new_question_is_no_use_of_it():
    text = verdict([Offer], plain)
    assert text.startswith("Games are longer, by 1.0")
    assert "No verdict on mean score or first-seat advantage: nothing shows that plain" in text


def test_a_changed_aim_gets_a_verdict_only_from_bots_that_play_to_it():
    assert "nothing shows that high plays to the change" in verdict([Golf], high)
    assert "nothing shows that high plays to the change" in verdict([Golf], reader, high)
    assert "nothing shows that random plays to the change" in verdict([Golf], "random")
    assert "Within noise: first-seat advantage" in verdict([Golf], reader, "random")
    assert "No verdict" not in verdict([Golf], "ismcts:8")


def test_other_moves_on_another_table_do_not_show_that_a_bot_knows_of_the_change():
    def by_parity(game, view, random):
        return HIGH if view.scores[0] % 2 else LOW

    assert "nothing shows that by_parity" in verdict([], by_parity, stream="other")


def test_bots_that_only_sit_elsewhere_have_not_played_to_the_change():
    @tr.variant("pairs")
    class Pairs(Grab):
        def teams(self, state):
            return [(0, 1), (2, 3)]

    found = compare(grab(4), grab(4, [Pairs]), [high, high, low, low], games=40, seed=1)
    assert "nothing shows that high or low plays" in " ".join(found.verdict)


def test_random_play_is_called_that():
    assert "The bots move at random, so this describes random play." in verdict([Double], "random")
    assert "random" not in verdict([Double], eager)


def test_a_sweep_names_a_set_up_whose_new_move_is_ignored():
    text = str(sweep(Grab, [plain] * 2, variants=[[], Double, Golf], games=4, seed=1))
    assert text.count("do not show") == 1
    assert "The figures for double do not show what its rules do: plain never chose" in text


def test_workers_see_the_same():
    games = grab(faces=6), grab(variants=[Double], faces=6)
    found = [compare(*games, [plain, eager], games=40, seed=1, jobs=jobs) for jobs in (1, 2)]
    assert found[0].verdict == found[1].verdict
