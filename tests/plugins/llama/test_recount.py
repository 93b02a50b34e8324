"""Whole games, against the rules written a second time with lists and numbers."""

from random import Random

from hypothesis import given
from hypothesis import strategies as st

import tabletop_rules as tr

NAMES = ["1", "2", "3", "4", "5", "6", "llama"]


class Recount:
    def __init__(self, players, options, shuffles):
        self.players, self.options, self.shuffles = players, options, iter(shuffles)
        self.scores, self.seat = [0] * players, 0
        self.deal()

    def deal(self):
        cards, size = list(next(self.shuffles)), self.options["hand_size"]
        self.hands = [[cards.pop(0) for _ in range(size)] for _ in range(self.players)]
        self.top, *self.stock = cards
        self.still_in = list(range(self.players))

    def legal(self):
        if max(self.scores) >= self.options["end_score"]:
            return []
        fitting = {self.top, NAMES[(NAMES.index(self.top) + 1) % 7]} & set(self.hands[self.seat])
        plays = [f"play {name}" for name in NAMES if name in fitting]
        if plays and self.options["must_play"]:
            return plays
        company = len(self.still_in) > 1 or self.options["last_seat_may_draw"]
        return [*plays, "draw", "quit"] if self.stock and company else [*plays, "quit"]

    def move(self, text):
        hand = self.hands[self.seat]
        if text == "quit":
            self.still_in.remove(self.seat)
        elif text == "draw":
            hand.append(self.stock.pop(0))
        else:
            self.top = text.removeprefix("play ")
            hand.remove(self.top)
        if hand and self.still_in:
            self.seat = min(self.still_in, key=lambda seat: (seat <= self.seat, seat))
        else:
            self.score()
            self.deal()

    def score(self):
        for seat, hand in enumerate(self.hands):
            if hand:
                self.scores[seat] += sum(10 if name == "llama" else int(name) for name in set(hand))
            else:
                self.scores[seat] -= 10 if self.scores[seat] >= 10 else min(self.scores[seat], 1)


OPTIONS = st.fixed_dictionaries(
    {
        "hand_size": st.integers(1, 9),
        "end_score": st.integers(20, 60),
        "must_play": st.booleans(),
        "last_seat_may_draw": st.booleans(),
    }
)


@given(st.integers(2, 6), OPTIONS, st.integers())
def test_moves_scores_and_tokens_agree_with_a_recount(players, options, seed):
    random, game = Random(seed), tr.load("llama", players=players, options=options)
    shuffles = [random.sample(NAMES * 8, 56) for _ in range(60)]
    state, recount = game.start(script=tr.Script(shuffles)), Recount(players, options, shuffles)
    while legal := recount.legal():
        assert game.to_move(state) == recount.seat
        assert [str(action) for action in game.legal_actions(state)] == legal
        # Seats that seldom quit reach empty hands and the end of the draw pile.
        (move,) = random.choices(legal, [{"quit": 1, "draw": 10}.get(each, 30) for each in legal])
        state = game.apply(state, move)
        recount.move(move)
        assert list(game.scores(state)) == recount.scores
        for purse, score in zip(state.purses, recount.scores, strict=True):
            assert [token.value for token in purse.tokens] == [10] * (score // 10) + [1] * (
                score % 10
            )
    fewest = [seat for seat, score in enumerate(recount.scores) if score == min(recount.scores)]
    assert (game.is_over(state), list(game.winners(state))) == (True, fewest)
