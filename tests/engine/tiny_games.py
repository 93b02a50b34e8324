"""Tiny games in which the oracle lists all that a seat could be facing, to judge its samples by."""

from collections import Counter
from random import Random

from tests.engine import oracle
from tests.engine.card_table import load, played, position_of
from tests.engine.oracle import EVERYONE, Deal, Move, Rotate, Shuffle

STOCK = ("stock",)


def own_decks(now, random, field="discards"):
    """Two seats draw two from their own decks, may buy a card, discard, and shuffle at need."""
    yield Shuffle(("shop",), named="cd")
    for seat in (0, 1):
        yield Shuffle(("decks", seat), named="aab")
    for seat in (0, 1) * 3:
        deck, hand, discards = ("decks", seat), ("hands", seat), (field, seat)
        if ("shop",) in now() and random.random() < 0.5:
            yield Move(("shop",), discards)
        yield Move(hand, discards, len(now().get(hand, "")))
        for _ in range(2):
            if deck not in now():
                yield Shuffle(deck, (discards,))
            yield Move(deck, hand, at=0)


def top_only_discards(now, random):
    return own_decks(now, random, "heaps")


def cheat(now, random):
    """Three seats lay a card or two face down. After a call, a seat picks up the pile."""
    yield Shuffle(STOCK, named="abcdef")
    yield Deal(STOCK, "hands", 2)
    for seat in (0, 1, 2) * 3:
        if not (held := len(now().get(("hands", seat), ""))):
            return
        for _ in range(laid := random.randint(1, min(2, held))):
            yield Move(("hands", seat), STOCK)
        if random.random() < 0.5:
            loser = ("hands", random.choice(oracle.SEATS))
            yield Move(STOCK, loser, laid, at=0, seen_by=EVERYONE)
            yield Move(STOCK, loser, len(now().get(STOCK, "")), at=0)


def draft(now, random):
    """Three seats each keep a card of a pack and pass the rest. Some kept cards are then played."""
    yield Shuffle(STOCK, named="aaabbbccd")
    yield from [Move(STOCK, ("packs", seat), 3, at=0) for seat in oracle.SEATS]
    for _ in range(3):
        for seat in oracle.SEATS:
            yield Move(("packs", seat), ("hands", seat))
        yield Rotate(tuple([("packs", seat) for seat in oracle.SEATS]))
        yield Move(("hands", random.choice(oracle.SEATS)), ("shop",))


def refilled_bag(now, random):
    """Two seats draw in secret, and play to a lid. That goes back into the bag when it is empty."""
    lid = ("discards", 0)
    yield Shuffle(STOCK, named="aabbcc")
    for seat in (0, 1) * 4:
        for _ in range(2 - len(now().get(("hands", seat), ""))):
            if STOCK not in now():
                yield Shuffle(STOCK, (lid,))
            yield Move(STOCK, ("hands", seat), at=0)
        yield Move(("hands", seat), lid, random.randint(1, 2))


def secret_returns(now, random):
    """Three seats draw one and play one, to a lid or in secret back onto the stock."""
    lid = ("discards", 0)
    yield Shuffle(STOCK, named="aabbcd")
    yield Deal(STOCK, "hands", 1)
    for seat in oracle.SEATS * 4:
        if STOCK not in now() or random.random() < 0.3:
            yield Shuffle(STOCK, (lid,))
        yield Move(STOCK, ("hands", seat), at=0)
        yield Move(("hands", seat), random.choice([lid, lid, STOCK]))


GAMES = {
    own_decks: "aaaabbcd",
    top_only_discards: "aaaabbcd",
    cheat: "abcdef",
    draft: "aaabbbccd",
    refilled_bag: "aabbcc",
    secret_returns: "aabbcd",
}


def judged(tiny, seed, samples=20):
    """Play one game, and sample one seat's view at each step from the fourth.

    It counts the samples, those that are impossible, and the possible positions that no sample had,
    though 50 were drawn for each.
    """
    deck, random, counts = GAMES[tiny], Random(seed), Counter()
    game, seat = load(deck), random.choice(oracle.SEATS if tiny in (cheat, draft) else (0, 1))
    position, histories, state = {}, [{}], game.start(0)
    for number, step in enumerate(tiny(lambda: position, random)):  # noqa: B023 - the latest
        choice, position, saw = random.choice([*oracle.outcomes(step, position, deck)])
        histories = oracle.still_possible(histories, step, deck, seat, saw(seat))
        state = played(game, state, step, choice, number)
        if number < 3:
            continue
        view, possible = game.view(state, seat), set(map(oracle.frozen, histories))
        missed = possible.copy()
        for draw in range(max(samples, 50 * len(possible))):
            if draw >= samples and not missed:
                break
            found = oracle.frozen(position_of(game.sample(view, f"{seed} {number} {draw}")))
            missed.discard(found)
            if draw < samples:
                counts.update(samples=1, impossible=found not in possible)
        counts["missed"] += len(missed)
    return counts
