"""Variants of L.L.A.M.A. that rightly reveal secrets, or act on them. None is a leak."""

import attrs

import tabletop_rules as tr
from tabletop_llama import CARDS, LLAMA, LlamaRules
from tests.testing.broken import after, variant

DIE = tr.Die(range(1, 7))


@attrs.frozen
class Shown(tr.Event):
    what: object


@attrs.frozen
class Peeked(tr.Event):
    seat: int
    what: object = tr.private()


def _flip(old, new):
    if not new.draw_pile:
        return new
    card, rest = new.draw_pile.take(1)
    flipped = new.evolve(draw_pile=rest, discard_pile=new.discard_pile.add(card))
    return flipped.emit(Shown, card.top)


def _peek(old, new):
    top, rest = new.draw_pile.take(min(2, len(new.draw_pile)))
    return new.evolve(draw_pile=rest.add(top.shown_to(old.turn))).emit(Peeked, old.turn, top)


def _show_and_shuffle_back(old, new):
    cards, chance = new.chance.shuffle(new.draw_pile, stream="again")
    return new.evolve(draw_pile=cards, chance=chance).emit(Shown, new.draw_pile.cards[:1])


def _roll_to_cut(old, new):
    (face,), chance = new.chance.roll([DIE])
    top, rest = new.draw_pile.take(min(int(face), len(new.draw_pile)))
    return new.evolve(draw_pile=top.add(rest), chance=chance).emit(Shown, face)


@tr.refine(LlamaRules.deal)
def gather_and_deal(rules, previous, state):
    """The cards are shuffled as they lie, so a hand shown at scoring bears on the next deal."""
    if state.round == 1:
        return previous(state)
    lying = [
        card for place in (*state.hands, state.draw_pile, state.discard_pile) for card in place
    ]
    cards, chance = state.chance.shuffle(lying)
    hands, cards = cards.deal(rules.players, rules.hand_size)
    first, rest = cards.take(1)
    return state.evolve(hands=hands, discard_pile=first, draw_pile=rest, chance=chance)


FLIP = variant("flip", after(LlamaRules.quit, _flip), events=[Shown])
PEEK = variant("peek", after(LlamaRules.play, _peek), events=[Peeked])
SHUFFLE_BACK = variant("shuffle", after(LlamaRules.play, _show_and_shuffle_back), events=[Shown])
ROLL_TO_CUT = variant("roll-to-cut", after(LlamaRules.play, _roll_to_cut), events=[Shown])
GATHER = variant("gather", gather_and_deal)


@attrs.frozen
class Ready(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("ready")]

    def apply(self, rules, state, action):
        return state


PAUSE_AFTER_SCORING = variant(
    "pause",
    after(LlamaRules.score_round, lambda _, new: new.schedule(Ready(0), Ready(1))),
    decisions=[Ready],
)


@attrs.frozen
class Answer(tr.Piece):
    has_llama: bool = tr.public(False)


def _ask(old, new):
    answer = LLAMA in new.hands[old.turn - 1]
    return new.with_piece(Answer(has_llama=answer)).emit(Shown, answer)


QUESTION = variant("question", after(LlamaRules.draw, _ask), piece=Answer, events=[Shown])


def _yet_to_bid(state):
    return [entry.seat for entry in state.agenda if isinstance(entry, Bid)]


def _other_bids(rules, state, random):

    return [None if seat in _yet_to_bid(state) else random.randrange(3) for seat in range(2)]


@attrs.frozen
class Bids(tr.Piece):
    bids: tuple[int | None, ...] = tr.each_seen_by(
        lambda state, seat, owner: seat == owner or not _yet_to_bid(state),
        (None, None),
        resample=_other_bids,
    )


@attrs.frozen
class Bid(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("bid", amount) for amount in range(3)]

    def apply(self, rules, state, action):
        bids = tr.put(state.piece(Bids).bids, self.seat, action.args[0])
        state = state.with_piece(Bids(bids=bids)).emit(Peeked, self.seat, action.args[0])
        return state if None in bids else state.emit(Shown, bids)


BID = variant(
    "bid",
    after(LlamaRules.deal, lambda _, new: new.with_piece(Bids()).schedule(Bid(0), Bid(1))),
    piece=Bids,
    decisions=[Bid],
    events=[Peeked, Shown],
)


@attrs.frozen
class SecretDie(tr.Piece):
    face: str = tr.nobody("1", resample=lambda rules, state, random: random.choice(DIE.faces))


@tr.refine(LlamaRules.deal)
def roll_in_secret(rules, previous, state):
    (face,), chance = state.chance.roll([DIE])
    return previous(state.with_piece(SecretDie(face=face)).evolve(chance=chance))


REVEALED_ROLL = variant(
    "revealed-roll",
    roll_in_secret,
    after(LlamaRules.score_round, lambda _, new: new.emit(Shown, new.piece(SecretDie).face)),
    piece=SecretDie,
    events=[Shown],
)


@attrs.frozen
class Tricks(tr.State):
    hands: tuple[tr.Hand[tr.Card], ...] = tr.owner_only(())
    trick: tr.Pile[tr.Card] = tr.public(tr.Pile())
    taken: tr.Pile[tr.Card] = tr.count_only(tr.Pile())


class FaceDownTricks(tr.Rules[Tricks]):
    """The last card of a trick is named, and turned face down with the others in one move."""

    name = "face-down-tricks"
    player_counts = (3,)
    events = (Shown,)

    def deck(self):
        return tr.Deck(map(tr.Card, "abcdefghi"))

    def empty_table(self):
        return Tricks()

    def set_up(self, state):
        cards, chance = state.chance.shuffle(self.deck())
        return state.evolve(hands=cards.deal(3, 3)[0], chance=chance)

    def legal_actions(self, state):
        return [tr.Action("play", card) for card in state.hands[state.turn]]

    @tr.action("play", choices=lambda rules: rules.deck().kinds)
    def play(self, state, card):
        hands = tr.put(state.hands, state.turn, state.hands[state.turn].remove(card))
        state = state.evolve(hands=hands, trick=state.trick.add(card), over=not any(hands))
        if len(state.trick) == self.players:
            state = state.evolve(trick=tr.Pile(), taken=state.taken.add(state.trick))
        return state.emit(Shown, card)

    def scores(self, state):
        return (0,) * self.players


@attrs.frozen
class Remark(tr.Piece):
    text: str = tr.public("")


def _count_twos(old, new):
    """A swap of a 1 for a 2 turns "1" into "2", and yet no card is named."""
    twos = new.hands[old.turn].count(tr.Deck(CARDS).card("2"))
    return new.with_piece(Remark(text=f"twos held: {twos}"))


COUNT_IN_TEXT = variant("count-in-text", after(LlamaRules.draw, _count_twos), piece=Remark)


@attrs.frozen
class Confessed(tr.Piece):
    drew_llama: bool = tr.public(False)


@attrs.frozen
class Apologise(Ready):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("sorry")]


def _confess(old, new):
    new = new.with_piece(Confessed(drew_llama=old.draw_pile.top == LLAMA))
    return new.schedule(Apologise(old.turn)) if old.draw_pile.top == LLAMA else new


DECISION_AFTER_AN_ANSWER = variant(
    "confess", after(LlamaRules.draw, _confess), piece=Confessed, decisions=[Apologise]
)
