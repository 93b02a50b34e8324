"""What a reader gets in its language, made once for all the tables of a game."""

import re
from contextlib import suppress
from functools import lru_cache, partial
from html import escape
from typing import Final

from markdown_it import MarkdownIt

from tabletop_rules.display.catalogues import SOURCE_LANGUAGE, languages, nearest
from tabletop_rules.display.docstrings import option_label
from tabletop_rules.display.labels import move_label, verb_label
from tabletop_rules.display.markup import Html, joined, options, tag
from tabletop_rules.display.pieces import Pieces
from tabletop_rules.display.rulebook import game_rules, kinds_of_move, rules_of_play, whole_title
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import NotationError
from tabletop_rules.variants.stacking import Stack

_OWN_NAMES: Final = {"en": "English", "de": "Deutsch", "uk": "Українська"}
_QUOTES: Final = {"de": "„{}“", "uk": "«{}»"}
_ASIDE: Final = re.compile(r" \(`[^`]+`\)")
"""Notation that only says how to type the word before it."""
# A plugin's text may have emphasis, lists and tables, and nothing that loads or leads anywhere.
_MARKDOWN: Final = MarkdownIt("commonmark", {"html": False}).disable(
    ["link", "image", "autolink", "reference"]
)
_MARKDOWN.enable("table").add_render_rule(
    "code_inline", lambda _, tokens, at, options, env: escape(env["word"](tokens[at].content))
)
SHORT_SEARCH: Final = "ismcts:20"
"""The medium bot of a game that has no ``heuristic``."""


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


def title(game: Game, say: Speaker) -> str:
    """The game's, with its variants'."""
    return say.say(whole_title(description_of(game).stack))


def bot_label(name: str, say: Speaker) -> str:
    """How strong a bot is, or the name of one that a plugin brings."""
    if name == "random":
        return say.text("easy bot")
    if name in ("heuristic", SHORT_SEARCH):
        return say.text("medium bot")
    return say.text("hard bot") if name == "ismcts" else say.text("bot: {name}", name=name)


def worded(text: str, stack: Stack, say: Speaker) -> str:
    """A line of a plugin's, with labels in place of options' names and of what is in backticks."""
    word = partial(_word, stack, say)
    return re.sub(r"`+([^`]+)`+|\b((?:[\w-]+\.)?\w+_\w+)", lambda it: word(it[1] or it[2]), text)


def _word(stack: Stack, say: Speaker, code: str) -> str:
    for name, setting in stack.settings().items():
        if code in (name, name.partition(".")[2]):
            return _quoted(say.say(option_label(name, setting)), say)
        if code in setting._choices:
            return _quoted(say.say(code), say)
    return say.say(code)


def _quoted(label: str, say: Speaker) -> str:
    return _QUOTES.get(say.language, "“{}”").format(label)


def _players_word(game: Game, say: Speaker, code: str) -> str:
    """What notation stands for: cards, a move, an option or a word."""
    cards, described = {str(card): card for card in game.deck.kinds}, description_of(game)
    if cards.keys() >= set(code.split()):
        return " ".join([say.label(cards[name]) for name in code.split()])
    with suppress(NotationError):
        return _quoted(move_label(described.moves, say, game.parse_action(code)), say)
    return _word(described.stack, say, code)


@lru_cache(maxsize=256)
def rules_html(game: Game, language: str) -> Html:
    """How to play, with no notation."""
    described, say = description_of(game), pieces_of(game, language).speaker
    paragraphs = list(rules_of_play(described))
    said = list(map(say.plain, paragraphs))
    for declared, meaning in kinds_of_move(described):
        verbs = dict.fromkeys([verb_label(say, each.verb) for each in declared])
        said += [f"- **{' / '.join(verbs)}:** {say.say(meaning)}"] * bool(meaning)
    word = partial(_players_word, game, say)
    text = _ASIDE.sub("", "\n\n".join(said if said[len(paragraphs) :] else said[:-1]))
    in_english = [a for a, b in zip(paragraphs, said, strict=False) if a == b and a[:1] != "#"]
    note = tag("p", "note", say.text("Some of these rules have not been translated."))
    is_mixed = in_english and language != SOURCE_LANGUAGE
    return joined([note if is_mixed else None, Html(_MARKDOWN.render(text, {"word": word}))])
