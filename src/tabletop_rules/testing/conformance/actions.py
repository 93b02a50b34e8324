"""The calls that offer, judge and make moves agree, and the moves lead to an end."""

import pickle
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import Any, TypeVar

import attrs

from tabletop_rules.description.notation import Form
from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.errors import IllegalAction
from tabletop_rules.records.plays import Play
from tabletop_rules.rules.actions import Action, OpenMove
from tabletop_rules.rules.open_arguments import AnyText, Between, SomeOf, one_line
from tabletop_rules.rules.open_moves import LegalActions, a_few, offered
from tabletop_rules.testing.conformance.moves import Broken, Move, raised
from tabletop_rules.testing.conformance.replay import is_portable, same_again
from tabletop_rules.testing.conformance.styles import MOST_MOVES, legal_plays, offers, played_out
from tabletop_rules.testing.conformance.values import parts
from tabletop_rules.text import Verbatim

T = TypeVar("T")

_MOST = 150
_OF_A_FORM = 30
_OPEN_OF_A_VERB = 2
_MOST_REPEATS = 6
_SMALL_NUMBERS = range(-1, 12)
_OFFERED = 60
_SENT = 12
"""How many moves go to apply and step as well as to explain. All three ask one judge.

As many of the offered moves are made twice, and one of each verb: to compare states is slow.
"""
_MOST_NOTATIONS = 1_000
_MOST_IDS = 50_000


def notation_round_trips(move: Move) -> None:
    """Each action's text names it and no other, here and in any other process."""
    game, random, declared = move.game, move.random(), description_of(move.game).moves
    actions = [] if move.plays else [*some(declared.listed, random, _MOST_NOTATIONS)]
    if declared.forms:
        legal = legal_plays(game, move.state, random)
        actions += [play.action for play in some(legal, random, _OFFERED)]
    for action in actions:
        text = str(action)
        if " at 0x" in text:
            raise Broken(
                f"the notation '{text}' contains a memory address: give its argument a __str__"
            )
        if not text.isprintable():
            raise Broken(f"the notation {text!r} cannot be typed on one line")
        is_free = Verbatim in map(type, declared.passed(action))  # such a text keeps its case
        for typed in (text, f" {(text if is_free else text.upper()).replace(' ', '  ')} "):
            if (parsed := game.parse_action(typed)) is not action:
                raise Broken(f"{typed!r} is read as '{parsed}', not as '{action}'")
        if is_portable(game) and pickle.loads(pickle.dumps(action)) is not action:
            raise Broken(f"'{action}' is another action once pickled: compare arguments by value")


def offers_have_ids(move: Move) -> None:
    """The ``ids`` of an ``Unlisted`` leave out no move that is offered."""
    moves = description_of(move.game).moves
    for play in legal_plays(move.game, move.state, move.random()) if moves.forms else ():
        forms = [each for each in moves.declared(play.action) if isinstance(each, Form)]
        if forms and all(_leaves_out(form, play.action) for form in forms):
            raise Broken(f"'{play}' is offered, but is not among the ids= of its Unlisted")


def _leaves_out(form: Form, action: Action) -> bool:
    is_whole = form._ids is not None and len(_choices(form)) < _MOST_IDS
    return is_whole and form.numbers(action.args) not in _choices(form)


@lru_cache(maxsize=16)
def _choices(form: Form) -> set[tuple[int, ...]]:
    distinct: set[tuple[int, ...]] = set()
    for numbers in form.every_choice():
        distinct.add(numbers)
        if len(distinct) == _MOST_IDS:
            break
    return distinct


def calls_agree(move: Move) -> None:
    """Each action that is tried is either offered and works, or refused with one reason."""
    game, state, random = move.game, move.state, move.random()
    legal = offers(game, state)
    if offers(game, state.evolve()) != legal:
        raise Broken("an equal state has other legal actions: work them out from the state alone")
    seats = move.observers() if description_of(game).has_several else []
    senders = dict.fromkeys([None, *[seat for seat in seats if seat != game.to_move(state)]])
    tried = attempts(game, state, [a for each in legal.values() for a in offered(each)], random)
    plays = [Play(action, seat) for seat in senders for action in tried]
    sent = set(some(plays, random, _SENT))
    drawn = some(legal_plays(game, state, random), random, _OFFERED)
    repeated = {*some(drawn, random, _SENT), *{p.action.verb: p for p in drawn}.values()}
    for play in dict.fromkeys([*plays, *drawn]):
        is_offered = False
        try:
            if is_offered := play.action in legal.get(play.seat, ()):
                _works(move, play, is_repeated=play in repeated)
            else:
                _is_refused(move, play, is_sent=play in sent)
        except Broken:
            raise
        except Exception as error:
            status = "is offered" if is_offered else "should be refused"
            raise Broken(f"'{play}' {status}, but {raised(error)}") from error


def _works(move: Move, play: Play, *, is_repeated: bool) -> None:
    if (refusal := move.game.explain(move.state, play.action, seat=play.by)) is not None:
        raise Broken(f"'{play}' is offered, but explain refuses it: {refusal}")
    made = move.then(play)
    if is_repeated:
        same_again(made)


def _is_refused(move: Move, play: Play, *, is_sent: bool) -> None:
    game, state = move.game, move.state
    refusal = game.explain(state, play.action, seat=play.by)
    if not (refusal and refusal.code and refusal.message):
        raise Broken(
            f"'{play}' is not offered, but explain gives no reason: the rule explain must "
            "return None or Refusal(code, message), with both filled in"
        )
    for name, call in (("apply", game.apply), ("step", game.step)) if is_sent else ():
        try:
            call(state, play.action, seat=play.by)
        except IllegalAction as error:
            if error.refusal == refusal:
                continue
        raise Broken(f"explain refuses '{play}' with {refusal.code!r}, and {name} does not")


def play_ends(move: Move) -> None:
    """Random play from here comes to an end."""
    if not deque(played_out(move.game, move.state, move.random()), 1)[0].over:
        raise Broken(
            f"the game is not over after {MOST_MOVES:,} more random moves: "
            "some rule must set over=True"
        )


def some(items: Sequence[T], random: Random, most: int = _MOST) -> Sequence[T]:
    """Them all, or as many as there is time for."""
    return items if len(items) <= most else random.sample(items, most)


def attempts(game: Game, state: Any, moves: Sequence[Action], random: Random) -> list[Action]:
    """Moves, legal or not. Where they are drawn, some are close to one of those offered."""
    declared, legal = description_of(game).moves, a_few(LegalActions(moves), random)
    if len(declared.listed) <= _MOST:
        found = [*declared.listed]
    else:
        share = _MOST // len(declared.parser.texts) + 1
        texts = [
            each
            for of_verb in declared.parser.texts.values()
            for each in some(of_verb, random, share)
        ]
        found = [*map(declared.parser.parse, texts)]
    for form in declared.forms:
        found += filter(None, [form.read(words) for words in _words(form, legal, random)])
    by_verb = defaultdict[str, list[OpenMove]](list)
    for move in moves:
        if isinstance(move, OpenMove):
            by_verb[move.verb].append(move)
    for alike in by_verb.values():
        for move in some(alike, random, _OPEN_OF_A_VERB):
            found += [*a_few(LegalActions([move]), random), *_edges(game, state, move, random)]
    return list(dict.fromkeys(found))


def _edges(game: Game, state: Any, move: OpenMove, random: Random) -> Iterator[Action]:
    """Its first choice, with each open argument in turn at its limits and just beyond them."""
    first = move.nth(0).args
    for at, each in enumerate(move.args):
        values: Sequence[object] = ()
        if isinstance(each, SomeOf):
            cards, most = each.cards, each.count[-1]
            strangers = [card for card in game.deck.kinds if card not in cards][:1]
            sets = [cards[: each.count[0]][1:], (*cards, *cards)[: most + 1], cards[:1] * most]
            for chosen in [*sets, (*strangers, *cards)[:most]]:
                yield Action(move.verb, *first[:at], *chosen)
        elif isinstance(each, Between):
            values = (each.low - 1, each.low, each.high, each.high + 1)
        elif isinstance(each, AnyText):
            lengths = ["x" * length for length in (1, each.longest, each.longest + 1)]
            values = [*some(each.examples, random), *lengths, *some(_texts(game, state), random)]
        yield from [Action(move.verb, *first[:at], value, *first[at + 1 :]) for value in values]


def _texts(game: Game, state: Any) -> list[str]:
    """Those in the fields and on the cards: a test that reads a secret is likely to know them."""
    values = [field.read(state) for field in description_of(game).fields]
    values += [attrs.astuple(card, recurse=False) for card in game.deck.kinds]
    found = {str(part) for _, part in parts(tuple(values), "") if isinstance(part, str | int)}
    return sorted(filter(None, map(one_line, found)))


def _words(form: Form, legal: Sequence[Action], random: Random) -> Iterator[list[str]]:
    """Random arguments, and those of a legal move with one changed, repeated or left out."""
    models = [each for each in some(legal, random) if each.verb == form.verb and each.args]
    for _ in range(_OF_A_FORM):
        kinds = form.kinds_of(len(form.kinds) + form.repeats * random.randrange(_MOST_REPEATS))
        words = []
        for kind in kinds or ():
            small = [number for number in _SMALL_NUMBERS if number in kind.numbers]
            numbers = random.choice([kind.numbers, small or kind.numbers])
            words += [str(kind.value(random.choice(numbers))).casefold()] if numbers else []
        yield words
        if models:
            model = [str(each).casefold() for each in random.choice(models).args]
            at = random.randrange(len(model))
            changed = random.choice([words[at : at + 1], [model[at]] * 2, []])
            yield [*model[:at], *changed, *model[at + 1 :]]
