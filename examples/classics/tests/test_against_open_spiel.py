"""The same deals and moves through these games and through OpenSpiel's."""

import random
from collections import Counter

import pytest

import tabletop_rules as tr
from tabletop_rules.testing import scripted

pyspiel = pytest.importorskip("pyspiel")


def play_goofspiel(game, peer, seed):
    """Compare one game bid by bid, and say how many seats won it."""
    rng = random.Random(seed)
    ours, theirs = game.start(seed), peer.new_initial_state()
    while not game.is_over(ours):
        theirs.apply_action_with_legality_check(ours.prize.top.value - 1)
        assert theirs.is_simultaneous_node()
        bids = {}
        for seat in rng.sample(range(game.players), game.players):
            assert set(game.movers(ours)) == set(range(game.players)) - set(bids)
            legal = {each.args[0].value - 1: each for each in game.legal_actions(ours, seat=seat)}
            assert list(legal) == theirs.legal_actions(seat)
            bids[seat] = rng.choice(list(legal))
            ours = game.apply(ours, legal[bids[seat]], seat=seat)
        theirs.apply_actions_with_legality_checks([bids[seat] for seat in sorted(bids)])
    assert theirs.is_terminal()
    assert f"Points: {' '.join(map(str, game.scores(ours)))} \n" in str(theirs)
    assert list(game.payoffs(ours)) == pytest.approx(theirs.returns())
    return len(game.winners(ours))


@pytest.mark.parametrize(("players", "cards"), [(2, 13), (3, 13), (2, 4), (4, 4), (10, 5)])
def test_goofspiel_agrees(players, cards):
    game = tr.load("goofspiel", players=players, options={"cards": cards})
    peer = pyspiel.load_game("goofspiel", {"players": players, "num_cards": cards})
    winners = [play_goofspiel(game, peer, seed) for seed in range(300)]
    assert max(winners) > 1, "no game was tied"


def play_poker(game, peer, seed):
    """Compare one hand move by move, and give its payoffs. Cards and actions have the same ids."""
    rng = random.Random(seed)
    ours, theirs = game.start(seed), peer.new_initial_state()
    for (card,) in ours.hands:
        theirs.apply_action_with_legality_check(game.deck.cards.index(card))
    while not game.is_over(ours):
        if theirs.is_chance_node():
            theirs.apply_action_with_legality_check(game.deck.cards.index(ours.board.top))
        assert game.to_move(ours) == theirs.current_player()
        legal = game.legal_actions(ours)
        names = [theirs.action_to_string(each).lower() for each in theirs.legal_actions()]
        assert list(map(str, legal)) == names
        action = rng.choice(legal)
        ours = game.apply(ours, action)
        theirs.apply_action_with_legality_check(game.actions.index(action))
    assert theirs.is_terminal()
    assert list(game.payoffs(ours)) == theirs.returns()
    return game.payoffs(ours)


@pytest.mark.parametrize("players", [2, 3, 4, 10])
def test_kuhn_agrees(players):
    game = tr.load("kuhn", players=players)
    peer = pyspiel.load_game("kuhn_poker", {"players": players})
    results = [play_poker(game, peer, seed) for seed in range(200)]
    assert any(-2 in payoffs for payoffs in results), "no bet was called"


@pytest.mark.parametrize("players", [2, 3, 4, 10])
def test_leduc_agrees(players):
    game = tr.load("leduc", players=players)
    peer = pyspiel.load_game("leduc_poker", {"players": players})
    results = [play_poker(game, peer, seed) for seed in range(400)]
    assert any(payoffs.count(max(payoffs)) == 2 for payoffs in results), "no pot was shared"


def clumped(cards, rng):
    """A poor shuffle of sorted cards, whose long suits and runs reach the rare rules."""
    spread, cut = rng.choice([0.5, 3, 8, 1000]), rng.choice([0, rng.randrange(len(cards))])
    cards = [*cards[cut:], *cards[:cut]]
    return [cards[i] for i in sorted(range(len(cards)), key=lambda i: rng.gauss(i, spread))]


def hanabi_move(text, seat, players):
    """Our notation for OpenSpiel's `(Play 0)` or `(Reveal player +1 color R)`."""
    match text.strip("()").lower().split():
        case [verb, slot]:
            return f"{verb} {int(slot) + 1}"
        case [_, _, offset, _, trait]:
            colours = {"r": "red", "y": "yellow", "g": "green", "w": "white", "b": "blue"}
            return f"hint {(seat + int(offset)) % players} {colours.get(trait, trait)}"


def peeking_move(state, legal, rng):
    """Play a card that fits, or else lose none that is needed, if that can be done."""
    hand = list(enumerate(state.hands[state.turn], 1))
    fits = [f"play {n}" for n, card in hand if card.number == state.height(card.colour) + 1]
    spare = [f"discard {n}" for n, card in hand if card in state.fireworks]
    hints = [move for move in legal if move.startswith("hint")]
    discards = [move for move in legal if move.startswith("discard")]
    return rng.choice(fits or (discards and spare) or hints or discards)


def play_hanabi(game, peer, seed):
    """Compare one game move by move, and name the rare things that happened."""
    rng = random.Random(seed)
    care = rng.choice([0, 0.9, 1])
    ours, theirs = game.start(seed), peer.new_initial_state()
    undealt = (card for pile in (*ours.hands, ours.draw_pile) for card in pile)
    while not game.is_over(ours):
        while theirs.is_chance_node():
            theirs.apply_action_with_legality_check(game.deck.kinds.index(next(undealt)))
        assert ours.turn == theirs.current_player()
        assert f"Life tokens: {ours.lives}\nInfo tokens: {ours.tokens}\n" in str(theirs)
        legal = {
            hanabi_move(theirs.action_to_string(each), ours.turn, game.players): each
            for each in theirs.legal_actions()
        }
        assert sorted(map(str, game.legal_actions(ours))) == sorted(legal)
        move = peeking_move(ours, legal, rng) if rng.random() < care else rng.choice(list(legal))
        before, ours = ours, game.apply(ours, move)
        theirs.apply_action_with_legality_check(legal[move])
        if any(card.number == 5 and card not in before.fireworks for card in ours.fireworks):
            yield "a token back" if ours.tokens > before.tokens else "a 5 at eight tokens"
        if not ours.tokens:
            yield "no tokens"
    assert theirs.is_terminal()
    assert list(game.payoffs(ours)) == theirs.returns()
    yield "lost" if not ours.lives else "perfect" if len(ours.fireworks) == 25 else "last round"


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_hanabi_agrees(players):
    game = tr.load("hanabi", players=players)
    peer = pyspiel.load_game("hanabi", {"players": players})
    seen = {what for seed in range(75) for what in play_hanabi(game, peer, seed)}
    endings = {"lost", "perfect", "last round"}
    assert seen == {*endings, "no tokens", "a token back", "a 5 at eight tokens"}


def play_hearts(game, peer, direction, seed):
    """Compare one hand card by card, and name the rare things that happened."""
    rng, ids = random.Random(seed), {card: n for n, card in enumerate(tr.standard_deck())}
    # Twelve hearts and the qs must play points at once. With the ac, they must lead a heart.
    other = game.deck.card(rng.choice(["qs", "ac"]))
    suits = {other: "hearts", game.deck.card("ah"): other.suit}
    deal = clumped(sorted(game.deck, key=lambda card: suits.get(card, card.suit)), rng)
    ours, theirs = scripted(game, shuffles=[str(tr.Pile(deal))]).state, peer.new_initial_state()
    theirs.apply_action_with_legality_check(direction)
    for n in range(52):
        theirs.apply_action_with_legality_check(ids[deal[n % 4 * 13 + n // 4]])
    while not game.is_over(ours):
        assert game.to_move(ours) == theirs.current_player()
        legal = game.legal_actions(ours)
        assert sorted({ids[card] for each in legal for card in each.args}) == theirs.legal_actions()
        (action,) = rng.choices(legal, [10 if str(each) == "play qs" else 1 for each in legal])
        for card in action.args:
            theirs.apply_action_with_legality_check(ids[card])
        if (
            action.verb == "play"
            and not ours.broken
            and (card.suit == "hearts" or card.name == "qs")
        ):
            when = (
                "led" if not ours.trick else "thrown" if any(ours.taken) else "on the first trick"
            )
            yield f"{card.suit} {when}"
        ours = game.apply(ours, action)
    assert theirs.is_terminal()
    assert list(game.payoffs(ours)) == theirs.returns()
    yield "moon" if sum(game.scores(ours)) == 78 else "no moon"


def test_hearts_agrees():
    peer, seen = pyspiel.load_game("hearts"), set()
    for direction, passing in enumerate(["none", "left", "across", "right"]):
        game = tr.load("hearts", players=4, options={"passing": passing})
        for seed in range(30 if direction else 210):
            seen.update(play_hearts(game, peer, direction, seed * 4 + direction))
    times = ["led", "thrown", "on the first trick"]
    breaks = {f"{suit} {when}" for suit in ("hearts", "spades") for when in times}
    assert seen == {"moon", "no moon", *breaks}


def dou_dizhu_move(text):
    """Our notation for OpenSpiel's `Bid 1`, `55222` or `333444-T(CJ)`."""
    if text.startswith(("Pass", "Bid")):
        return text.lower()
    letters = text.replace("(BWJ)", "b").replace("(CJ)", "r").replace("-", "").lower()
    names = {"t": "10", "b": "black-joker", "r": "red-joker"}
    return "play " + " ".join(names.get(x, x) for x in sorted(letters, key="3456789tjqka2br".index))


@pytest.fixture(scope="module")
def dou_dizhu():
    """Both games, and our notation for each of OpenSpiel's actions."""
    peer = pyspiel.load_game("dou_dizhu")
    state, ids = peer.new_initial_state(), range(peer.num_distinct_actions())
    moves = [dou_dizhu_move(state.action_to_string(0, each)) for each in ids]
    return tr.load("dou-dizhu", players=3), peer, moves


def deal_dou_dizhu(game, peer, rng):
    """OpenSpiel numbers the cards suit by suit from 51, and deals them one to each seat in turn."""
    trios_first = [*game.deck.remove(*game.deck.kinds), *game.deck.kinds]
    deal, first = clumped(rng.choice([game.deck.cards, trios_first]), rng), rng.randrange(3)
    theirs, suits = peer.new_initial_state(), Counter()
    theirs.apply_action_with_legality_check(first)
    for n in range(51):
        card = deal[n % 3 * 17 + n // 3]
        number = card.value + 13 * (3 if "joker" in card.name else suits[card])
        theirs.apply_action_with_legality_check(51 + number)
        suits[card] += 1
    return scripted(game, shuffles=[str(tr.Pile(deal))], rolls=[str(first)]).state, theirs


def any_kind(moves, rng):
    """A move, chosen so that long ones are likely, and kickers do not crowd out the chains."""
    kinds = {}
    for move in moves:
        kinds.setdefault((len(move.split()), len(set(move.split()))), []).append(move)
    (kind,) = rng.choices(list(kinds), [words for words, _ in kinds])
    return rng.choice(kinds[kind])


def play_dou_dizhu(game, peer, moves, seed):
    """Compare one game move by move, and name the shapes played and the rare things."""
    rng = random.Random(seed)
    ours, theirs = deal_dou_dizhu(game, peer, rng)
    timid = rng.sample(range(3), rng.choice([0, 0, 2]))
    while not game.is_over(ours):
        assert ours.turn == theirs.current_player()
        # Where cards have several readings, ours is the one that OpenSpiel lists first.
        legal = {moves[each]: each for each in reversed(theirs.legal_actions())}
        assert sorted(map(str, game.legal_actions(ours))) == sorted(legal)
        move = "pass" if ours.to_beat and ours.turn in timid else any_kind(legal, rng)
        before, ours = ours, game.apply(ours, move)
        theirs.apply_action_with_legality_check(legal[move])
        if move.startswith("play"):
            yield ours.to_beat.shape
            if str(before.to_beat) == "rocket":
                yield "a bomb on the rocket"
    assert theirs.is_terminal()
    assert list(game.payoffs(ours)) == theirs.returns()
    if ours.landlord is None:
        yield "no bid"
    else:
        is_spring = abs(min(game.scores(ours), key=abs)) > ours.bid * 2**ours.bombs
        yield f"{'peasants' if ours.hands[ours.landlord] else 'landlord'}{' spring' * is_spring}"


def test_dou_dizhu_agrees(dou_dizhu):
    seen = {str(what) for seed in range(300) for what in play_dou_dizhu(*dou_dizhu, seed)}
    assert seen >= {"no bid", "landlord", "peasants", "landlord spring", "peasants spring"}
    assert seen >= {"bomb", "rocket", "a bomb on the rocket", "chain of 4 trios"}
    assert seen >= {"chain of 4 trios with singles", "chain of 3 trios with pairs"}


def test_dou_dizhu_has_the_same_moves(dou_dizhu):
    game, _, moves = dou_dizhu
    assert sorted(map(str, game.actions)) == sorted(set(moves))
