"""An argument of the wrong type gets one of the library's errors, never a bare one."""

import contextlib

import pytest

import tabletop_rules as tr
from tabletop_rules import hosting, simulation, testing

GAME = tr.load("llama", players=2)
STATE, MATCH = GAME.start(1), tr.Match.start(GAME, 1)
CARD, PILE = GAME.deck.cards[0], tr.Pile(GAME.deck.cards)
JUNK = [None, 1.0, "llama", [None], object(), {1: 2}]


def host(*arguments, **named):
    hosting.Host(*arguments, **named).close()


# Each call works as it stands.
CALLS = {
    "Action": (tr.Action, ["play", CARD], {}),
    "Card": (tr.Card, ["a"], {"back": ""}),
    "Deck": (tr.Deck, [{CARD: 2}], {}),
    "Pile": (tr.Pile, [[CARD]], {}),
    "take": (PILE.take, [1], {"at": 0}),
    "take further down": (PILE.take, [1], {"at": 1}),
    "deal": (PILE.deal, [2, 3], {}),
    "add": (PILE.add, [CARD], {}),
    "remove": (PILE.remove, [CARD], {"seen_by": [0]}),
    "put": (tr.put, [(1, 2), 0, 3], {}),
    "load": (tr.load, ["llama"], {"players": 2, "variants": [], "options": {}, "plugins": []}),
    "apply": (GAME.apply, [STATE, "draw"], {"seat": 0}),
    "sample": (GAME.sample, [GAME.view(STATE, 0), 1], {}),
    "Match.start": (tr.Match.start, [GAME, 1], {"script": None, "meta": None}),
    "scripted": (testing.scripted, [GAME, "draw"], {"shuffles": [], "rolls": [], "streams": {}}),
    "reproduce": (simulation.reproduce, [MATCH, "random"], {"seat": 0}),
    "Host": (host, [None], {"limits": None, "scheduler": None, "plugins": [], "pause": 0}),
}


@pytest.mark.parametrize(("function", "arguments", "named"), CALLS.values(), ids=CALLS)
def test_no_argument_gives_a_bare_error(function, arguments, named):
    function(*arguments, **named)
    refused = 0
    for junk in JUNK:
        calls = [(tr.put(tuple(arguments), at, junk), named) for at in range(len(arguments))]
        for each, each_named in calls + [(arguments, named | {name: junk}) for name in named]:
            refused += 1
            with contextlib.suppress(tr.TabletopError):
                function(*each, **each_named)
                refused -= 1
    assert refused


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: testing.scripted("llama"), "a game from tabletop_rules.load, not 'llama'"),
        (lambda: simulation.reproduce(None, "random"), "expected a Match, .* not None"),
        (lambda: tr.Action("play", []), r"cards, numbers or words, one by one, not \[\]"),
        (lambda: tr.Action("play", ([],)), r"one by one, not \(\[\],\)"),
        (lambda: PILE.take(1.0), "is a whole number, not 1.0"),
        (lambda: testing.check_moves("llama", [], seed=1), "expected a game"),
        (lambda: testing.check_moves(GAME, None, seed=1), "moves is a list, not None"),
        (lambda: testing.check("llama", seed=[]), r"the seed is a whole number, not \[\]"),
        (lambda: testing.check("llama", progress=True), "progress is a function, not True"),
        (lambda: hosting.SQLiteStore(None), "the path of a file, not None"),
        (lambda: host(limits={"tables": 3}), "limits is a Limits"),
    ],
)
def test_the_error_says_what_was_expected_and_is_a_type_error_too(call, message):
    with pytest.raises(tr.SetupError, match=message) as caught:
        call()
    assert isinstance(caught.value, TypeError)
