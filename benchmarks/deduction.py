"""How often a sample is a deal that its seat can rule out, and what following the cards costs.

The shares are judged by the brute force in tests/engine/oracle.py.
"""

import gc
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from random import Random
from statistics import median

import attrs
from common import flags, load

import tabletop_rules as tr

sys.path.append(str(Path(__file__).parents[1]))
from tests.engine.tiny_games import GAMES, judged

STARTER = tr.Deck({tr.Card("copper"): 7, tr.Card("estate"): 3})
SUPPLY = tr.Deck({tr.Card(f"ware{number}"): 10 for number in range(10)})


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only()
    decks: tr.PerSeat[tr.Pile] = tr.count_only()
    discards: tr.PerSeat[tr.Pile] = tr.public()
    supply: tr.Hand = tr.public(tr.Hand(SUPPLY))


class DeckBuilder(tr.Rules[Table]):
    """Play cards one by one. Then buy one, discard the rest of your hand, and draw five."""

    name, player_counts = "deck-builder", (3,)

    def deck(self):
        return SUPPLY.add(*STARTER.cards * 3)

    def set_up(self, state):
        for seat in self.seats:
            state = self.drawn(self.shuffle_cards(state, ("decks", seat), STARTER), seat)
        return state

    def drawn(self, state, seat):
        for _ in range(5):
            if not state.decks[seat]:
                state = self.shuffle_cards(state, ("decks", seat), ("discards", seat))
            state = self.move_cards(state, 1, ("decks", seat), ("hands", seat))
        return state

    def legal_actions(self, state):
        plays = [tr.Action("play", card) for card in state.hands[state.turn].kinds]
        return [*plays, *[tr.Action("buy", card) for card in state.supply.kinds[:2]]]

    @tr.action("play")
    def play(self, state, card: tr.Card):
        seat = state.turn
        return self.move_cards(state, card, ("hands", seat), ("discards", seat)).keep_turn()

    @tr.action("buy")
    def buy(self, state, card: tr.Card):
        seat = state.turn
        state = self.move_cards(state, card, "supply", ("discards", seat))
        state = self.move_cards(state, state.hands[seat], ("hands", seat), ("discards", seat))
        return self.drawn(state, seat).evolve(over=len(state.supply) <= 40)

    def scores(self, state):
        return (0, 0, 0)


def times(game, games):
    """In random play, with a view for each mover. Every tenth view is sampled."""
    found = defaultdict(list)

    def timed(name, call, *args):
        start = time.thread_time()
        result = call(*args)
        found[name].append((time.thread_time() - start) * 1e6)
        return result

    gc.freeze()  # or a collection of all that was imported would count as one slow call
    for seed in range(games):
        state, random = game.start(seed), Random(seed)
        for number in range(300):
            if game.is_over(state):
                break
            view = timed("a view", game.view, state, game.to_move(state))
            for draw in range(4) if number % 10 == 9 else ():
                timed("a later sample" if draw else "a first sample", game.sample, view, draw)
            state = timed("a move", game.apply, state, random.choice(view.legal_actions))
    return found


def main():
    parser = flags(__doc__)
    parser.add_argument("--only", choices=["shares", "times"])
    given = parser.parse_args()
    for tiny in GAMES if given.only != "times" else ():
        counts = sum([judged(tiny, seed) for seed in range(1 if given.quick else 40)], Counter())
        print(
            f"{tiny.__name__:18} {counts['impossible'] / counts['samples']:6.2%} of "
            f"{counts['samples']:,} samples are impossible; {counts['missed']} positions missed"
        )
    for game in (tr.load(DeckBuilder, players=3), load("cheat")) if given.only != "shares" else ():
        for name, each in sorted(times(game, 1 if given.quick else 5).items()):
            print(
                f"{game.name:13} {name:15} median {median(each):6.0f} µs, "
                f"mean {sum(each) / len(each):6.0f}, most {max(each):6.0f}"
            )


if __name__ == "__main__":
    main()
