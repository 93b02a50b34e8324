"""`describe` and `json_schema`, held against real play."""

import copy
import enum
import json
import typing

import attrs
import pytest
from jsonschema import Draft202012Validator

import tabletop_rules as tr
from tests.cli.sitting import tabletop
from tests.engine.crowds import crowd
from tests.engine.toys import Race, RaceState, race, secrets, variant
from tests.records.stacks import STACKS, load, played, short_game


def validator(game, name):
    schema = game.json_schema()
    return Draft202012Validator({"$defs": schema["$defs"], "$ref": f"#/$defs/{name}"})


def stranger(name):
    return {"crowd": crowd, "secrets": secrets, "race": race}[name]()


@pytest.mark.parametrize("name", [*STACKS, "crowd", "secrets", "race"])
def test_the_schema_fits_real_play(name):
    game = short_game(name) if name in STACKS else stranger(name)
    Draft202012Validator.check_schema(json.loads(json.dumps(game.json_schema())))
    views, events = validator(game, "view"), validator(game, "event")
    match = played(game, 3, 60)
    for number in range(0, match.move_count + 1, 4):
        for seat in (number % game.players, None):
            views.validate(game.view(match.at(number).state, seat).to_json())
    for event in {*match.events(0), *match.events(None)}:
        events.validate(event.to_json())
    validator(game, "refusal").validate(game.explain(match.state, "xq").to_json())
    validator(game, "action").validate(game.actions[-1].to_json())
    assert json.loads(json.dumps(game.describe())) == game.describe()


@pytest.mark.parametrize(
    ("path", "value"),
    [
        (["seat"], 3),
        (["scores"], [0, 0]),
        (["extra"], 1),
        (["decision"], {"kind": "other", "seat": 0, "text": ""}),
        (["table", "round"], "1"),
        (["table", "hands", 0, 0], "7"),
        (["table", "hands", 1, 0], {"back": "red"}),
        (["table", "discard_pile", 0], None),
        (["table", "has_quit", 0], 0),
        (["table", "purses", 0], 0),
        (["variants", "no-drama", "holder"], -1),
        (["variants"], {}),
    ],
)
def test_the_schema_rejects_a_wrong_view(path, value):
    game = load("llama+no-drama")
    right = game.view(game.start(1), 0).to_json()
    wrong = place = copy.deepcopy(right)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = value
    assert [validator(game, "view").is_valid(each) for each in (right, wrong)] == [True, False]


@pytest.mark.parametrize(
    "change", [{"kind": "flew"}, {"kind": "quit"}, {"card": None}, {"seat": "0"}, {"more": 1}]
)
def test_the_schema_rejects_a_wrong_event(change):
    events = validator(load("llama"), "event")
    right = {"kind": "played", "seat": 0, "card": "llama", "text": "..."}
    assert (events.is_valid(right), events.is_valid(right | change)) == (True, False)


T = typing.TypeVar("T")
Mood = enum.Enum("Mood", {"GLAD": "glad", "SAD": 2})


@attrs.frozen
class Box(typing.Generic[T]):
    item: T


@attrs.frozen
class Chain:
    rest: "Chain | None"


@pytest.mark.parametrize(
    ("hint", "value", "wrong"),
    [
        (Mood, Mood.SAD, "SAD"),
        (typing.Literal["a", 1], "a", "b"),
        (tuple[int, str], (1, "a"), ["a", 1]),
        (frozenset[tr.Seat], frozenset([2]), [3]),
        (float | None, 1.5, "1.5"),
        (float, float("inf"), "inf"),
        (Box[bool], Box(True), {"item": 1}),
        (Chain, Chain(Chain(None)), {"rest": {"rest": 1}}),
        (typing.NewType("Age", int), 4, 4.5),
        (tr.Action, tr.Action("go"), 1),
    ],
)
def test_any_annotation_has_a_schema(hint, value, wrong):
    told = attrs.frozen(type("Told", (tr.Event,), {"__annotations__": {"it": hint}}))
    events, right = validator(race(variant(events=[told])), "event"), told(value).to_json()
    assert (events.is_valid(right), events.is_valid(right | {"it": wrong})) == (True, False)


def test_a_client_need_not_read_a_cards_name_or_a_moves_notation():
    about = load("ouch").describe("de")
    cards = {card["name"]: card for card in about["cards"]}
    assert cards["purple-1-l-snake"] == {
        "name": "purple-1-l-snake",
        "label": "lila * Schlange",
        "style": "purple",
        "back": "purple-3",
        "count": 1,
        "attributes": {
            "colour": "purple",
            "shown": 3,
            "flowers": 1,
            "thorns": ["left"],
            "animal": "snake",
        },
    }
    assert {"text": "flip 3 left", "verb": "flip", "args": [3, "left"]} in about["actions"]
    flip = about["verbs"][0]
    assert (flip["forms"], flip["words"]["left"]) == ([["number", "word"]], "links")


def test_options_have_their_types_bounds_and_choices():
    game = tr.load("ouch", players=2, variants=["kids"], options={"table_size": 4})
    options = game.describe()["options"]
    facts = ("type", "value", "default", "minimum", "choices")
    assert [options["table_size"][key] for key in facts] == ["integer", 4, 6, 1, None]
    assert options["kids.animals"]["choices"] == ["gentle", "off", "full"]
    assert (options["turn_cards"]["type"], options["deck"]["type"]) == ("boolean", None)
    given = {name: option["value"] for name, option in options.items()}
    assert tr.load("ouch", players=2, variants=["kids"], options=given) == game


def test_an_unlisted_move_has_its_form():
    bid = tr.action("bid", choices=tr.Unlisted(int, ["hi", "lo"], ...))(lambda r, s, *args: s)
    verb = race(variant(bid)).describe()["verbs"][-1]
    assert (verb["forms"], list(verb["words"])) == ([["number", "word", "..."]], ["hi", "lo"])


def test_the_commands_print_the_same():
    game = tr.load("llama", players=2, variants=["party"])
    assert json.loads(tabletop("rules llama --variant party --json").out) == game.describe()
    assert json.loads(tabletop("rules llama --variant party --schema").out) == game.json_schema()
    assert tabletop("rules llama --variant party --language de").out == game.how_to_play("de")
    assert "choose one of" in tabletop("rules llama --json --schema").err
    listed = json.loads(tabletop("list --json").out)
    llama = next(each for each in listed["games"] if each["name"] == "llama")
    assert llama["player_counts"] == [2, 3, 4, 5, 6]
    assert ("party", "llama") in [(each["name"], each["game"]) for each in listed["variants"]]


@pytest.mark.parametrize("word", ["Infinity", "-Infinity", "NaN"])
def test_a_float_that_is_not_finite_is_text_in_json(word):
    @attrs.frozen
    class Bounded(RaceState):
        bound: float = tr.public(float(word))

    class Endless(Race):
        name = "endless"

        def empty_table(self):
            return Bounded(points=(0,) * self.players)

    game = tr.load(Endless, players=2)
    sent = json.loads(json.dumps(game.view(game.start(1), 0).to_json(), allow_nan=False))
    assert sent["table"]["bound"] == word
    validator(game, "view").validate(sent)
    assert tr.Refusal("high", "over {bound}", bound=float(word)).fields == {"bound": word}
