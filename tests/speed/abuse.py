"""What no sane caller does. Each function runs in its own process, and must only not crash it."""

import faulthandler
import gc
import secrets
import sys
from contextlib import suppress
from random import Random

import attrs

import tabletop_rules as tr
from tabletop_rules.engine.game import description_of, referee_of
from tests.speed import grammar, vocabulary
from tests.speed.vocabulary import ACT, CARDS, COINS, Again, Ask, Pot, Rigged, Table, a

MISSING = object()


def junk():
    """New objects each time, so that one which is freed too early is freed for good."""
    rows = [(), [], (None,), ([],) * 2, ([],) * 3, ([],) * 4, ([],) * 5, {}, "".join("xy")]
    return [*rows, None, -1, -(10**30), object(), MISSING]


def slots_of(value):
    return [name for cls in type(value).__mro__ for name in vars(cls).get("__slots__", ())]


def overwrite(value, slot, new):
    with suppress(AttributeError, TypeError):
        object.__delattr__(value, slot) if new is MISSING else object.__setattr__(value, slot, new)


def fresh():
    """A game, a state, and every object of theirs whose slots the accelerator reads."""
    game = tr.load(Rigged, players=2, variants=[tr.Variant("pot", game="rigged", piece=Pot)])
    state, task = game.start(0), Rigged.score.later(1)
    tools = tr.Deck(CARDS), tr.Die("a b"), tr.Purse(COINS), task, tr.Card("fresh")
    referee = referee_of(game)
    parts = [game, referee, referee.offers, game._masker, referee._empty, state, state.chance]
    return game, state, tools, [*parts, state.stock, state.hands[0], state.discards, *tools]


def use(game, state, tools, parts):
    deck, die, purse, task, card = tools
    stock, hand, chance, move = parts[7], parts[8], parts[6], Rigged.move_cards
    for call in [
        *(lambda: game.start(1), lambda: game.apply(state, ACT), lambda: game.to_move(state)),
        *(lambda: game.apply(state, ACT, seat=0), lambda: game.legal_actions(state)),
        *(lambda: game.sample(game.view(state, 0), 1), lambda: game.view(state, 1)),
        lambda: game.is_over(state.schedule(task, Again(1), Ask(0))),
        lambda: state.with_piece(state.piece(Pot)).with_turn(1).emit(tr.Played).evolve(points=1),
        lambda: move(game.rules, state, 1, "stock", ("hands", 0)),
        lambda: move(game.rules, state, hand, ("hands", 0), "discards"),
        *(lambda: stock.add(card).remove(card).take(1)[1].deal(1, 1), lambda: stock.top),
        *(lambda: hand.add(card).add(stock).remove(card), lambda: hand.add(hand).kinds),
        lambda: (len(hand), bool(stock), a in hand, [*stock], hand.count(a)),
        *(lambda: chance.shuffle(deck), lambda: chance.shuffle(stock)),
        *(lambda: chance.roll([die]), lambda: purse.take(3)),
    ]:
        with suppress(Exception):
            call()


def corrupt_each_slot():
    game, state, tools, parts = things = fresh()
    use(*things)
    for part in parts:
        for slot in slots_of(part):
            old = getattr(part, slot, MISSING)
            for new in junk():
                overwrite(part, slot, new)
                use(game, state, tools, parts)
            overwrite(part, slot, old)


def corrupt_in_the_middle_of_calls():
    """The collector runs Python code inside an allocation, and so can a rule."""
    random, things = Random(0), fresh()
    parts = things[-1]
    originals = [(p, slot, getattr(p, slot, MISSING)) for p in parts for slot in slots_of(p)]

    def meddle(*args):
        part, slot, old = random.choice(originals)
        # A copy of a tuple is held by this slot alone, so the next change frees it.
        same = (*old,) if type(old) is tuple else old
        overwrite(part, slot, random.choice(junk()) if random.random() < 0.05 else same)

    vocabulary.RIGGING["offer"] = lambda: meddle() or [ACT]
    gc.freeze()
    gc.callbacks.append(meddle)
    gc.set_threshold(1)
    for _ in range(400):
        use(*things)
        for part, slot, old in originals:
            overwrite(part, slot, (*old,) if type(old) is tuple else old)
    gc.callbacks.clear()


def recurse_for_ever():
    game = vocabulary.toy()
    vocabulary.RIGGING["act"] = lambda rules, state: game.apply(state, ACT)
    with suppress(RecursionError):
        game.apply(game.start(0), ACT)


def change_classes_in_play():
    for number in range(3000):  # more than Python 3.13 has versions for
        Table.mark = number
        assert Table().evolve(points=number).points == number
    for _ in range(600):  # more than there is room for shapes
        cls = attrs.frozen(type("Brief", (Table,), {"__annotations__": {"x": int}, "x": 1}))
        assert cls().evolve(x=2).with_turn(1).x == 2
    Table.points = property(lambda self: 7, lambda self, value: None)
    assert Table().evolve(turn=1).points == 7


def call_with_anything():
    from tabletop_rules._speed import accelerator

    shortcuts = [each for each in gc.get_objects() if type(each) is type(tr.put)]
    assert len(shortcuts) > 40 or not accelerator._compiled
    random, (game, _, _, parts) = Random(0), fresh()
    values = [*parts, description_of(game).moves, game.rules, ACT, CARDS, 0, 1, "stock", *junk()]
    for shortcut in shortcuts if accelerator._compiled else ():
        for _ in range(1500):
            with suppress(Exception):
                shortcut(*random.choices(values, k=random.randrange(6)))


def blocks_and_references():
    game = vocabulary.shipped("llama", "party", "no-drama")
    watched = [None, True, (), "", 0, 1, a, ACT, tr.HIDDEN, tr.MOVER, tr.Unseen(), tr.Pile, tr.Hand]
    watched += [Table, tr.Chance, tr.View, game, game.rules, *game.actions, *game.deck.kinds]
    gc.collect()
    sys._clear_type_cache()  # which holds on to names, and before Python 3.12 to None
    return [sys.getallocatedblocks(), len(gc.get_objects()), *map(sys.getrefcount, watched)]


def assert_flat(work, times):
    """The same work again leaves nothing more, once the caches have seen it."""
    work()
    work()
    before = blocks_and_references()
    for _ in range(times):
        work()
    growth = [new - old for new, old in zip(blocks_and_references(), before, strict=True)]
    memory, references = growth[:2], growth[2:]
    assert max(*memory, *map(abs, references)) < 100, growth


def play_a_million_moves():
    stacks = [("llama",), ("llama", "party", "no-drama"), ("llama-dice",), ("ouch",)]

    def work():
        for game in [vocabulary.shipped(*stack) for stack in stacks]:
            random, state = Random(0), game.start(0)
            for number in range(2500):
                state = game.start(number) if game.is_over(state) else state
                view = game.view(state, game.to_move(state))
                if number % 10 == 0:
                    game.sample(view, number)
                state = game.apply(state, random.choice(view.legal_actions))

    assert_flat(work, 100)


def load_thousands_of_games():
    def work():
        for _ in range(100):
            game = tr.load("llama", players=2, variants=["party"])
            state = game.start(0)
            game.view(game.apply(state, game.legal_actions(state)[0]), 0)

    assert_flat(work, 20)


def make_wrong_calls_again_and_again():
    secrets.randbits = lambda count: 0  # or a call with no seed would fill caches with new hands
    codes = [compile(each, "<call>", "eval") for each in grammar.seeded(Random(0), 300)]

    def work():
        for code in codes:
            with suppress(Exception):
                eval(code, vars(vocabulary))

    assert_flat(work, 120)


if __name__ == "__main__":
    faulthandler.dump_traceback_later(int(sys.argv[2]), exit=True)
    globals()[sys.argv[1]]()
    print("survived")
