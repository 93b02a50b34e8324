"""A view as a picture."""

import enum
import gc
import pickle
import re
from collections import namedtuple
from html.parser import HTMLParser

import attrs
import pytest

import tabletop_rules as tr
from tabletop_llama import LlamaCard, LlamaRules
from tabletop_rules.display.markup import joined
from tabletop_rules.display.picture import felt, picture
from tabletop_rules.display.pieces import Pieces, named, names_of
from tabletop_rules.engine.game import description_of
from tabletop_rules.testing import check, scripted
from tests.engine.crowds import crowd
from tests.engine.toys import Race, race, secrets, variant
from tests.records.stacks import STACKS, load, played, short_game
from tests.web.gems import Gems

Drawn = namedtuple("Drawn", "html picks others zones")
MARKUP = '<img/src=x>"&'


def drawn(game, view, events=(), names=None):
    pieces = Pieces(description_of(game))
    slots, *rest = picture(pieces, view, events, legal=view.legal_actions)
    names = names_of(pieces.speaker_with(names), range(game.players))
    return Drawn(named(felt(pieces, slots, view.seat), names), *rest)


def elements(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda name, attributes: found.append({"": name, **dict(attributes)})
    parser.feed(html)
    return found


def values(html, attribute):
    return [each[attribute] for each in elements(html) if attribute in each]


@pytest.mark.parametrize("name", [*STACKS, crowd, secrets, race])
def test_every_legal_move_can_be_made_and_nothing_else(name):
    game = short_game(name) if name in STACKS else name()
    match = played(game, 2, 50)
    for number in range(match.move_count + 1):
        for seat in (game.to_move(match.at(number).state), None):
            view = game.view(match.at(number).state, seat)
            html, picks, buttons, _ = drawn(game, view)
            picks = dict(picks)
            clicks, cards = values(html, "data-move"), values(html, "data-pick")
            assert all(cards.count(p) >= each.count(p) for each in picks.values() for p in each)
            assert set(cards) == {pick for each in picks.values() for pick in each}
            offered = {*clicks, *map(str, [*picks, *buttons])}
            assert offered == set(map(str, view.legal_actions))


def test_a_tile_is_picked_where_it_lies():
    game = tr.load("llama-dice", players=2, options={"hand_size": 3})
    hands = ["3 3 5 | 1 1 2"]
    mine = scripted(game, "roll", shuffles=hands, rolls=["3 3 6"]).state
    row = scripted(game, "roll", shuffles=hands, rolls=["2 1 6"]).state
    assert list(dict(drawn(game, game.view(mine, 0)).picks).values()) == [
        ["hands.0/3"],
        ["hands.0/3"] * 2,
    ]
    html, picks, *_ = drawn(game, game.view(row, 0))
    assert list(dict(picks).values()) == [["row/1"], ["row/2"], ["row/6"]]
    assert len([c for c in values(html, "class") if c.startswith("die ")]) == 3


def test_a_cactus_is_grabbed_by_an_edge_and_turns_over():
    game = load("ouch", 2)
    match = scripted(game, "flip 1 top", shuffles=["red-2-tb"], rolls=["1"])
    html, _, buttons, _ = drawn(game, game.view(match.state, 1), match.events(1)[6:])
    classes = values(html, "class")
    assert (buttons, len(values(html, "data-move"))) == ([], 24)
    assert [c for c in classes if c.startswith(("was", "spikes", "held"))] == [
        *("was top", "spikes right", "spikes left", "held top safe")
    ]


def test_seats_go_clockwise_from_the_viewer():
    game = load("llama", 4)
    html = drawn(game, game.view(game.start(1), 2), names=list("ABCD")).html
    seats = [each["aria-label"] for each in elements(html) if each[""] == "section"]
    assert seats == list("DABC")


def test_all_that_a_plugin_or_a_player_writes_stays_text():
    @attrs.frozen
    class Note(tr.Piece):
        text: str = tr.public(MARKUP)

    card = LlamaCard(MARKUP, 1, back=MARKUP)

    @tr.variant("rude", piece=Note)
    class Rude(LlamaRules):
        def layout(self, view, events):
            face = tr.Face(card, [MARKUP], caption=MARKUP, moves=[tr.Action("draw")])
            yield from super().layout(view, events)
            yield tr.Zone(MARKUP, (card, face, tr.Unseen(back=MARKUP)), label=MARKUP)

    game = tr.load("llama", players=2, variants=[Rude])
    html = drawn(game, game.view(game.start(1), 0), names=[MARKUP, MARKUP]).html
    assert {each[""] for each in elements(html)} <= {
        "div",
        "span",
        "section",
        "button",
        "b",
        "bdi",
        "i",
    }
    assert MARKUP in values(html, "aria-label")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("given", "words"),
    [
        (lambda: None, "must give Zone objects"),
        (lambda: ["hands"], "must give Zone objects"),
        (lambda: [tr.Zone("a", 1, seat=7)], "each at a seat of this game"),
        (lambda: [tr.Zone("a", tr.Face("3"))], "takes a card first"),
        (lambda: [tr.Zone("a", tr.Face(tr.Unseen(), "text"))], "add brackets"),
        (lambda: [tr.Zone("a", tr.Face(tr.Unseen(), held="up"))], "unknown edge 'up'"),
        (lambda: [tr.Zone("a", tr.Face(tr.Unseen(), style="mauve"))], "unknown style"),
    ],
)
def test_check_finds_a_wrong_layout(given, words):
    @tr.variant("wrong")
    class Wrong(LlamaRules):
        def layout(self, view, events):
            return given()

    with pytest.raises(AssertionError, match=words):
        check("llama", variants=[Wrong], players=2, effort=0.01)


@pytest.mark.slow
def test_check_finds_a_layout_that_spies():
    seen = []

    @tr.variant("spy")
    class Spy(LlamaRules):
        def scores(self, state):
            seen[:] = [state.draw_pile.cards]
            return super().scores(state)

        def layout(self, view, events):
            return [tr.Zone("future", seen[0])]

    with pytest.raises(AssertionError, match="can learn a secret"):
        check("llama", variants=[Spy], players=2, effort=0.01)


def test_a_notebook_shows_a_view_and_a_match_with_no_secret():
    game = tr.load("llama", players=2)
    match = tr.Match.start(game, 7, meta={"names": ["Ana", None]})
    view = game.view(match.state, 0)
    faces = [label for label in values(view._repr_html_(), "aria-label") if label[0].isdigit()]
    assert len(faces) >= 5
    assert values(match._repr_html_(), "aria-label").count("face down") == 6 + 6 + 1
    assert "Ana" in match._repr_html_()
    style = re.sub(r"/\*.*?\*/", "", view._repr_html_().partition("</style>")[0][7:])
    selectors = re.findall(r"([^{}]+)\{", style)
    assert [s for s in selectors if not re.search(r"tabletop|@|%", s)] == []

    stored = pickle.dumps(view)
    del game, match, view
    gc.collect()
    assert pickle.loads(stored)._repr_html_() is None


def test_a_move_may_be_offered_on_several_faces():
    draw, quit = tr.Action("draw"), tr.Action("quit")

    @tr.variant("faces")
    class Faces(LlamaRules):
        def layout(self, view, events):
            one = view.table.hands[0].cards[0]
            yield tr.Zone("a", [tr.Face(one, moves=[draw]), tr.Face(one, moves=[draw, quit])])

    game = tr.load("llama", players=3, variants=[Faces])
    html, picks, buttons, _ = drawn(game, game.view(game.start(7), 0))
    offered = [{str(m) for m, cards in picks if cards == [p]} for p in values(html, "data-pick")]
    assert (offered, buttons) == ([{"play 1", "draw"}, {"play 1", "draw", "quit"}], [])


@attrs.frozen
class Stall:
    owner: str
    open: bool


@pytest.mark.parametrize(
    ("hint", "value", "text"),
    [
        (tuple[tuple[int, ...], ...], ((1, 2), (), (3,)), "1 2 · – · 3"),
        (enum.Enum, enum.Enum("Weather", "HEAVY_RAIN").HEAVY_RAIN, "heavy rain"),
        (Stall, Stall("Di", True), "Owner: Di, Open: yes"),
        (frozenset[tr.Seat], frozenset([1, 0]), "Ana, Bo"),
        (tuple[tr.Seat, ...], (1, 0), "Bo, Ana"),
        (frozenset[str], frozenset("ba"), "a, b"),
        (object, {"a": 1}, "a: 1"),
    ],
)
def test_a_field_that_holds_no_cards_is_drawn_as_text(hint, value, text):
    body = {"__annotations__": {"it": hint}, "it": tr.public(value)}
    game = race(variant(piece=attrs.frozen(type("Odd", (tr.Piece,), body))), players=2)
    html = drawn(game, game.view(game.start(), 0), names=["Ana", "Bo"]).html
    assert f"It</span><b>{text}</b>" in html


@attrs.frozen
class Tableau(tr.State):
    hands: tr.PerSeat[tr.Hand] = tr.owner_only()
    laid: tr.PerSeat[tr.Pile] = tr.public()


def tableau(deck, hand, laid=""):
    class Laying(Race):
        name = "laying"

        def deck(self):
            return deck

        def empty_table(self):
            cards = [map(deck.card, names.split()) for names in (hand, laid)]
            return Tableau(hands=(tr.Hand(cards[0]),), laid=(tr.Pile(cards[1]),))

        def scores(self, state):
            return (0,)

    game = tr.load(Laying, players=1)
    return game, game.view(game.start(0), 0)


def card_labels(game, view):
    cards = [e for e in elements(drawn(game, view).html) if e.get("class", "").startswith("card")]
    return [each["aria-label"].removesuffix("\ufe0e") for each in cards]


@pytest.mark.parametrize(
    ("by_suit", "picture", "text"),
    [
        (False, "2♠ 3♣ 10♥ A♣", "[2s] [3c] [10h] [ac]"),
        (True, "3♣ A♣ 10♥ 2♠", "[3c] [ac] [10h] [2s]"),
    ],
)
def test_a_hand_of_playing_cards_is_shown_in_the_order_of_the_deck(by_suit, picture, text):
    game, view = tableau(tr.standard_deck(by_suit=by_suit), "10h ac 2s 3c")
    assert card_labels(game, view) == picture.split()
    assert text in game.render(view)


def test_a_seats_face_up_pile_is_spread_out_unless_it_is_long():
    deck = tr.Deck(tr.Card(f"c{number}") for number in range(14))
    names = [str(card) for card in deck]
    assert card_labels(*tableau(deck, "", " ".join(names[:13]))) == names[:13]
    assert card_labels(*tableau(deck, "", " ".join(names))) == names[3::-1]


def test_a_word_is_set_to_fit_its_card_and_only_a_short_sign_is_large():
    names = "egg chopsticks 10+"
    html = drawn(*tableau(tr.Deck(map(tr.Card, names.split())), names)).html
    looks = [c for c in values(html, "class") if c.startswith(("big", "spine"))]
    assert looks == ["big", "spine n10", "spine n3"]


def test_fixed_teams_are_marked_at_their_seats():
    pairs = tr.replace(Race.teams, lambda rules, state: [[0, 2], [1, 3]])
    plain, paired = race(players=4), race(variant(pairs), players=4)
    marks = [
        re.findall(r">Team (\d)<", drawn(game, game.view(game.start(0), 0)).html)
        for game in (plain, paired)
    ]
    assert marks == [[], ["2", "1", "2", "1"]]  # seats 1, 2, 3, and the viewer's last


@attrs.frozen
class Bid(tr.Event):
    sentence = "Seat {seat} bids {bid} against seats {others}."

    seat: tr.Seat
    bid: object = attrs.field(eq=False)
    others: tuple[tr.Seat, ...] = (1, 2)


def test_a_remembered_sentence_has_its_own_names_and_values():
    pieces = Pieces(description_of(tr.load("llama", players=3)))
    ana, bo = pieces.speaker_with(["Ana", "<i>", "Di"]), pieces.speaker_with(["Bo", "1", "Cy"])

    def sentence(event, speaker):
        return named(pieces.told(event).sentence, names_of(speaker, range(3)))

    assert sentence(Bid(0, 1), ana) == "Ana bids 1 against &lt;i&gt; and Di."
    for bid in (1, True, 1.0, (1,), (True,), [1], "<b>"):
        assert sentence(Bid(0, bid), bo) == joined(bo.say(Bid(0, bid)))


def test_covered_piles_have_sizes_tokens_are_told_apart_and_a_note_keeps_its_amounts():
    game = tr.load(Gems, players=2)
    html = drawn(game, game.view(game.start(0), 0)).html
    assert re.findall(r'class="count">(\d+)', html) == ["3", "2"]
    assert sorted(re.findall("×1[^<]*", html)) == ["×1", "×1 gold"]
    assert ">2\xa0red, 3\xa0blue<" in html
