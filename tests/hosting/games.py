"""Toy games whose hands are the same in every deal, so that a test knows who can do what."""

import attrs

import tabletop_rules as tr
from tests.engine.crowds import CARDS, Crowd, Crowded, Pick


@attrs.frozen
class Whispering(Crowd):
    whispers: tr.PerSeat[int] = tr.owner_only((), resample=lambda view, *_: (0,) * 3)


class Fixed(Crowded):
    """Only `lucky` has an even card. It may throw that out of turn, or whisper unnoticed."""

    name, player_counts = "fixed", (3,)
    lucky: int = tr.setting(1, "The seat with an even card.")

    def empty_table(self):
        return Whispering(points=(0,) * 3, whispers=(0,) * 3)

    def set_up(self, state):
        hands = [[CARDS[4 * seat], CARDS[4 * seat + 2]] for seat in self.seats]
        hands[self.lucky][1] = CARDS[1]
        stock = [card for card in CARDS if not any(card in hand for hand in hands)]
        return state.evolve(hands=tuple(map(tr.Hand, hands)), stock=tr.Pile(stock))

    def legal_actions(self, state):
        return [*super().legal_actions(state), tr.Action("twice"), tr.Action("crash")]

    @tr.action("twice")
    def twice(self, state):
        return state.schedule(*[tr.Together(*map(Pick, self.seats))] * 2)

    @tr.action("crash")
    def crash(self, state):
        raise KeyError(f"secret {state.hands}")

    def out_of_turn(self, state, seat):
        throws = super().out_of_turn(state, seat)
        return [*throws, tr.Action("whisper")] if throws else []

    @tr.action("whisper", out_of_turn=True, ends_turn=False)
    def whisper(self, state, seat):
        return state.evolve(whispers=tr.put(state.whispers, seat, state.whispers[seat] + 1))


def fixed(lucky=1):
    return tr.load(Fixed, players=3, options={"lucky": lucky})


def preferring(name, *verbs, before=lambda view: None):
    """A bot that makes the first of these moves that it can. It calls `before` first."""

    def choose(game, view, random):
        before(view)
        liked = [each for verb in verbs for each in view.legal_actions if each.verb == verb]
        return (liked or view.legal_actions)[0]

    return tr.Bot(name, choose)
