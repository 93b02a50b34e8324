"""The terminal asks for an amount, some cards or a text, and free text stays text."""

import csv
import json
from pathlib import Path

import pytest

import tabletop_rules as tr
from tests.cli.sitting import folder, tabletop  # noqa: F401
from tests.rules.open_game import Bazaar

pytestmark = pytest.mark.usefixtures("folder")
BOUNDS = "a number from 4 to 1000000000"


class Market(Bazaar):
    """Its hands are known, a discard may be empty, and it has a verb that is also a command."""

    name = "market"

    def set_up(self, state):
        state = state.evolve(stock=tr.Pile(self.deck()))
        return self.move_cards(state, [*map(tr.Card, "aabc")], "stock", ("hands", 0))

    def legal_actions(self, state):
        word = tr.AnyText(lambda text: text != "taken", examples=["=1+1"])
        return [
            tr.Action("wait"),
            tr.Action("bet", tr.Between(4, self.limit)),
            tr.Action("discard", tr.SomeOf(state.hands[state.turn], range(3))),
            tr.Action("name", word, tr.Between(1, 3)),
            tr.Action("help", tr.Between(1, 2)),
        ]

    @tr.action("help")
    def aid(self, state, times: int):
        return state

    def explain(self, state, action):
        return tr.Refusal("taken", "that name is taken") if "taken" in action.args else None

    def paint(self, card):
        return tr.Styled("[big cat]" if card.name == "c" else f"[{card}]")


def played(*lines, more=""):
    command = f"play market --seats human,random --save game.json --plugin {__name__} {more}"
    run = tabletop(command, *lines)
    assert run.status == 0, run.err
    moves = tr.Match.load("game.json", plugins=[Market]).actions
    return " ".join(run.out.split()), [*map(str, moves[::2])]


def test_the_menu_has_one_entry_for_an_open_move_with_its_bounds():
    out, _ = played()
    assert "3) bet 4..1000000000" in out
    assert "4) discard (0 to 2 of the cards a a b big cat)" in out
    assert "5) name TEXT 1..3" in out


@pytest.mark.parametrize(
    ("lines", "move"),
    [
        (["3", "70"], "bet 70"),
        (["bet", "1000000000"], "bet 1000000000"),
        (["b", "4"], "bet 4"),
        (["BET 70"], "bet 70"),
        (["b 70"], "bet 70"),
        (["discard", "b a"], "discard a b"),
        (["discard", "[a] [a]"], "discard a a"),
        (["discard", "big cat a"], "discard a c"),
        (["d a bi"], "discard a c"),
        (["discard", "-"], "discard"),
        (["discard -"], "discard"),
        (["name", "Old  Oak", "2"], "name Old Oak 2"),
        (["name Old Oak 2"], "name Old Oak 2"),
        (["n Old Oak 2"], "name Old Oak 2"),
        (["help", "2"], "help 2"),
        (["bet", "", "wait"], "wait"),
    ],
)
def test_what_is_open_is_asked_for_or_typed_with_the_move(lines, move):
    assert played(*lines)[1] == [move]


@pytest.mark.parametrize("word", ["undo", "exit", "/exit", "rules", "?", "more", "1", "-"])
def test_a_command_is_free_text_too(word):
    assert played("name", word, "1", f"name {word} 2")[1] == [f"name {word} {n}" for n in (1, 2)]


@pytest.mark.parametrize("bad", ["3", "1000000001", "lots", "4.5", "4 5", "9" * 5000])
def test_a_bad_amount_gets_the_bounds(bad):
    out, moves = played(f"bet {bad}", "bet", bad, "5")
    assert [BOUNDS in each.split("Seat 0>")[0] for each in out.split("No: ")[1:]] == [True, True]
    assert moves == ["bet 5"]


def test_bad_input_loses_no_earlier_part():
    out, moves = played("name", "taken", "x" * 41, "fig", "7", "3", "discard", "b b", "z", "b")
    assert "No: that name is taken" in out
    assert "No: type a text that the rules allow, of up to 40 characters" in out
    assert "No: type a number from 1 to 3 Count>" in out
    assert out.count("No: type 0 to 2 of the cards a a b big cat ('-' for none)") == 2
    assert moves == ["name fig 3", "discard b"]


def test_a_slip_is_not_taken_for_free_text():
    assert played("wiat 2")[1] == []


def test_a_command_works_while_an_amount_is_asked_for():
    assert played("bet", "exit", "wait")[1] == []


@pytest.mark.parametrize("text", ["[red]x[/]", "[/b]", "{seat}", ":cat:", "yes", "Hand", "Seat 0"])
def test_free_text_is_no_markup_and_is_not_translated(text):
    out, moves = played(f"name {text} 1", more="--language de --names Ann")
    assert moves == [f"name {text} 1"]
    assert f"Ann names {text}: 1." in out
    assert f"Names: {text}" in out
    assert f"{text}: 1." in tabletop(f"replay game.json --plugin {__name__}").out


def test_a_simulation_counts_verbs_and_no_cell_is_a_formula():
    run = tabletop(f"simulate market --games 20 --csv rows.csv --plugin {__name__}")
    assert run.status == 0, run.err
    with open("rows.csv", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    verbs = [name.removeprefix("moves:") for name in rows[0] if name.startswith("moves:")]
    assert sorted(verbs) == ["bet", "discard", "help", "name", "wait"]
    assert any("name =1+1" in move for row in rows for move in json.loads(row["actions"]))
    assert [cell for row in rows for cell in row.values() if cell.startswith("=")] == []


def test_a_plain_enum_is_shown_and_typed_without_its_class():
    command = "play gems --seats human,random --save game.json --plugin tests.web.gems"
    run = tabletop(command, "take red Sea-Green white")
    assert ") take white blue sea-green" in run.out
    assert "Gem." not in run.out
    (move,) = json.loads(Path("game.json").read_text())["actions"]
    assert move == "take Gem.WHITE Gem.SEA_GREEN Gem.RED"
