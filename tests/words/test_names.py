"""Players' names in events, decisions, refusals and renderings."""

import re

import attrs
import pytest
from rich.cells import cell_len

import tabletop_rules as tr
from tests.engine.crowds import Pick, crowd
from tests.engine.toys import race
from tests.records.stacks import STACKS, load, played, short_game
from tests.words.telling import everything_told

NAMES = ["Ana", "李小龍", "Bo 👩‍👩‍👧"]
GAME = load("llama")
QUIT = tr.Match.start(GAME, 1).play("quit").events(0)[-1]


@pytest.mark.parametrize("stack", STACKS)
def test_with_names_no_seat_is_called_by_its_number(stack):
    told = "\n".join(everything_told(short_game(stack), names=NAMES))
    assert all(name in told for name in NAMES)
    assert re.findall(r".*[Ss]eats? [0-2].*", told) == []


@pytest.mark.parametrize(("stack", "column"), [("llama", "["), ("ouch", " of ")])
def test_columns_stay_aligned(stack, column):
    game = load(stack)
    lines = game.render(game.view(game.start(1), 0), names=NAMES).splitlines()
    seats = [line for line in lines if any(name in line for name in NAMES)]
    assert len(seats) == 3
    assert len({cell_len(line.partition(column)[0]) for line in seats}) == 1


def test_colour_takes_no_room_in_a_column():
    view = GAME.view(GAME.start(1), 0)
    coloured = GAME.render(view, names=NAMES, colour=True)
    assert re.sub("\x1b.*?m", "", coloured) == GAME.render(view, names=NAMES) != coloured


@pytest.mark.parametrize("language", [None, "uk"])
@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("{seat} {0} %s", "{seat} {0} %s"),
        ("[bold]x[/] <b>", "[bold]x[/] <b>"),
        ("\x1b[2J\x9bx", "�[2J�x"),
        ("a\nb\tc\u2028d", "a�b�c�d"),
        ("\u202eevil\ud800", "�evil�"),
        ("llama", "llama"),
    ],
)
def test_a_name_is_only_text(name, shown, language):
    names = {0: name, 1: name}
    assert GAME.narrate(QUIT, names=names, language=language).startswith(f"{shown} ")
    over = GAME.narrate(tr.GameOver((0, 0, 0), (0, 1)), names=names, language=language)
    assert over.count(shown) == 2


def test_a_seat_with_no_name_keeps_its_number():
    over = tr.GameOver((0, 0, 0), (0, 2))
    assert GAME.narrate(over, names=["Ana", None, " "]).endswith("Ana and seat 2 share the win.")
    assert GAME.narrate(over, names={1: "Bo"}) == str(over)


@pytest.mark.parametrize("names", ["Ana", ["Ana"], [1, 2, 3], {3: "Di"}, {None: "Di"}, 5])
def test_wrong_names_are_refused(names):
    with pytest.raises(tr.SetupError, match=r"name|no seat 3"):
        GAME.narrate(QUIT, names=names)


def test_a_plugin_with_no_words_gets_names_from_its_annotations():
    @attrs.frozen
    class Waved(tr.Event):
        seat: tr.Seat
        times: int

    game = crowd()
    view = game.view(game.start(1), 0)
    assert game.narrate(Waved(1, 2), names=NAMES) == "Waved: 李小龍, times 2."
    assert "Hands Ana:" in game.render(view, names=NAMES)
    assert "Hands 0:" in game.render(view)
    assert game.narrate(Pick(0), names=NAMES) == "Ana: pick a card."


def test_a_plugin_with_plain_strings_keeps_its_own_words():
    @attrs.frozen
    class Own(tr.Event):
        def __str__(self):
            return "Seat 1 says {yes}."

    assert race().narrate(Own(), names=NAMES, language="uk") == "Seat 1 says {yes}."


def test_narrate_refuses_what_it_cannot_tell():
    with pytest.raises(tr.SetupError, match="an event, a refusal or a decision"):
        GAME.narrate(played(GAME, 1, 0))
