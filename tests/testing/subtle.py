"""Variants whose faults show only in samples, in other processes, or in some set-ups."""

import time

import attrs

import tabletop_rules as tr
from tabletop_llama import CARDS, LLAMA, LlamaRules
from tests.testing.broken import after, variant
from tests.testing.honest import DIE, Remark
from tests.testing.leaky import Told


@attrs.frozen
class Clean(tr.Piece):
    seats: frozenset[int] = tr.public(frozenset())


def _own_up(old, new):
    is_clean = LLAMA not in old.hands[old.turn]
    return new.with_piece(Clean(seats=old.piece(Clean).seats | {old.turn})) if is_clean else new


@tr.refine(LlamaRules.broken_invariants)
def claims_are_true(rules, previous, state):
    return [f"seat {s} has a llama" for s in state.piece(Clean).seats if LLAMA in state.hands[s]]


@tr.refine(LlamaRules.may_lie)
def believe(rules, previous, view, spot, card):
    if spot.seat in view.table.piece(Clean).seats:
        return card != LLAMA
    holds_one = spot.seat is not None and view.table.has_quit[spot.seat]
    return card == LLAMA or not (holds_one and spot.index == 0)


@tr.refine(LlamaRules.seat_penalty)
def trust(rules, previous, state, seat):
    return previous(state, seat) // (
        seat not in state.piece(Clean).seats or LLAMA not in state.hands[seat]
    )


def owning_up(name, *changes, forgets=True):
    fresh = [after(LlamaRules.deal, lambda _, new: new.with_piece(Clean()))] * forgets
    return variant(name, after(LlamaRules.quit, _own_up), *fresh, *changes, piece=Clean)


OWNING_UP = owning_up("owning-up", claims_are_true, believe, trust)
SAMPLE_BREAKS_INVARIANT = owning_up("sample-breaks-invariant", claims_are_true)
SAMPLE_CRASHES_LATER = owning_up("sample-crashes-later", trust)
STALE_MAY_LIE = owning_up("stale-may-lie", believe, forgets=False)


@attrs.frozen
class Finale(tr.Piece):
    """In real play the last round is the second, which a sample may put in the past."""

    round: int = tr.nobody(2, resample=lambda rules, state, random: random.randrange(3))


SAMPLE_NEVER_ENDS = variant(
    "sample-never-ends",
    tr.replace(LlamaRules.game_is_over, lambda rules, s: s.round == s.piece(Finale).round),
    piece=Finale,
)

CARD_IN_A_SENTENCE = variant(
    "card-in-a-sentence",
    after(
        LlamaRules.draw,
        lambda old, new: new.with_piece(Remark(text=f"seat {old.turn} drew {old.draw_pile.top}")),
    ),
    piece=Remark,
)


@attrs.frozen
class Spit(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("spit"), tr.Action("decline")]

    def apply(self, rules, state, action):
        return state


@attrs.frozen
class Turns(tr.Piece):
    count: int = tr.public(0)


def reacting(name, schedule, *changes, **parts):
    def react(old, new):
        holders = [s for s, hand in enumerate(new.hands) if s != old.turn and LLAMA in hand]
        return new.schedule(schedule(holders)) if holders else new

    change = after(LlamaRules.draw, react)
    return variant(name, change, *changes, decisions=[Spit, tr.Window], **parts)


HOLDER_IS_ASKED = reacting("holder-is-asked", lambda holders: Spit(holders[0]))
WINDOW_OF_HOLDERS = reacting("window-of-holders", lambda holders: tr.Window(*map(Spit, holders)))
HOLDER_DELAYS_A_COUNT = reacting(
    "holder-delays-a-count",
    lambda holders: Spit(holders[0]),
    after(
        LlamaRules.end_turn,
        lambda old, new: new.with_piece(Turns(count=old.piece(Turns).count + 1)),
    ),
    piece=Turns,
)

WORDS = {"red", "green", "blue", "pink", "grey", "brown"}


@attrs.frozen
class Chanted(tr.Event):
    def __str__(self):
        return f"They chant {' '.join(WORDS)}."


SET_IN_EVENT = variant(
    "set-in-event", after(LlamaRules.quit, lambda _, new: new.emit(Chanted)), events=[Chanted]
)
SET_IN_REFUSAL = variant(
    "set-in-refusal", tr.replace(LlamaRules.explain, lambda *_: tr.Refusal("no", " ".join(WORDS)))
)
SET_IN_RENDERING = variant(
    "set-in-rendering", tr.replace(LlamaRules.render, lambda *_: [" ".join(WORDS)])
)
SET_IN_IDS = variant(
    "set-in-ids", tr.action("say", choices=lambda rules: WORDS)(lambda rules, state, word: state)
)

_prices = {}


def remembering(name, price):
    """The cache leaves out what the price depends on."""

    @tr.replace(LlamaRules.card_penalty)
    def cached(rules, card):
        return _prices.setdefault((name, card), card.value + price(rules))

    return variant(name, cached)


CACHE_IGNORES_SEATS = remembering("cache-ignores-seats", lambda rules: rules.players)
CACHE_IGNORES_OPTION = remembering("cache-ignores-option", lambda rules: rules.must_play)


def failing_if(name, test):
    return variant(name, tr.replace(LlamaRules.broken_invariants, lambda r, s: ["met"] * test(r)))


TWO_OPTIONS = failing_if("two-options", lambda rules: rules.must_play and rules.last_seat_may_draw)
OPTION_AND_SEATS = failing_if("option-and-seats", lambda r: r.hand_size == 1 and r.players == 5)
ABOVE_THE_DEFAULT = failing_if("above-the-default", lambda rules: rules.hand_size > 10)


@attrs.frozen
class Give(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("give", card) for card in rules.deck().kinds]

    def legal_actions(self, rules, state):
        return [tr.Action("give", card) for card in state.hands[self.seat]]

    def apply(self, rules, state, action):
        target = ("hands", (self.seat + 1) % rules.players)
        return rules.move_cards(state, action.args, ("hands", self.seat), target)


@attrs.frozen
class FirstIsLoud(Give):
    """Only an answer that has had to wait is told."""

    def apply(self, rules, state, action):
        state = super().apply(rules, state, action)
        return state.emit(Told, action.args[0]) if self.seat == 0 else state


def giving(name, decision, *changes):
    ask = after(LlamaRules.deal, lambda _, s: s.schedule(tr.Together(decision(0), decision(1))))
    return variant(name, ask, *changes, decisions=[decision, tr.Together], events=[Told])


@tr.refine(LlamaRules.scores)
def count_answers(rules, previous, state):
    answers = [str(a) for group in state.agenda[:1] for a in getattr(group, "_answers", ())]
    return tuple(score + ("give llama" in answers) for score in previous(state))


ANSWER_IN_EVENT = giving("answer-in-event", FirstIsLoud)
ANSWER_IN_SCORES = giving("answer-in-scores", Give, count_answers)

NOT_ZERO_SUM = variant(
    "not-zero-sum", tr.replace(LlamaRules.payoffs, lambda r, s: r.scores(s)), zero_sum=True
)


@attrs.frozen
class Total(tr.Piece):
    total: int = tr.public(0)


def _tell_total(old, new):
    return new.with_piece(Total(total=sum(card.value for card in new.hands[old.turn])))


TOTAL = variant("total", after(LlamaRules.draw, _tell_total), piece=Total)


@tr.refine(LlamaRules.next_seat)
def llama_goes_again(rules, previous, state, verb):
    again = verb == "play" and LLAMA in state.hands[state.turn]
    return state.turn if again else previous(state, verb)


HIDDEN_TURN = variant("hidden-turn", llama_goes_again)
HIDDEN_END = variant(
    "hidden-end",
    after(LlamaRules.draw, lambda old, new: new.evolve(over=old.draw_pile[-1] == LLAMA)),
)


FACES = tr.setting((), "What the resampler gives.")


@attrs.frozen
class Secret(tr.Piece):
    face: int = tr.nobody(1, resample=lambda rules, _, random: random.choice(rules.option(FACES)))


def rolling(name, faces):
    def roll(old, new):
        (face,), chance = new.chance.roll([DIE])
        return new.with_piece(Secret(face=int(face))).evolve(chance=chance)

    changes = (after(LlamaRules.deal, roll), tr.replace(FACES, tuple(faces)))
    return variant(name, *changes, piece=Secret, settings={"faces": FACES})


FAIR_RESAMPLER = rolling("fair-resampler", range(1, 7))
WIDE_RESAMPLER = rolling("wide-resampler", range(7))
NARROW_RESAMPLER = rolling("narrow-resampler", range(1, 6))
SPECTATOR_SEES_HANDS = variant(
    "spectator-sees-hands",
    tr.redeclare("hands", tr.each_seen_by(lambda state, seat, owner: seat in (owner, None))),
)


@attrs.frozen
class Aside(tr.Event):
    def as_seen_by(self, seat):
        return None if seat else self


SPECTATOR_HEARS = variant(
    "spectator-hears", after(LlamaRules.quit, lambda _, new: new.emit(Aside)), events=[Aside]
)
WORST_WINS = variant(
    "worst-wins",
    tr.replace(LlamaRules.winners, lambda r, s: (max(r.seats, key=r.scores(s).__getitem__),)),
)
NOBODY_WINS = variant("nobody-wins", tr.replace(LlamaRules.winners, lambda rules, state: ()))


def _mix_in_plain_sight(old, new):
    pile, chance = new.chance.shuffle(new.draw_pile, stream="again", seen_by=[0, 1, None])
    return new.evolve(draw_pile=pile, chance=chance)


def _sort_the_pile(old, new):
    pile, _ = tr.Chance(0).shuffle(tr.Deck(dict.fromkeys(CARDS, 8)))
    hands, pile = pile.deal(len(new.hands), len(new.hands[0]))
    first, pile = pile.take(1)
    return new.evolve(hands=hands, draw_pile=pile, discard_pile=first)


HIDDEN_CARDS_WATCHED = variant("hidden-cards-watched", after(LlamaRules.quit, _mix_in_plain_sight))
UNSHUFFLED = variant("unshuffled", after(LlamaRules.deal, _sort_the_pile))
READS_THE_CLOCK = variant(
    "reads-the-clock", tr.replace(LlamaRules.card_penalty, lambda *_: time.localtime().tm_hour + 1)
)
