"""How to play one loaded game: its rules, a section for each variant, and the notation."""

from collections.abc import Iterator, Sequence
from typing import Any, Final, NamedTuple

from tabletop_rules.components.cards import Card
from tabletop_rules.description.action_table import Declared
from tabletop_rules.description.notation import Form
from tabletop_rules.description.whole import Description
from tabletop_rules.display.docstrings import (
    bullets,
    described,
    filled,
    game_options,
    options_of,
    paragraphs,
    placeholder_in,
    title_of,
    variant_options,
)
from tabletop_rules.errors import PluginError, quote
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.groups import PASS
from tabletop_rules.text import Text, Verbatim
from tabletop_rules.variants.changes import NewValue, Refinement, Replacement
from tabletop_rules.variants.stacking import Stack
from tabletop_rules.variants.variant import Variant

_MOST_SHOWN: Final = 9
_MOST_WORDS: Final = 4
_MOST_CARDS: Final = 20


def rulebook(game: Description) -> Iterator[str]:
    """The paragraphs, each of which can still be translated."""
    yield from rules_of_play(game)
    yield from notation(game)


def rules_of_play(game: Description) -> Iterator[str]:
    """All up to the heading of the moves."""
    stack, rules = game.stack, game.rules
    yield "# " + Text("How to play {game}", game=whole_title(stack))
    yield from game_rules(rules)
    if stack.variants:
        yield Text("Where a variant below says otherwise, follow the variant.")
    for variant in stack.variants:
        yield "## " + Text("Variant: {name}", name=title_of(variant))
        yield from variant_rules(variant, rules)
    yield "## " + Text("Moves")


def whole_title(stack: Stack) -> Text:
    """Such as ``Chess + Atomic``."""
    titles = {f"part{at}": title_of(part) for at, (_, part) in enumerate(stack.owners())}
    return Text(" + ".join([f"{{{name}}}" for name in titles]), **titles)


def game_rules(rules: Rules[Any]) -> list[Text]:
    """What the rule ``how_to_play`` gives. The first paragraph is the goal."""
    given = rules.how_to_play()
    listed = (
        paragraphs(given) if type(given) is str else [given] if isinstance(given, str) else given
    )
    texts = list(listed or ())
    if not texts or not all(isinstance(text, str) for text in texts):
        raise PluginError(f"how_to_play of {rules.name} must give paragraphs, not {quote(texts)}")
    options = game_options(rules)
    return [text if isinstance(text, Text) else filled(text, options) for text in texts]


def summaries(stack: Stack, rules: Rules[Any]) -> list[Text]:
    """The game's and then each variant's, with this game's option values."""
    return [filled(str(part.summary), options_of(part, rules)) for _, part in stack.owners()]


def check_placeholders(game: Description) -> None:
    """Refuse a docstring, a summary or an option's doc that would show players a placeholder."""
    stack, rules, moves = game.stack, game.rules, game.moves
    for name, setting in stack.settings().items():
        if found := placeholder_in(setting.doc):
            raise PluginError(
                f"{moves.name}: nothing fills {found} in the doc of the option {name}, which is "
                "shown beside its value: leave it out"
            )
    try:
        summaries(stack, rules)
        game_rules(rules)
        for variant in stack.variants:
            list(variant_rules(variant, rules))
        list(kinds_of_move(game))
    except PluginError as error:
        raise PluginError(f"{moves.name}: {error}") from None


def variant_rules(variant: Variant, rules: Rules[Any]) -> Iterator[str]:
    """What a variant's docstrings say."""
    options, others = dict(variant_options(variant, rules)), game_options(rules)
    first, *body = paragraphs(variant._class.__doc__ if variant._class else None) or [""]
    # A summary is by default the first line, which may stop in the middle of a sentence.
    if opening := first if first.startswith(variant.summary) else variant.summary:
        yield filled(opening, {**others, **options})
    changed = [each for each in variant.changes if isinstance(each, Refinement | Replacement)]
    docs = {each.rule._name: each.function.__doc__ for each in changed}
    if not (body or opening):  # then only its new values tell what it does
        for each in variant.changes:
            if isinstance(each, NewValue) and each.setting in rules._values:
                name = each.setting._option or each.setting._name
                options[name] = (name, each.setting, rules.option(each.setting))
    yield from described(body, docs, options, others)


def notation(game: Description) -> Iterator[str]:
    """A line for each kind of move, and the names of the cards if a move takes any."""
    yield from bullets(
        Text("{moves}: {meaning}" if meaning else "{moves}", moves=_shown(moves), meaning=meaning)
        for moves, meaning in kinds_of_move(game)
    )
    named = {arg for action in game.moves.listed for arg in action.args if isinstance(arg, Card)}
    has_form = any(kind.label == "CARD" for form in game.moves.forms for kind in form.kinds)
    if cards := [card for card in game.rules.deck().kinds if has_form or card in named]:
        names = [Verbatim(f"`{card}`") for card in cards]
        listed = Text("{all:,}", all=names)
        if len(names) > _MOST_CARDS:
            listed = Text("{examples:,} and so on", examples=names[:: len(names) // 6 | 1])
        yield Text("In a move, the cards are written {cards}.", cards=listed)


def _shown(moves: Sequence[Declared]) -> Text:
    # `discard CARD ...` stands for `discard` with no card too, where that is legal at all.
    any_number = {Action(each.verb) for each in moves if isinstance(each, Form) and each.repeats}
    moves = [each for each in moves if each not in any_number]
    if len(moves) > _MOST_SHOWN:
        short = [each for each in moves if len(str(each).split()) <= _MOST_WORDS] or moves
        few = {short[0], short[len(short) // 2], *{each.verb: each for each in short}.values()}
        shown = [_code(each) for each in moves if each in few or isinstance(each, Form)]
        return Text("{examples:,} and so on", examples=shown)
    return Text("{moves:,}", moves=list(map(_code, moves)))


def _code(move: Declared) -> str:
    return Verbatim(f"`{move}`")


class KindOfMove(NamedTuple):
    """The actions of one ``@action``, or the answers to one class of decision."""

    declared: list[Declared]
    meaning: Text


def kinds_of_move(game: Description) -> Iterator[KindOfMove]:
    """Those that this game can offer: first the actions, then the decisions.

    A decision's method that has no docstring is described by those of its actions.
    """
    stack, rules, moves = game.stack, game.rules, game.moves
    performed = [*moves.performers, *moves.out_of_turn]
    actions = [(part, rule._verb, rule) for _, part, rule in stack.additions() if rule._verb]

    def meaning_of(part: object, written: object) -> Text:
        return filled("".join(paragraphs(written.__doc__)[:1]), options_of(part, rules))

    def by_verb(declared: list[Declared], asked: object) -> Iterator[KindOfMove]:
        own = [(part, v.word, rule) for part, v, rule in actions if v.answers is asked]
        for verb in dict.fromkeys([each.verb for each in declared]):
            docs = [meaning_of(part, rule) for part, word, rule in own if word == verb]
            meaning = Text("{all}", all=list(filter(None, docs))) if any(docs) else Text("")
            yield KindOfMove([each for each in declared if each.verb == verb], meaning)

    yield from by_verb(performed, None)
    for cls, answers in moves.decisions.items():
        ordered = sorted(answers, key=moves.positions.__getitem__)
        if cls in moves.answers and not cls.__doc__:
            yield from by_verb(ordered, cls)
        elif answers:
            yield KindOfMove(ordered, meaning_of(game.decisions[cls].part, cls))
    if PASS in moves.positions and "pass" not in moves.verbs:
        yield KindOfMove([PASS], Text("Let a chance to move go by."))
