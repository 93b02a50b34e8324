"""The terminal game with more moves than fit on a screen."""

import pytest

import tabletop_rules as tr
from tests.cli.sitting import folder, tabletop  # noqa: F401
from tests.engine.toys import Race

pytestmark = pytest.mark.usefixtures("folder")


class Dialling(Race):
    name = "dialling"

    @tr.action("dial", choices=tr.Unlisted(int, int), any_order=True)
    def dial(self, state, low, high):
        return state.evolve(over=True)

    def legal_actions(self, state):
        pairs = [tr.Action("dial", low, high) for high in range(20) for low in range(high)]
        return [*super().legal_actions(state), *pairs]


def played(*lines):
    run = tabletop(f"play dialling --seats human --save game.json --plugin {__name__}", *lines)
    return run.out, [*map(str, tr.Match.load("game.json", plugins=[Dialling]).actions)]


def test_a_verb_with_many_moves_gets_a_page_and_the_others_all_show():
    out, _ = played()
    assert "1) dial 0 1" in out
    assert "1 to 24 of 190 'dial' moves." in out
    assert "25) dial" not in out
    assert "193) pass" in out


def test_more_turns_the_page_and_comes_round_to_the_first():
    out, _ = played(*["more"] * 8)
    assert "25) dial 1 7" in out
    assert "169 to 190 of 190" in out
    assert out.count("\n1 to 24 of 190") == 2


def test_a_search_keeps_each_moves_number():
    out, moves = played("more 77", "more 19 18", "190")
    assert "No: none of your moves has 77" in out
    assert "190) dial 18 19" in out
    assert moves == ["dial 18 19"]


def test_a_move_that_is_not_on_the_page_may_be_typed():
    out, moves = played("dial", "dial 3 x", "dial 19 17")
    assert "No: that could be dial 0 1, dial 3 13, dial 8 11, dial 18 19 or 186 more" in out
    assert "of up to 18 digits in place of 'x'" in " ".join(out.split())
    assert moves == ["dial 17 19"]


def test_an_argument_that_is_left_out_is_not_filled_in():
    out, moves = played("dial 18", "d 18 19")
    assert "No: that could be dial 18 19" in out
    assert moves == ["dial 18 19"]


class Offering(Race):
    name = "offering"

    @tr.action("offer", choices=tr.Unlisted(int))
    def offer(self, state, amount):
        return state.evolve(over=True)

    def legal_actions(self, state):
        return [tr.Action("offer", amount) for amount in range(100)]


def test_a_number_that_is_an_entry_and_another_moves_amount_is_asked_again():
    run = tabletop(f"play offering --seats human --plugin {__name__}", "5")
    assert "No: that could be offer 4 or offer 5: type the move" in run.out
