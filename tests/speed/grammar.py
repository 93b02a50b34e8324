"""Expressions that call all that the accelerator has a twin for. Each `<kind>` is a hole.

The first form of a kind has no hole that leads back to it. Any hole may get a `wrong` value.
"""

import re

from hypothesis import strategies as st

FORMS = {
    "wrong": """None ¦ -1 ¦ True ¦ 1.0 ¦ Number(1) ¦ "a" ¦ Text("a") ¦ ... ¦ () ¦ [] ¦ [a, 1]
        ¦ {a} ¦ {a: 1} ¦ Row((a, b)) ¦ Once([a]) ¦ a ¦ Pile([a]) ¦ Hand([a]) ¦ HIDDEN ¦ ACT
        ¦ Table() ¦ Pot() ¦ Table""",
    "number": "0 ¦ 1 ¦ 1 ¦ 2 ¦ 3 ¦ 5 ¦ 70",
    "flag": "True ¦ False",
    "large": "2**30 - 1 ¦ 2**30 ¦ 2**32 + 1 ¦ 2**64 + 1 ¦ -(2**32)",
    "seat": "0 ¦ 1 ¦ 2 ¦ None ¦ MOVER ¦ 7",
    "seed": """0 ¦ 1 ¦ 2 ¦ -3 ¦ 2**40 ¦ 10**5000 ¦ "x" ¦ "é" ¦ "\\ud800" ¦ "s" * 139
        ¦ "s" * 141 ¦ "s" * 200""",
    "stream": """"shuffles" ¦ "rolls" ¦ "" ¦ "other stream" ¦ "ü" """,
    "card": """a ¦ a ¦ b ¦ c ¦ ten ¦ Roomy("2") ¦ Loose("l", 1) ¦ Loose("l", 2) ¦ tr.Unseen()""",
    "cards": """() ¦ CARDS ¦ CARDS[::-1] ¦ (<card>,) ¦ [<card>, <card>]
        ¦ (<card>, a, <card>, b) ¦ CARDS * 6 ¦ (CARDS * 30)[:255] ¦ (CARDS * 30)[:256] ¦ <pile>
        ¦ <hand>""",
    "pile": """Pile(CARDS) ¦ Pile() ¦ Pile(<cards>) ¦ OwnPile(<cards>) ¦ <pile>.add(<card>)
        ¦ <pile>.add(<cards>) ¦ <pile>.add(<place>) ¦ <pile>.remove(<card>)
        ¦ <pile>.take(<number>)[1] ¦ <pile>.remove(<card>, seen_by=[0]) ¦ <pile>.shown_to(0)
        ¦ <chance>.shuffle(<cards>)[0] ¦ <chance>.shuffle(<cards>, seen_by=[1])[0]""",
    "hand": """Hand(CARDS) ¦ Hand() ¦ Hand(<cards>) ¦ OwnHand(<cards>) ¦ <hand>.add(<card>)
        ¦ <hand>.add(<cards>) ¦ <hand>.add(<place>) ¦ <hand>.remove(<card>)
        ¦ <hand>.remove(<cards>) ¦ <hand>.shown_to(<seat>) ¦ Hand(cards=<cards>)""",
    "place": "<pile> ¦ <hand>",
    "places": """<place> ¦ hash(<place>) == hash(<place>) ¦ written(<number>, <cards>, <flag>)
        ¦ len(<place>) ¦ bool(<place>) ¦ [*<place>] ¦ <card> in <place>
        ¦ <place>.kinds ¦ <place>.count(<card>) ¦ <pile>.top ¦ <pile>.take(<number>)
        ¦ <pile>.take(<large>) ¦ <pile>.deal(1, <large>) ¦ <pile>.take(<number>, at=<number>)
        ¦ <pile>.deal(<number>, <number>) ¦ Pile.add(<place>, <card>)
        ¦ Hand.remove(<place>, <card>) ¦ Pile.take(<place>, 1) ¦ Pile.top.fget(<place>)
        ¦ Pile(<cards>, <cards>) ¦ Pile.deal(<place>, 1, 1)""",
    "chance": """Chance(1) ¦ Chance(<seed>) ¦ Chance(1, script=tr.Script([["a"]], [["1"]]))
        ¦ <chance>.roll(<dice>)[1] ¦ <chance>.shuffle(CARDS, stream=<stream>)[1]""",
    "dice": """[Die(range(6))] ¦ () ¦ (Die("a"), Die(range(1000))) ¦ [Die("a b c")] * 30
        ¦ [Die("a b")] * 65 ¦ [Die("a b"), <wrong>]""",
    "draws": """<chance>.shuffle(<cards>) ¦ <chance>.shuffle(Deck(CARDS), stream=<stream>)
        ¦ <chance>.roll(<dice>) ¦ <chance>.roll(<dice>, stream=<stream>)
        ¦ <chance>.roll(<dice>, s=1)
        ¦ shuffled([*range(<number> * 3)], str(<seed>), <stream>, <number>)
        ¦ shuffled(range(9), <seed>, <stream>, <number>)""",
    "values": """put(<cards>, <number>, <card>) ¦ put(CARDS, <number>, 0) ¦ put(CARDS, 1)
        ¦ put(CARDS, <large>, 0) ¦ Purse(COINS).take(<large>).take(<large>)
        ¦ Purse(COINS).take(<number>).take(<number>) ¦ hash(Purse(COINS).take(<number>))
        ¦ Purse(COINS[1:]).take(<number>)
        ¦ Action("play", <number>, <card>) ¦ Action(<stream>, (<seed>, <number>))
        ¦ toy().rules.spelt(<card>, <cards>) ¦ toy().rules.spelt(<seed>, key=<number>)
        ¦ [toy().rules.spelt(*range(n))[0] for n in range(<number>)]
        ¦ Rigged.score.later(<number>)""",
    "table": "Table ¦ Table ¦ Table ¦ Caching ¦ Checked ¦ Unslotted ¦ Counting",
    "toy": "toy() ¦ toy(<table>) ¦ toy(<table>, Bag)",
    "where": """"stock" ¦ "discards" ¦ ("hands", 0) ¦ ("hands", 1) ¦ ("won", 1) ¦ ("spread", 0)
        ¦ "kitty" ¦ "box" ¦ "peeked" ¦ (Bag, "cards") ¦ ("hands", <seat>) ¦ "hands" ¦ "points" """,
    "moved": """1 ¦ <number> ¦ <card> ¦ s.hands[0] ¦ s.hands[0].cards[0] ¦ s.hands[0].cards[:2]
        ¦ s.stock ¦ s.stock.top ¦ [*s.stock][::-1] ¦ s.kitty ¦ []""",
    "offered": """(YES,) ¦ () ¦ [YES, Action("no"), YES] ¦ [ACT, STAY, ACT] ¦ (STAY,)
        ¦ Once([ACT]) ¦ [ACT] * 200 ¦ [Action("never")] ¦ [ACT, <wrong>]""",
    "entry": """Ask(1) ¦ Ask(<seat>, <offered>) ¦ Stranger(0) ¦ Again(<number>)
        ¦ Rigged.score.later(1, 2) ¦ Rigged.score.later(more=1) ¦ Rigged.score.later(*range(9))
        ¦ Rigged.explain.later(ACT) ¦ tr.Window(Ask(0), Ask(1))""",
    "change": """s ¦ <change>.evolve(points=<number>) ¦ <change>.evolve(over=True)
        ¦ <change>.evolve(over=<number>, turn=1) ¦ <change>.with_turn(<seat>)
        ¦ <change>.keep_turn() ¦ <change>.schedule(<entry>)
        ¦ <change>.schedule(<entry>, <entry>) ¦ <change>.schedule()
        ¦ <change>.with_piece(Pot(<number>))
        ¦ <change>.with_piece(<change>.piece(Pot).evolve(chips=3))
        ¦ <change>.emit(tr.Played, 0, card=a) ¦ <change>.evolve(stock=<pile>, kitty=<hand>)
        ¦ <change>.evolve(hands=(<hand>, <hand>)) ¦ <change>.evolve(spread=((<pile>,), <pile>))
        ¦ <change>.evolve(won=(<hand>,)) ¦ <change>.evolve(agenda=[<entry>]) ¦ <carried>""",
    "carried": """r.move_cards(s, <moved>, <where>, <where>)
        ¦ r.move_cards(s, 1, "stock", <where>)
        ¦ r.move_cards(<change>, <moved>, "stock", <where>)
        ¦ r.move_cards(s, <moved>, ("hands", 0), <where>)
        ¦ r.move_cards(<change>, s.hands[0].cards[0], ("hands", 0), <where>)
        ¦ r.move_cards(<change>, 1, "stock", <where>, under=<flag>)
        ¦ r.move_cards(s, <moved>, ("hands", 0), "stock", under=<flag>)
        ¦ r.move_cards(s, 1, "stock", <where>, seen_by=[<seat>, 28, 29, 64])
        ¦ r.shuffle_cards(<change>, "stock", r.deck()) ¦ r.shuffle_cards(s, <where>, r.deck())
        ¦ r.deal_cards(<change>, <number>, "stock", "hands") ¦ r.deal_cards(s, 1, <where>, <where>)
        ¦ r.deal_cards(r.deal_cards(<change>, 1, "stock", "hands"), 1, "stock", "won")""",
    "copy": """<change> ¦ <change>.evolve(pints=1) ¦ <change>.evolve(_legal=())
        ¦ <change>.evolve(1) ¦ <change>.evolve(aliased=1) ¦ <change>.evolve(_aliased=<number>)
        ¦ <change>.piece(<table>) ¦ <change>.with_piece(<card>) ¦ <change>.with_turn(seat=1)
        ¦ <change>.with_entry("hands", <number>, <hand>) ¦ s.with_entry("hands", 0, <number>, 1)
        ¦ s.with_entry("agenda", 0, 1) ¦ s.with_entry("hands", 0) ¦ <change>.say("{n}", n=1)
        ¦ <change>.emit() ¦ (s.double, s.evolve(points=3).double) ¦ hash(s) == hash(<change>)
        ¦ <change> == s ¦ Table.evolve(<card>) ¦ Table.schedule(Pot(), 1)
        ¦ Table.emit(Pot(), tr.Played)""",
    "copies": "at(<toy>, <seed>, 0, lambda g, s, m: (lambda r: <copy>)(g.rules))",
    "carrying": "rigged(<toy>, <seed>, STAY, lambda r, s: <carried>)",
    "moves": """rigged(<toy>, <seed>, ACT, lambda r, s: <change>)
        ¦ rigged(toy(), 0, STAY, lambda r, s: <change>.schedule(<entry>))
        ¦ rigged(toy(), 0, ACT, lambda r, s: s.schedule(<entry>))
        ¦ rigged(toy(), 0, ACT, lambda r, s: <change>, lambda: <offered>)""",
    "game": """shipped("llama") ¦ shipped("llama", "party", "no-drama") ¦ shipped("llama-dice")
        ¦ shipped("ouch") ¦ shipped("ouch", "kids") ¦ <toy>""",
    "state": """s ¦ s ¦ s ¦ s.evolve() ¦ s.with_turn(<seat>) ¦ g.view(s, 0).table
        ¦ toy().start(0) ¦ g.step(s, m).state ¦ g.sample(g.view(s, <seat>), <seed>)""",
    "move": "m ¦ m ¦ str(m) ¦ g.actions[0] ¦ g.actions[-1]",
    "call": """g.apply(<state>, <move>) ¦ g.apply(<state>, <move>, seat=<seat>)
        ¦ g.apply(s, m, set=0) ¦ g.view(<state>, <seat>) ¦ g.legal_actions(<state>)
        ¦ g.legal_actions(<state>, seat=<seat>) ¦ g.view(s, <large>)
        ¦ g.apply(s, m, seat=<large>) ¦ tensor(g, g.view(<state>, <seat>))
        ¦ g.to_move(<state>) ¦ g.is_over(<state>)
        ¦ g.scores(<state>) ¦ g.step(<state>, <move>) ¦ g.sample(g.view(s, <seat>), <seed>)
        ¦ g.start(<seed>) ¦ tr.Game.apply(<card>, s, m)""",
    "play": "at(<game>, <seed>, <number> * 3, lambda g, s, m: <call>)",
}
KINDS = ("places", "draws", "values", "copies", "carrying", "moves", "play")

_CHOICES = {kind: [each.strip() for each in text.split("¦")] for kind, text in FORMS.items()}
_DEEPEST = 4


def _expanded(kind, pick, depth):
    if depth and pick(12) == 11:
        kind = "wrong"
    form = _CHOICES[kind][pick(len(_CHOICES[kind])) if depth < _DEEPEST else 0]
    return re.sub(r"<(\w+)>", lambda hole: f"({_expanded(hole[1], pick, depth + 1)})", form)


@st.composite
def expressions(draw, kind):
    return _expanded(kind, lambda size: draw(st.sampled_from(range(size))), 0)


def seeded(random, count):
    """Expressions of all kinds, for the tests that need many and no shrinking."""
    return [_expanded(random.choice(KINDS), random.randrange, 0) for _ in range(count)]
