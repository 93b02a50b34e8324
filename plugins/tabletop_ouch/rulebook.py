"""How to play, going by what the deck holds and what its cards do in this game."""

from collections.abc import Iterator

import tabletop_rules as tr
from tabletop_ouch.cacti import RED_POINTS, SET_POINTS, CactusRules
from tabletop_ouch.cards import COLOURS


def paragraphs(rules: CactusRules) -> Iterator[str]:
    """The goal, a turn, the animals, the poison and the score."""
    cards = rules.deck().kinds
    yield tr.Text(
        "Collect flowers: the most points win, and a tie shares the win. The game ends when "
        "someone has {cards_to_end:card|cards}, or the draw pile is empty.",
        cards_to_end=rules.cards_to_end,
    )
    yield tr.Text(
        "The table has {table_size:cactus|cacti}, face down. Each shows its colour and some "
        "flowers, and hides thorns on some of its four edges. More flowers tend to mean more "
        "thorns.",
        table_size=rules.table_size,
    )
    yield tr.Text(
        "On your turn, choose a cactus and an edge, and turn it over. If that edge has no thorns, "
        "the card is yours. If it has, you are pricked, and the card goes to the box. A new cactus "
        "then takes its place."
    )
    if rules.turn_cards:
        yield tr.Text("Each card lies any way round, so no edge is safer than another.")
    else:
        yield tr.Text("Each card lies as printed, so some edges are safer than others.")
    if animals := len(rules.deck().where(lambda card: bool(card.animal))):
        yield tr.Text(
            "Of the {deck:card|cards}, {animals} hide an animal, and may have fewer flowers than "
            "they show.",
            deck=len(rules.deck()),
            animals=animals,
        )
    yield from _animals(rules, set(map(rules.acting_animal, cards)))
    if any(map(rules.is_poisonous, cards)):
        yield tr.Text(
            "Red thorns are poisonous: a prick from them also costs you a card of your choice."
        )
    colours = {card.colour for card in cards}
    score = tr.Text("Each flower on the faces of your cards is 1 point.")
    if colours.issuperset(COLOURS):
        score += " " + tr.Text(
            "Each set of a red, a blue, a purple and a white flower is {points} more.",
            points=SET_POINTS,
        )
    if "red" in colours:
        score += " " + tr.Text(
            "Whoever has the most red flowers gets {points} more, in a tie too.", points=RED_POINTS
        )
    yield score


def _animals(rules: CactusRules, acting: set[str | None]) -> Iterator[str]:
    if "fennec" in acting:
        fennec = tr.Text("If you collect a fennec, you may pick again, or stop.")
        risk = tr.Text("A prick on that extra turn sends the fennec to the box too.")
        yield fennec + " " + risk if rules.risks_fennec() else fennec
    if "snake" in acting:
        yield tr.Text(
            "If you collect a snake and the next player is pricked, you get the card that pricked."
        )
