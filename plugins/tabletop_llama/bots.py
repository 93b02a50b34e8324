"""The ``heuristic`` bot: play if you can, and draw only while the hand costs too much to quit.

It asks the game's rules what fits and what a hand costs, so it follows a variant's cards. A move
that it has never heard of, it tries out on a sample of its view.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Final

import tabletop_rules as tr
from tabletop_llama.cards import LlamaCard
from tabletop_llama.rules import LlamaRules, LlamaState

if TYPE_CHECKING:
    from random import Random

_Cards = tuple[LlamaCard, ...]

_DRAW: Final = tr.Action("draw")
_QUIT: Final = tr.Action("quit")
_PASS: Final = tr.Action("pass")
_ONLY_HANDS: Final = frozenset([tr.Hand])

# These bound the time that a move takes, whatever the size of a hand or of a variant's choice.
_LARGEST_HAND_PLANNED: Final = 8
_MOST_TRIED: Final = 32


def _choose(game: tr.Game, view: tr.View[LlamaState], random: "Random") -> tr.Action:
    legal, table = view.legal_actions, view.table
    if len(legal) == 1:
        return legal[0]
    if table.agenda or view.seat != table.turn:
        return _cheapest_tried(game, view, legal, random)[1]
    if not _readable(table):
        table = game.sample(view, random.getrandbits(64))
    hand = table.hands[table.turn].cards
    if plays := [a for a in legal if a.verb == "play" and len(a.args) == 1 and a.args[0] in hand]:
        return plays[0] if len(plays) == 1 else _best_play(game.rules, table, plays)
    if unknown := [action for action in legal if action is not _DRAW and action is not _QUIT]:
        saving, action = _cheapest_tried(game, view, unknown, random)
        if saving > 0 or len(unknown) == len(legal):
            return action
    if _DRAW in legal and (_QUIT not in legal or _worth_drawing(game.rules, table)):
        return _DRAW
    return _QUIT


def _readable(table: LlamaState) -> bool:
    """Whether the view shows what it does in the base game. A variant may hide more."""
    hands = table.hands
    return (
        type(hands) is tuple
        and type(table.has_quit) is tuple
        and _ONLY_HANDS.issuperset(map(type, hands))
        and tr.Unseen not in map(type, hands[table.turn].cards)
    )


def _best_play(rules: LlamaRules, table: LlamaState, plays: Sequence[tr.Action]) -> tr.Action:
    """The card that leaves the best run to follow and, while others may end the round, cheaply."""
    hand, alone = table.hands[table.turn].cards, table.seats_in == 1

    def cost(play: tr.Action) -> int:
        rest = _without(hand, play.args[0])
        after_run = _after_best_run(rules, rest, play.args[0])
        return after_run if alone else 2 * after_run + _penalty(rules, rest)

    return min(plays, key=cost)


def _worth_drawing(rules: LlamaRules, table: LlamaState) -> bool:
    """Quit with a costlier hand when the round looks short: rivals have left, or are nearly out."""
    seat, has_quit = table.turn, table.has_quit
    rivals = [len(h) for s, h in enumerate(table.hands) if s != seat and has_quit[s] is False]
    # In cards of average cost. The weights were fitted on games of four seats.
    bearable = 0.45 + 0.225 * has_quit.count(True)
    if rivals:
        bearable += 0.9 / max(1, min(rivals)) + 0.45 * (len(rivals) == 1)
    return _penalty(rules, table.hands[seat].cards) > bearable * _average_card(rules)


def _cheapest_tried(
    game: tr.Game, view: tr.View[LlamaState], actions: Sequence[tr.Action], random: "Random"
) -> tuple[float, tr.Action]:
    """The points that the best of these actions saves on one sample, and that action."""
    # In random order, so that a choice that makes no difference is not made the same for ever.
    tried = random.sample(actions, min(len(actions), _MOST_TRIED))
    state = game.sample(view, random.getrandbits(64))
    seat = view.seat or 0

    def burden(after: LlamaState) -> float:
        unscored = after.round == state.round and not after.over
        hand = game.rules.seat_penalty(after, seat) if unscored and after.hands[seat] else 0
        return game.scores(after)[seat] + hand

    # What is legal may hang on a secret, and so differ in the sample.
    possible = game.legal_actions(state, seat=seat)
    ends = [(game.apply(state, a, seat=seat), a) for a in tried if a in possible]
    if seat not in view.movers and _PASS in tried:  # out of turn it declines, and nothing changes
        ends.append((state, _PASS))
    savings = [(burden(state) - burden(end), action) for end, action in ends]
    return max(savings, key=lambda pair: pair[0], default=(0, tried[0]))


@lru_cache(maxsize=2048)
def _after_best_run(rules: LlamaRules, cards: _Cards, top: LlamaCard) -> int:
    """What these cards would cost after playing on from ``top`` undisturbed. Going out is best."""
    costs = [_penalty(rules, cards) if cards else -1]
    if len(cards) <= _LARGEST_HAND_PLANNED:
        fitting = [card for card in set(cards) if rules.goes_on(card, top)]
        costs += [_after_best_run(rules, _without(cards, card), card) for card in fitting]
    return min(costs)


@lru_cache(maxsize=2048)
def _penalty(rules: LlamaRules, cards: _Cards) -> int:
    return rules.hand_penalty(tr.Hand(cards)) if cards else 0


@lru_cache(maxsize=16)
def _average_card(rules: LlamaRules) -> float:
    deck = rules.deck()
    return sum([_penalty(rules, (card,)) for card in deck]) / len(deck)


def _without(cards: _Cards, card: LlamaCard) -> _Cards:
    at = cards.index(card)
    return cards[:at] + cards[at + 1 :]


HEURISTIC: Final = tr.Bot(
    "heuristic",
    _choose,
    game="llama",
    summary="Plays towards its best run, and draws only while its hand is expensive.",
)
