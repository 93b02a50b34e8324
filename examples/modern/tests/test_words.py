"""What players and front ends are told: names in place of seats, and JSON that fits its schema."""

import re
from random import Random

import pytest

import tabletop_rules as tr

NAMES = ["Ada", "Bo", "Cy", "Zoë"]
SEAT_BY_NUMBER = re.compile(r"\bseats? \d", re.IGNORECASE)
GAMES = [
    tr.load("azul", players=3),
    tr.load("codenames", players=4),
    tr.load("connect-four", players=2),
    tr.load("dominion", players=2, variants=["witch"]),
    tr.load("holdem", players=4),
]


def random_play(game):
    """After each of the first moves: the view of a seat or a spectator, and its events."""
    step, random = game.opening(0), Random(0)
    for _ in range(60):
        viewer = random.choice([*range(game.players), None])
        yield game.view(step.state, viewer), step.events(viewer)
        if step.state.over:
            return
        step = game.step(step.state, random.choice(game.legal_actions(step.state)))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_player_with_a_name_is_never_called_by_number(game):
    names = NAMES[: game.players]
    for view, events in random_play(game):
        told = [game.narrate(each, names=names) for each in [*events, view.decision] if each]
        assert not any(map(SEAT_BY_NUMBER.search, [game.render(view, names=names), *told]))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_views_and_events_fit_the_schema(game):
    jsonschema = pytest.importorskip("jsonschema")
    definitions = game.json_schema()["$defs"]
    for view, events in random_play(game):
        for kind, value in [("view", view), *[("event", each) for each in events]]:
            schema = {"$defs": definitions, "$ref": f"#/$defs/{kind}"}
            jsonschema.Draft202012Validator(schema).validate(value.to_json())
