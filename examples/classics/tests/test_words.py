"""What players and front ends are told: names in place of seats, and JSON that fits its schema."""

import json
import re
from random import Random

import pytest

import tabletop_rules as tr

NAMES = ["Ada", "Bartholomew the Great", "山田太郎", "Zoë"]
SEAT_BY_NUMBER = re.compile(r"\bseats? \d", re.IGNORECASE)
GAMES = ["cheat", "dou-dizhu", "goofspiel", "hanabi", "hearts", "kuhn", "leduc"]


def load(name):
    options = {"max_turns": 12} if name == "cheat" else {}
    return tr.load(name, players=3 if name == "dou-dizhu" else 4, options=options)


def random_play(game, games=3):
    """After each step: a seat's or a spectator's view, its events, and some refusals."""
    for seed in range(games):
        step, random, tried = game.opening(seed), Random(seed), []
        while True:
            viewer = random.choice([*range(game.players), None])
            some = random.sample(tried, min(len(tried), 20))
            refusals = [game.explain(step.state, action) for action in some]
            yield game.view(step.state, viewer), step.events(viewer), list(filter(None, refusals))
            if game.to_move(step.state) is None:
                break
            legal = game.legal_actions(step.state)
            tried += legal
            step = game.step(step.state, random.choice(legal))


@pytest.mark.parametrize("name", GAMES)
def test_a_player_with_a_name_is_never_called_by_number(name):
    game = load(name)
    names = NAMES[: game.players]
    for view, events, refusals in random_play(game):
        table = game.render(view, names=names)
        assert all(each in table for each in names)
        told = [*events, *refusals, *filter(None, [view.decision])]
        for text in [table, *(game.narrate(each, names=names) for each in told)]:
            assert not SEAT_BY_NUMBER.search(text)


@pytest.mark.parametrize("name", GAMES)
def test_views_events_and_refusals_fit_the_schema(name):
    jsonschema = pytest.importorskip("jsonschema")
    game = load(name)
    definitions = game.json_schema()["$defs"]
    for view, events, refusals in random_play(game, games=1):
        for kind, values in {"view": [view], "event": events, "refusal": refusals}.items():
            schema = {"$defs": definitions, "$ref": f"#/$defs/{kind}"}
            for value in values:
                jsonschema.Draft202012Validator(schema).validate(value.to_json())


@pytest.mark.parametrize("name", GAMES)
def test_the_description_is_json(name):
    about = load(name).describe()
    assert json.loads(json.dumps(about)) == about
    assert about["name"] == name
