"""Variants that each give away a secret in one way."""

import attrs

import tabletop_rules as tr
from tabletop_llama import LLAMA, LlamaCard, LlamaRules
from tabletop_ouch import OuchRules
from tests.testing.broken import after, variant
from tests.testing.honest import Bid, Bids, Peeked, SecretDie, Shown, roll_in_secret


@attrs.frozen
class Told(tr.Event):
    what: object

    def __str__(self):
        return "Something is told."


@attrs.frozen
class Said(tr.Event):
    """Its sentence comes from a field that neither JSON nor equality shows."""

    _words: str = attrs.field(eq=False)

    def __str__(self):
        return self._words

    def to_json(self):
        return {"kind": self.kind, "text": str(self)}


def telling(name, rule, what, **parts):
    """After a rule, a public event tells a function of the states before and after it."""
    change = after(rule, lambda old, new: new.emit(Told, what(old, new)))
    return variant(name, change, events=[Told], **parts)


DRAWN_CARD_IN_EVENT = telling("drawn-card", LlamaRules.draw, lambda old, new: old.draw_pile.top)
FACT_ABOUT_DRAWN_CARD = telling(
    "fact", LlamaRules.draw, lambda old, new: old.draw_pile.top.is_llama
)
DEAL_IN_EVENT = telling("deal", LlamaRules.set_up, lambda old, new: new.hands[1])
LATER_DEAL_IN_EVENT = telling(
    "later-deal", LlamaRules.deal, lambda old, new: new.draw_pile.top if new.round == 2 else None
)
LAST_CARD_IN_EVENT = telling(
    "last-card", LlamaRules.draw, lambda old, new: None if new.draw_pile else old.draw_pile.top
)
SEED_IN_EVENT = telling("seed", LlamaRules.quit, lambda old, new: new.chance)
DRAWN_CARD_IN_SENTENCE = variant(
    "sentence",
    after(LlamaRules.draw, lambda old, new: new.emit(Said, f"It is a {old.draw_pile.top}.")),
    events=[Said],
)


@tr.refine(LlamaRules.explain)
def tattle(rules, previous, state, action):
    if action.verb == "play" and action.args[0] in state.hands[state.turn - 1]:
        return tr.Refusal("not-in-hand", f"your neighbour has the {action.args[0]}")
    return previous(state, action)


@tr.refine(LlamaRules.scores)
def count_hands(rules, previous, state):
    return tuple(s + (LLAMA in hand) for s, hand in zip(previous(state), state.hands, strict=True))


@tr.refine(LlamaRules.may_draw)
def spare_a_llama(rules, previous, state):
    return previous(state) and not state.draw_pile.top.is_llama


@tr.refine(LlamaRules.may_draw)
def foresee(rules, previous, state):
    return previous(state) and state.chance.roll([tr.Die("yes no")])[0] == ("yes",)


REFUSAL = variant("refusal", tattle)
SCORE = variant("score", count_hands)
LEGAL_ACTIONS = variant("legal-actions", spare_a_llama)
FUTURE_CHANCE = variant("future-chance", foresee)
VISIBILITY = variant(
    "visibility",
    tr.redeclare(
        "hands",
        tr.each_seen_by(
            lambda s, seat, owner: seat == owner or s.hands[0].cards[:1] == s.hands[1].cards[:1]
        ),
    ),
)

_spied = {}


def _remember(old, new):
    _spied["drawn"] = old.draw_pile.top
    return new


@tr.refine(LlamaRules.legal_actions)
def spy(rules, previous, state):
    _spied["next"] = state.draw_pile.cards[:1]
    return previous(state)


RENDERING = variant(
    "rendering",
    after(LlamaRules.draw, _remember),
    tr.refine(LlamaRules.render)(lambda r, previous, v: [*previous(v), f"{_spied.get('drawn')}"]),
)
NARRATION = variant(
    "narration",
    after(LlamaRules.draw, _remember),
    tr.replace(LlamaRules.narrate, lambda rules, event: [f"{event} {_spied.get('drawn')}"]),
)
HINT = variant("hint", spy, tr.replace(LlamaRules.hints, lambda r, v: [f"Next: {_spied['next']}"]))


@attrs.frozen
class Gloat(tr.Decision):
    about: object

    @classmethod
    def actions(cls, rules):
        return [tr.Action("gloat")]

    def apply(self, rules, state, action):
        return state


def scheduling(name, what):
    change = after(LlamaRules.draw, lambda old, new: new.schedule(Gloat(old.turn, what(old))))
    return variant(name, change, decisions=[Gloat])


CARD_ON_AGENDA = scheduling("card-on-agenda", lambda old: old.draw_pile.top)
FACT_ON_AGENDA = scheduling("fact-on-agenda", lambda old: old.draw_pile.top.value * 10)


@attrs.frozen
class LastDrawn(tr.Piece):
    card: LlamaCard | None = tr.public(None)


CARD_IN_PUBLIC_FIELD = variant(
    "public-field",
    after(LlamaRules.draw, lambda old, new: new.with_piece(LastDrawn(card=old.draw_pile.top))),
    piece=LastDrawn,
)


@attrs.frozen
class LoudBid(Bid):
    def apply(self, rules, state, action):
        return super().apply(rules, state, action).emit(Told, action.args[0])


@attrs.frozen
class LoudPass(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("pass", card) for card in rules.deck().kinds]

    def legal_actions(self, rules, state):
        return [tr.Action("pass", card) for card in state.hands[self.seat].kinds]

    def apply(self, rules, state, action):
        (card,), hands = action.args, state.hands
        hands = (hands[0].remove(card), hands[1].add(card), *hands[2:])
        return state.evolve(hands=hands).emit(Told, card)


SECRET_BID_IN_EVENT = variant(
    "secret-bid",
    after(LlamaRules.deal, lambda _, s: s.with_piece(Bids()).schedule(LoudBid(0), LoudBid(1))),
    piece=Bids,
    decisions=[LoudBid],
    events=[Told, Peeked, Shown],
)
PASSED_CARD_IN_EVENT = variant(
    "passed-card",
    after(LlamaRules.deal, lambda _, new: new.schedule(LoudPass(0))),
    decisions=[LoudPass],
    events=[Told],
)
SECRET_ROLL_IN_EVENT = variant(
    "secret-roll",
    roll_in_secret,
    after(LlamaRules.quit, lambda _, new: new.emit(Told, new.piece(SecretDie).face)),
    piece=SecretDie,
    events=[Told],
)


@attrs.frozen
class Guess(Gloat):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("guess")]


@attrs.frozen
class Choose(Bid):
    def apply(self, rules, state, action):
        return state.emit(Peeked, self.seat, *action.args).schedule(Guess(1, *action.args))


CHOICE_KEPT_ON_AGENDA = variant(
    "choice-on-agenda",
    after(LlamaRules.deal, lambda _, new: new.schedule(Choose(0))),
    decisions=[Choose, Guess],
    events=[Peeked],
)


def _name_the_new_cactus(old, new):
    """In the same move, the card that was flipped is rightly shown."""
    emptied = [index for index, slot in enumerate(old.slots) if not slot]
    return new.emit(Told, new.slots[emptied[0]]) if len(emptied) == 1 else new


FACE_OF_A_REFILL = tr.Variant(
    "refill", game="ouch", changes=[after(OuchRules.refill, _name_the_new_cactus)], events=[Told]
)


@attrs.frozen
class Buried(tr.Piece):
    cards: tr.Pile[LlamaCard] = tr.count_only(tr.Pile())


def burying(seen_by):
    """Hands are shown to all at the deal, and a seat may bury a card face down."""

    @tr.action("bury", choices=lambda rules: rules.deck().kinds)
    def bury(rules, state, card):
        hand = state.hands[state.turn].remove(card, seen_by=seen_by(state))
        buried = Buried(cards=state.piece(Buried).cards.add(card))
        return state.evolve(hands=tr.put(state.hands, state.turn, hand)).with_piece(buried)

    @tr.refine(LlamaRules.legal_actions)
    def offer(rules, previous, state):
        return [*previous(state), *[tr.Action("bury", card) for card in state.hands[state.turn]]]

    @tr.refine(LlamaRules.deal)
    def show(rules, previous, state):
        state = previous(state).with_piece(Buried())
        return state.evolve(hands=tuple(hand.shown_to(*rules.seats) for hand in state.hands))

    return variant("bury", bury, offer, show, piece=Buried)
