"""What a reader gets in its language, made once for all the tables of a game."""

from functools import lru_cache
from typing import Final

from markdown_it import MarkdownIt

from tabletop_rules.display.catalogues import SOURCE_LANGUAGE, languages, nearest
from tabletop_rules.display.markup import Html, options
from tabletop_rules.display.pieces import Pieces
from tabletop_rules.display.rulebook import game_rules
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.variants.stacking import Stack

_OWN_NAMES: Final = {"en": "English", "de": "Deutsch", "uk": "Українська"}
# A plugin's text may have emphasis, lists and code, and nothing that loads or leads anywhere.
_MARKDOWN: Final = MarkdownIt("commonmark", {"html": False}).disable(
    ["link", "image", "autolink", "reference"]
)


def speaker_for(stack: Stack | None, wanted: str) -> Speaker:
    """A speaker of the first language on offer in a list such as ``fr-CH,de``, or of English."""
    return Speaker(stack, nearest(wanted.split(","), languages(stack)) or SOURCE_LANGUAGE)


def language_options(stack: Stack | None, chosen: str) -> Html:
    """The languages on offer, each as its own speakers call it if that is known."""
    return options({code: _OWN_NAMES.get(code, code) for code in languages(stack)}, chosen)


@lru_cache(maxsize=32)
def pieces_of(game: Game, language: str) -> Pieces:
    """How a game's cards look."""
    return Pieces(description_of(game), language)


@lru_cache(maxsize=256)
def goal(game: Game) -> str:
    """The first paragraph of the rules, yet to be translated."""
    return game_rules(game.rules)[0]


@lru_cache(maxsize=256)
def rules_html(game: Game, language: str) -> Html:
    """How to play."""
    return Html(_MARKDOWN.render(game.how_to_play(language)))


@lru_cache(maxsize=256)
def option_labels(game: Game, language: str) -> dict[str, str]:
    """What each option is called."""
    return {name: each["label"] for name, each in game.describe(language)["options"].items()}
