"""Players' names in events, decisions, refusals and renderings."""

import re

import attrs
import pytest
from rich.cells import cell_len

import tabletop_rules as tr
from tests.display.telling import everything_told
from tests.engine.crowds import Pick, crowd
from tests.engine.toys import race, variant
from tests.records.stacks import STACKS, load, played, short_game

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
    assert game.render(view, names=NAMES).startswith("> Ana ")
    assert game.render(view).startswith("> Seat 0 ")
    assert game.narrate(Pick(0), names=NAMES) == "Ana: pick a card."


@attrs.frozen
class Trick:
    winner: tr.Seat
    points: int


def gave(template):
    @attrs.frozen
    class Gave(tr.Event):
        sentence = template
        giver: tr.Seat = 0
        taker: tr.Seat | None = 1
        both: tuple[tr.Seat, ...] = (0, 1)
        group: frozenset[tr.Seat] = frozenset([1])
        bid: tuple[tr.Seat, int] = (1, 1)
        trick: Trick = Trick(1, 0)
        count: int = 1
        counts: tr.PerSeat[int] = (0, 1)
        seat: int = 1

        @property
        def last(self) -> tr.Seat:
            return self.count

    return Gave()


@pytest.mark.parametrize(
    ("sentence", "named", "plain"),
    [
        ("It has seats {count} free.", "It has seats 1 free.", None),
        ("It gives each seat {count} card.", "It gives each seat 1 card.", None),
        ("Seat {count} more.", "Seat 1 more.", None),
        ("Seats {counts:and}.", "Seats 0 and 1.", None),
        ("{giver} gives to {taker}.", "Ann gives to Bo.", "0 gives to 1."),
        (
            "From seat {giver} to player {taker}.",
            "From Ann to player Bo.",
            "From seat 0 to player 1.",
        ),
        ("{both:and}, {group}; {bid}", "Ann and Bo, Bo; Bo 1", "0 and 1, 1; 1 1"),
        ("For seats {both}.", "For Ann and Bo.", "For seats 0 and 1."),
        ("{trick.winner}, seat {trick.points}", "Bo, seat 0", "1, seat 0"),
        ("Then {last:>3}.", "Then  Bo.", "Then   1."),
        ("Seat {seat} waves.", "Bo waves.", "Seat 1 waves."),
        (
            property(lambda self: tr.Text("{one}, seat {n}", one=self.both[1], n=self.count)),
            "Bo, seat 1",
            "1, seat 1",
        ),
    ],
)
def test_the_annotation_says_what_is_a_seat(sentence, named, plain):
    event = gave(sentence)
    assert GAME.narrate(event, names=["Ann", "Bo", "Cy"]) == named
    assert str(event) == GAME.narrate(event) == (plain or named)
    assert type(event.giver) is type(event.to_json()["giver"]) is int


@pytest.mark.parametrize(
    ("template", "value", "named"),
    [
        ("Seat {it} wins", 1, "Bo wins"),
        ("Seats {it} win", (0, 1), "Ann and Bo win"),
        ("has seats {it} free", 1, "has seats 1 free"),
        ("Seats {it} free", 1, "Seats 1 free"),
        ("deal each seat {it} card", 1, "deal each seat 1 card"),
        ("ask seat {it}", tr.Seat(1), "ask Bo"),
        ("ask {it:or}", [tr.Seat(0), tr.Seat(1)], "ask Ann or Bo"),
    ],
)
def test_a_value_with_no_annotation_is_a_seat_only_beyond_doubt(template, value, named):
    refusal = tr.Refusal("no", template, it=value)
    assert GAME.narrate(refusal, names=["Ann", "Bo", "Cy"]) == named


def test_seats_get_names_where_a_plugin_has_written_no_words():
    @attrs.frozen
    class Passed(tr.Event):
        giver: tr.Seat
        takers: tuple[tr.Seat, ...]

    @attrs.frozen
    class Marks(tr.Piece):
        order: tuple[tr.Seat, ...] = tr.public((1, 0))
        targets: tr.PerSeat[tr.Seat | None] = tr.public((2, None, None))

    game, names = race(variant(piece=Marks)), ["Ann", "Bo", "Cy"]
    view = game.view(game.start(), 0)
    assert game.narrate(Passed(0, (1, 2)), names=names) == "Passed: giver Ann, takers Bo Cy."
    assert game.render(view, names=names).splitlines() == [
        "> Ann   0 points  Targets: Cy",
        "  Bo    0 points",
        "  Cy    0 points",
        "  Order: Bo, Ann",
    ]


def test_a_plugin_with_plain_strings_keeps_its_own_words():
    @attrs.frozen
    class Own(tr.Event):
        def __str__(self):
            return "Seat 1 says {yes}."

    assert race().narrate(Own(), names=NAMES, language="uk") == "Seat 1 says {yes}."


def test_narrate_refuses_what_it_cannot_tell():
    with pytest.raises(tr.SetupError, match="an event, a refusal, a decision or an action"):
        GAME.narrate(played(GAME, 1, 0))


def test_what_was_told_before_changes_nothing_that_is_told_now():
    @attrs.frozen
    class Said(tr.Event):
        value: object
        sentence = "It is {value}."

    ways = [{}, {"names": NAMES}, {"names": NAMES[::-1]}, {"language": "de"}, {"colour": True}]
    events = [*played(GAME, 1, 12).events(0), *map(Said, [1, True, 1.0, (1,), (True,), [1]])]
    told = [GAME.narrate(event, **how) for how in ways for event in events]
    assert told == [
        tr.load("llama", players=3).narrate(event, **how) for how in ways for event in events
    ]
    assert [GAME.narrate(Said(each)) for each in (1, 1.5)] == ["It is 1.", "It is 1.5."]
