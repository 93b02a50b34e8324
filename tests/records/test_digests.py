"""A record notices an edit that changes what happened, and no other."""

import json
from hashlib import sha256

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tests.records.stacks import load

CARDS = tr.Deck(map(tr.Card, ["A", "b", "c", "d", "e", "f"]))
MOVES = ["draw", "roll", "discard", "draw", "stop"]


@attrs.frozen
class Table(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only((tr.Hand(), tr.Hand()))
    melds: tr.PerSeat[tr.Hand] = tr.public((tr.Hand(), tr.Hand()))
    stock: tr.Pile = tr.count_only(tr.Pile())
    heap: tr.Pile = tr.public(tr.Pile())
    pips: str = tr.public("")


@attrs.frozen
class Renamed(tr.State):
    extra: tr.Pile = tr.public(tr.Pile())
    waste: tr.Pile = tr.count_only(tr.Pile())
    talon: tr.Pile = tr.count_only(tr.Pile())
    held: tr.PerSeat[tr.Hand] = tr.public((tr.Hand(), tr.Hand()))
    pips: str = tr.public("")
    age: int = tr.public(3)


class Toy(tr.Rules[Table]):
    name, player_counts = "toy", (2,)
    state_class, stock, hands, heap = Table, "stock", "hands", "heap"
    die = tr.Die("x y")

    def deck(self):
        return CARDS

    def empty_table(self):
        return self.state_class()

    def set_up(self, state):
        pile, chance = state.chance.shuffle(self.deck())
        return state.evolve(**{self.stock: pile}, chance=chance)

    def legal_actions(self, state):
        return [tr.Action(verb) for verb in dict.fromkeys(MOVES)]

    @tr.action("draw")
    def draw(self, state):
        return self.move_cards(state, 2, self.stock, (self.hands, state.turn))

    @tr.action("discard")
    def discard(self, state):
        hand = getattr(state, self.hands)[state.turn]
        return self.move_cards(state, hand.cards[0], (self.hands, state.turn), self.heap)

    @tr.action("roll")
    def roll(self, state):
        faces, chance = state.chance.roll([self.die])
        return state.evolve(pips=faces[0], chance=chance)

    @tr.action("stop")
    def stop(self, state):
        return state.evolve(over=True)

    def scores(self, state):
        return (0, 1)


def saved():
    script = tr.Script(shuffles=[["c", "A", "b", "d", "e", "f"]])
    match = tr.Match.start(tr.load(Toy, players=2), 1, script=script)
    for move in MOVES:
        match = match.play(move)
    return match


def opened(**edits):
    return tr.Match.loads(saved().dumps(), plugins=[type("Edited", (Toy,), edits)])


def test_the_digests_are_what_the_manual_defines():
    texts = [
        '[null,[0],["0","1"],[],[],[[[[],"","c a b d e f"]]]]',
        '[0,[1],["0","1"],[],[],[[[[],"c a b d e f","b d e f"]],[[[0],"","a c"]]]]',
        f'[1,[0],["0","1"],[],["{saved().state.pips}"],[]]',
        '[0,[1],["0","1"],[],[],[[[[],"","a"]],[[[0],"a c","c"]]]]',
        '[1,[0],["0","1"],[],[],[[[[],"b d e f","e f"]],[[[1],"","b d"]]]]',
        '[0,[],["0","1"],[1],[],[]]',
    ]
    expected = [sha256(text.encode()).hexdigest()[:8] for text in texts]
    assert json.loads(saved().dumps())["digests"] == expected


def melding(self, state):
    hand = ("hands", state.turn)
    return self.move_cards(state, state.hands[state.turn], hand, ("melds", state.turn))


@pytest.mark.parametrize(
    ("edits", "where"),
    [
        ({"set_up": lambda self, state: state.evolve(stock=tr.Pile(CARDS))}, "the record's deal"),
        ({"draw": lambda self, state: self.move_cards(state, 1, "stock", ("hands", 0))}, "move 1"),
        ({"draw": lambda self, state: self.move_cards(state, 2, "stock", ("hands", 0))}, "move 4"),
        ({"end_turn": lambda self, state, verb: state}, "move 1"),
        ({"die": tr.Die("z")}, "move 2"),
        ({"discard": melding}, "move 3"),
        ({"scores": lambda self, state: (0, 1 + (len(state.stock) == 4))}, "move 1"),
        ({"stop": lambda self, state: state}, "move 5"),
        ({"low_score_wins": True}, "move 5"),
    ],
    ids=["deal", "count", "seat", "turn", "die", "place", "passing score", "end", "winner"],
)
def test_an_edit_that_changes_what_happened_is_refused_at_its_first_move(edits, where):
    with pytest.raises(tr.RecordError, match=f"^{where}.* have been edited since: undo that"):
        opened(**edits)


def drawing_openly(self, state):
    state = self.move_cards(state, 2, "stock", ("hands", state.turn), seen_by=(0, 1, None))
    return state.emit(tr.Drew, state.turn, state.hands[state.turn].cards)


@pytest.mark.parametrize(
    "edits",
    [
        {"__doc__": "Other words.", "summary": "Others again."},
        {"state_class": Renamed, "stock": "talon", "hands": "held", "heap": "waste"},
        {"draw": drawing_openly},
        {"tip": tr.setting(0, "A new option.")},
        {"payoffs": lambda self, state: (5, -5)},
    ],
    ids=["words", "fields", "knowledge and events", "option", "payoffs"],
)
def test_an_edit_that_changes_nothing_that_happened_leaves_the_digests(edits):
    before, after = [json.loads(match.dumps())["digests"] for match in (saved(), opened(**edits))]
    assert before == after


def test_a_renamed_option_is_refused_with_the_way_back():
    def with_option(name):
        return type("Edited", (Toy,), {name: tr.setting(3, "A number.")})

    text = tr.Match.start(tr.load(with_option("days"), players=2)).dumps()
    with pytest.raises(tr.RecordError, match=r"unknown option 'days'.*edited since, undo that"):
        tr.Match.loads(text, plugins=[with_option("turns")])


def more_llamas(count):
    @tr.variant("herd")
    class Herd(LlamaRules):
        def deck(self):
            return super().deck().add(*[load("llama").deck.card("llama")] * count)

    return [Herd]


def test_a_changed_deck_is_named_as_an_edit_and_undoing_it_opens_the_game():
    game = tr.load("llama", players=2, variants=more_llamas(2))
    match = tr.Match.start(game, 7).play("draw").play("draw")
    with pytest.raises(tr.RecordError, match=r"the record's deal: .* edited"):
        tr.Match.loads(match.dumps(), plugins=more_llamas(4))
    assert tr.Match.loads(match.dumps(), plugins=more_llamas(2)).state.hands == match.state.hands
