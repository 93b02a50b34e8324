"""Variants of L.L.A.M.A. that each break one promise other than secrecy."""

import itertools
import random
import secrets

import attrs

import tabletop_rules as tr
from tabletop_llama import LLAMA, LlamaRules


def variant(name, *changes, **parts):
    return tr.Variant(name, game="llama", changes=changes, **parts)


def after(rule, change):
    """Refine a rule that gives a state, with a function of the states before and after it."""
    return tr.refine(rule)(lambda rules, previous, s, *args: change(s, previous(s, *args)))


def also_offer(verb):
    return tr.refine(LlamaRules.legal_actions)(
        lambda rules, previous, state: [*previous(state), tr.Action(verb)]
    )


def emitting(name, event, *args, declared=True):
    change = after(LlamaRules.quit, lambda _, new: new.emit(event, *args))
    return variant(name, change, events=[event] * declared)


DUPLICATED_CARD = variant(
    "duplicated-card", after(LlamaRules.draw, lambda old, new: new.evolve(draw_pile=old.draw_pile))
)
LOST_CARD = variant(
    "lost-card",
    after(LlamaRules.play, lambda old, new: new.evolve(discard_pile=new.discard_pile.take(1)[0])),
)


@attrs.frozen
class Quitters(tr.Piece):
    seats: tuple[int, ...] = tr.public(())


@attrs.define(unsafe_hash=True)
class Tally:
    count: int = 0


@attrs.frozen
class Tallied(tr.Piece):
    tally: Tally = tr.public(Tally())


@attrs.frozen
class Draws(tr.Piece):
    count: int = tr.public(0)


def _count_in_place(old, new):
    piece = new.piece(Draws)
    object.__setattr__(piece, "count", piece.count + 1)
    return new


LIST_IN_STATE = variant(
    "list-in-state",
    after(LlamaRules.quit, lambda old, new: new.with_piece(Quitters(seats=[old.turn]))),
    piece=Quitters,
)
MUTABLE_PART = variant("mutable-part", piece=Tallied)
OLD_STATE_CHANGED = variant(
    "old-state-changed", after(LlamaRules.draw, _count_in_place), piece=Draws
)


def _next_seat(choose):
    return tr.refine(LlamaRules.next_seat)(
        lambda rules, previous, state, verb: choose(
            [seat for seat in rules.seats if not state.has_quit[seat]]
        )
    )


GLOBAL_RANDOM = variant("global-random", _next_seat(random.choice))
SYSTEM_RANDOM = variant("system-random", _next_seat(secrets.choice))
SET_ORDER = variant(
    "set-order",
    tr.refine(LlamaRules.hand_penalty)(
        lambda rules, previous, hand: next(
            c.value for n in {*map(str, hand)} for c in hand if c.name == n
        )
    ),
)


@tr.action("gamble")
def gamble(rules, state):
    return state.evolve(round=state.round // 0)


OFFERED_ACTION_RAISES = variant("offered-action-raises", gamble, also_offer("gamble"))
EMPTY_REFUSAL = variant(
    "empty-refusal", tr.replace(LlamaRules.explain, lambda rules, state, action: tr.Refusal("", ""))
)
EXPLAIN_RAISES = variant(
    "explain-raises", tr.replace(LlamaRules.explain, lambda rules, state, action: action.args[5])
)
APPLY_IS_NOT_STEP = variant(
    "apply-is-not-step",
    after(
        LlamaRules.quit,
        lambda _, new: new if new.emit(tr.RoundScored, 0, ()) is new else new.evolve(round=9),
    ),
)

NEVER_ENDS = variant("never-ends", tr.replace(LlamaRules.game_is_over, lambda rules, state: False))
STUCK = variant(
    "stuck",
    tr.refine(LlamaRules.legal_actions)(
        lambda rules, previous, state: [a for a in previous(state) if a.verb != "quit"]
    ),
)
DRAWS_FROM_NOTHING = variant(
    "draws-from-nothing", tr.replace(LlamaRules.may_draw, lambda rules, state: state.seats_in > 1)
)


def _gift(old, new):
    """It takes an empty draw pile, two llamas in a row, and a seat that has quit."""
    if not old.draw_pile and any(old.has_quit) and new.discard_pile.cards[:2] == (LLAMA, LLAMA):
        return new.evolve(draw_pile=tr.Pile([LLAMA]))
    return new


LATE_EXTRA_CARD = variant("late-extra-card", after(LlamaRules.play, _gift))


@tr.refine(LlamaRules.broken_invariants)
def small_hands(rules, previous, state):
    yield from previous(state)
    if max(map(len, state.hands)) > 8:
        yield "a hand has more than eight cards"


FALSE_INVARIANT = variant("false-invariant", small_hands)

_WIZARD = object()


@tr.action("summon", choices=lambda rules: [_WIZARD])
def summon(rules, state, wizard):
    return state


ADDRESS_IN_NOTATION = variant("address-in-notation", summon)


@attrs.frozen
class Sighed(tr.Event):
    pass


@attrs.frozen
class Mumbled(tr.Event):
    def __str__(self):
        return "mumbled"


@attrs.frozen
class Measured(tr.Event):
    length: complex

    def __str__(self):
        return "It is measured."


@attrs.frozen
class Whispered(tr.Event):
    seat: int
    word: str | None = tr.private()

    def __str__(self):
        return f"Seat {self.seat} whispers {self.word}."


UNDECLARED_EVENT = emitting("undeclared-event", Sighed, declared=False)
NO_SENTENCE = emitting("no-sentence", Mumbled)
EVENT_WITHOUT_JSON = emitting("event-without-json", Measured, 1j)
NONE_IN_SENTENCE = emitting("none-in-sentence", Whispered, 0, "hello")


@attrs.frozen
class Checksum(tr.Piece):
    digest: bytes = tr.public(b"\x00")


VIEW_WITHOUT_JSON = variant("view-without-json", piece=Checksum)
RENDER_READS_UNSEEN = variant(
    "render-reads-unseen",
    tr.replace(LlamaRules.render, lambda rules, view: [str(view.table.draw_pile.top.value)]),
)
TOO_FEW_SCORES = variant(
    "too-few-scores", tr.replace(LlamaRules.scores, lambda rules, state: (40,))
)
NO_SUCH_WINNER = variant(
    "no-such-winner", tr.replace(LlamaRules.winners, lambda rules, state: (7,))
)


@attrs.frozen
class FixedNumber(tr.Piece):
    number: int = tr.nobody(1, resample=lambda rules, state, generator: 0)


@attrs.frozen
class WildNumber(tr.Piece):
    number: int = tr.nobody(1, resample=lambda rules, state, generator: secrets.randbits(30))


@attrs.frozen
class ShowLlama(tr.Decision):
    @classmethod
    def actions(cls, rules):
        return [tr.Action("show")]

    def legal_actions(self, rules, state):
        return self.actions(rules) if LLAMA in state.hands[self.seat] else []

    def apply(self, rules, state, action):
        return state


CONSTANT_RESAMPLER = variant("constant-resampler", piece=FixedNumber)
RESAMPLER_IGNORES_SEED = variant("resampler-ignores-seed", piece=WildNumber)
SAMPLE_SKIPS_DECISION = variant(
    "sample-skips-decision",
    after(LlamaRules.draw, lambda old, new: new.schedule(ShowLlama(old.turn))),
    decisions=[ShowLlama],
)


@attrs.frozen
class Stamped(tr.Event):
    tick: int


_clock = itertools.count()
CLOCK_IN_EVENT = variant(
    "clock-in-event",
    after(LlamaRules.quit, lambda _, new: new.emit(Stamped, next(_clock))),
    events=[Stamped],
)


@attrs.frozen
class Again(tr.Task):
    def run(self, rules, state):
        return state.schedule(self)


ENDLESS_TASKS = variant(
    "endless-tasks", after(LlamaRules.set_up, lambda _, new: new.schedule(Again()))
)
ONLY_WITH_AN_OPTION = variant(
    "only-with-an-option",
    tr.refine(LlamaRules.broken_invariants)(lambda rules, _, state: ["forced"] * rules.must_play),
)


def _toss_and_forget(old, new):
    (face,), _ = new.chance.roll([tr.Die("0 1")], stream="coin")
    return new.evolve(round=new.round + int(face))


CHANCE_DROPPED = variant("chance-dropped", after(LlamaRules.quit, _toss_and_forget))
