"""The same random hands of hold'em here and in PokerKit."""

from collections import Counter
from random import Random

import pytest

import tabletop_rules as tr

pokerkit = pytest.importorskip("pokerkit")

BIG_BLIND = 10
AUTOMATIC = set(pokerkit.Automation) - {
    pokerkit.Automation.HOLE_DEALING,
    pokerkit.Automation.BOARD_DEALING,
    pokerkit.Automation.CARD_BURNING,
}


def written(cards):
    return "".join(card.rank.upper().replace("10", "T") + card.suit[0] for card in cards)


def their_seats(players):
    """With two seats, PokerKit's first posts the big blind."""
    return [1, 0] if players == 2 else list(range(players))


def raises(game, state):
    view = game.view(state, state.turn)
    listed = [(move.args[0],) * 2 for move in view.listed_moves if move.verb == "raise"]
    return listed + [(move.args[0].low, move.args[0].high) for move in view.open_moves]


def is_known_difference(theirs, has_acted):
    """PokerKit has its own idea of when short all-ins reopen the betting: see the README."""
    owed, largest = (
        max(theirs.bets) - theirs.bets[theirs.actor_index],
        theirs.completion_betting_or_raising_amount,
    )
    if theirs.can_complete_bet_or_raise_to():
        return has_acted and 0 < owed < BIG_BLIND and largest < BIG_BLIND
    return has_acted and theirs.consecutive_short_all_in_amounts and owed >= max(largest, BIG_BLIND)


def compare_hand(game, stacks, seed, seen):
    random, ours, seats = Random(seed), game.start(seed), their_seats(game.players)
    theirs = pokerkit.NoLimitTexasHoldem.create_state(
        tuple(AUTOMATIC),
        True,
        0,
        (BIG_BLIND // 2, BIG_BLIND),
        BIG_BLIND,
        [stacks[seat] for seat in seats],
        game.players,
    )
    for seat in seats:
        theirs.deal_hole(written(ours.hands[seat]))
    board = [*ours.board, *ours.stock]
    while theirs.status:
        if theirs.can_burn_card("??"):
            theirs.burn_card("??")
            theirs.deal_board(written([board.pop(0) for _ in range(theirs.board_dealing_count)]))
            continue
        seat = seats[theirs.actor_index]
        assert game.to_move(ours) == seat
        assert (game.explain(ours, "fold") is None) == theirs.can_fold()
        low = theirs.min_completion_betting_or_raising_to_amount
        high = theirs.max_completion_betting_or_raising_to_amount
        if raises(game, ours) != ([(low, high)] if low else []):
            assert is_known_difference(theirs, has_acted=not ours.yet_to_act[seat])
            assert bool(raises(game, ours)) != bool(low)
            seen["reopening differs"] += 1
            low = None
        choice = random.random()
        if choice < 0.35 and low:
            total = random.choice([low, low, high, random.randint(low, high)])
            ours = game.apply(ours, f"raise {total}")
            theirs.complete_bet_or_raise_to(total)
        elif choice > 0.85 and theirs.can_fold():
            ours = game.apply(ours, "fold")
            theirs.fold()
        else:
            ours = game.apply(ours, "call")
            theirs.check_or_call()
    assert ours.over
    assert [game.scores(ours)[seat] for seat in seats] == theirs.payoffs
    pushed = [each for each in theirs.operations if isinstance(each, pokerkit.ChipsPushing)]
    seen["side pots"] += len(pushed) > 1
    seen["shared pots"] += any(sum(map(bool, each.amounts)) > 1 for each in pushed)


def compare_tables(count):
    seen = Counter()
    for table in range(count):
        random = Random(table)
        stacks = [random.randint(1, random.choice([40, 300])) for _ in range(2 + table % 8)]
        options = {"stacks": stacks, "big_blind": BIG_BLIND}
        game = tr.load("holdem", players=len(stacks), options=options)
        for hand in range(10):
            compare_hand(game, stacks, 10 * table + hand, seen)
    return seen


def test_holdem_agrees():
    seen = compare_tables(16)
    assert seen["side pots"] > 50
    assert seen["shared pots"] > 3
