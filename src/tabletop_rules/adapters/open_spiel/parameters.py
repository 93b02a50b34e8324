"""A loaded game as OpenSpiel's parameters, and back.

OpenSpiel writes a game as ``name(key=value,...)`` with no quoting, cuts a value off at a comma, and
reads one that looks like a number as a number. So every value here is percent-encoded.
"""

import json
from collections.abc import Mapping
from typing import Any, Final
from urllib.parse import quote as percent_encoded
from urllib.parse import unquote

from tabletop_rules.adapters.episodes import MAX_MOVES
from tabletop_rules.description.recipe import Recipe, Source
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import SetupError, quote
from tabletop_rules.registry.loading import load, load_recipe
from tabletop_rules.shapes.values import plain

DEFAULTS: Final = {
    "game": "",
    "players": 2,
    "variants": "",
    "options": "",
    "plugins": "",
    "namesake": 0,
    "max_moves": MAX_MOVES,
    "chance": "exact",
    "rewards": "payoffs",
}

# OpenSpiel rebuilds a game from its text alone, and text must never name a module to import.
# Different plugins may have the same names, as after a notebook's cell is edited: the parameter
# namesake is an index of their list.
_not_installed: dict[tuple[Source, ...], list[tuple[object, ...]]] = {}


def of_game(game: Game) -> dict[str, Any]:
    """The parameters that name this very game. Plugins that are not installed are remembered."""
    recipe = description_of(game).recipe
    sources = (recipe.game, *recipe.variants)
    namesake = 0
    if plugins := description_of(game).origin.plugins:
        namesakes = _not_installed.setdefault(sources, [])
        if plugins not in namesakes:
            namesakes.append(plugins)
        namesake = namesakes.index(plugins)
    # Not those at their default, of which one may be a whole deck.
    options = [
        f"{_encoded(name)}:{percent_encoded(json.dumps(value, separators=(',', ':')), safe='')}"
        for name, value in plain(description_of(game).chosen_options).items()
    ]
    return {
        "game": _encoded(game.name),
        "players": game.players,
        "variants": "+".join(map(_encoded, game.variants)),
        "options": ";".join(options),
        "plugins": "+".join([f"{_encoded(s.distribution)}@{s.revision}" for s in sources]),
        **unusual(namesake=namesake),
    }


def unusual(**given: object) -> dict[str, object]:
    """Those of these parameters that are not at their default, and so belong in a game's text."""
    return {name: value for name, value in given.items() if value != DEFAULTS[name]}


def to_game(parameters: Mapping[str, Any]) -> Game:
    """The game that these parameters name. Without ``plugins``, in its newest revisions."""
    name, players = unquote(parameters["game"]), parameters["players"]
    variants = [unquote(each) for each in parameters["variants"].split("+") if each]
    options = dict([_option(each) for each in parameters["options"].split(";") if each])
    if not parameters["plugins"]:
        return load(name, players=players, variants=variants, options=options)
    sources = _sources([name, *variants], parameters["plugins"])
    recipe = Recipe.of(sources[0], players, sources[1:], options)
    namesakes, namesake = _not_installed.get(sources, [()]), parameters["namesake"]
    if not 0 <= namesake < len(namesakes):
        raise SetupError(
            f"this process does not know the plugins of {quote(name)} with namesake={namesake}: "
            "send it a pickle of the game in place of its text"
        )
    return load_recipe(recipe, namesakes[namesake])


def _encoded(name: str) -> str:
    text = percent_encoded(name, safe="")
    is_literal = text[:1].isdigit() or text in ("true", "false")
    return f"%{ord(text[0]):X}{text[1:]}" if is_literal else text


def _option(text: str) -> tuple[str, object]:
    name, _, value = text.partition(":")
    try:
        return unquote(name), json.loads(unquote(value))
    except (ValueError, RecursionError):
        raise SetupError(
            f"the parameter options is written name:value;name:value, with each value in "
            f"percent-encoded JSON; got {quote(text)}"
        ) from None


def _sources(names: list[str], text: str) -> tuple[Source, ...]:
    try:
        pairs = [each.split("@") for each in text.split("+")]
        return tuple(
            [
                Source(name, unquote(distribution), int(revision))
                for name, (distribution, revision) in zip(names, pairs, strict=True)
            ]
        )
    except ValueError:
        raise SetupError(
            "the parameter plugins gives distribution@revision for the game and then for each "
            f"variant, joined by +; got {quote(text)}: leave it out for the newest rules"
        ) from None
