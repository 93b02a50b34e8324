"""The table, the options, what each cactus does, and what a collection scores."""

from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType

import attrs

import tabletop_rules as tr
from tabletop_ouch.cards import COLOURS, EDGES, OuchCard
from tabletop_ouch.deck_option import checked_deck, deck_in, deck_of

SET_POINTS = 4
RED_POINTS = 5


@attrs.frozen
class OuchState(tr.State):
    """The table of Ouch!"""

    slots: tuple[tr.Pile[OuchCard], ...] = tr.backs_only(())
    """The cacti to pick from, slot 1 first. Each holds one card, or none until it is refilled."""
    draw_pile: tr.Pile[OuchCard] = tr.top_back_only()
    """The cards that refill the slots."""
    collections: tr.PerSeat[tr.Hand[OuchCard]] = tr.public()
    """The cards that each seat has won."""
    box: tr.Pile[OuchCard] = tr.public()
    """The cards that are out of the game, the last on top."""
    fennec: OuchCard | None = tr.public(None)
    """During an extra turn, the fennec that gave it. The card lies in the seat's collection."""
    snake_owner: tr.Seat | None = tr.public(None)
    """The seat whose snake lies in wait for the seat after it."""


@attrs.frozen
class Score:
    """Where a seat's points come from. Its ``str`` gives the parts that count.

    >>> score = Score(flowers=7, sets=4, red_bonus=0)
    >>> score.total, str(score)
    (11, '7 flowers + 4 for sets')
    """

    flowers: int
    """The points for flowers."""
    sets: int
    """The points for sets of four colours."""
    red_bonus: int
    """The points for having the most red flowers."""

    @property
    def total(self) -> int:
        """The sum of the parts."""
        return self.flowers + self.sets + self.red_bonus

    def __str__(self) -> str:
        return str(score_parts(self))


def score_parts(score: Score) -> tr.Text:
    """``"7 flowers + 4 for sets"``."""
    text = tr.Text("{count:flower|flowers}", count=score.flowers)
    if score.sets:
        text += " + " + tr.Text("{points} for sets", points=score.sets)
    if score.red_bonus:
        text += " + " + tr.Text("{points} for most red", points=score.red_bonus)
    return text


class CactusRules(tr.Rules[OuchState]):
    """The part of the rules that the odds, the picture and the rulebook rest on."""

    table_size = tr.setting(
        6, "How many cacti lie on the table.", label="Cacti on the table", minimum=1
    )
    cards_to_end = tr.setting(8, "The game ends once someone has this many cards.", minimum=1)
    fennec_at_stake = tr.setting(True, "A prick on an extra turn costs the fennec that gave it.")
    turn_cards = tr.setting(
        True, "Cards lie any way round. Without this, they lie as printed.", label="Turned cards"
    )
    deck_list = tr.setting(
        None,
        "Your own cards, as a CSV sheet with a row for each. Its columns are colour (red, blue, "
        "purple or white), shown (the flowers on the back, 1 to 3), flowers (those on the face, 0 "
        "to 3), thorns (top, right, bottom, left or none), animal (fennec, snake or empty) and "
        "count. The usual deck is a reconstruction of the 44 cards in the box.",
        name="deck",
        check=checked_deck,
        from_file=deck_in,
        example_file=Path(__file__).with_name("deck.csv"),
    )

    def deck(self) -> tr.Deck[OuchCard]:
        """The cards of the ``deck`` option."""
        return deck_of(self.deck_list)

    @tr.rule(cached=True)
    def thorns(self, card: OuchCard, turns: int) -> tuple[str, ...]:
        """Where a card's thorns are after so many clockwise quarter turns."""
        return tuple([edge for at, edge in enumerate(EDGES) if EDGES[at - turns] in card.thorns])

    @tr.rule(cached=True)
    def acting_animal(self, card: OuchCard) -> str | None:
        """The animal that acts when this card is collected, if any."""
        return card.animal

    @tr.rule(cached=True)
    def risks_fennec(self) -> bool:
        """Whether a prick on an extra turn costs the fennec: the option ``fennec_at_stake``."""
        return self.fennec_at_stake

    @tr.rule(cached=True)
    def is_poisonous(self, card: OuchCard) -> bool:
        """Whether a prick from this card costs the seat a card of its own: the red ones do."""
        return card.colour == "red"

    @tr.rule(cached=True)
    def flowers(self, cards: tuple[OuchCard, ...]) -> Mapping[str, int]:
        """How many flowers of each colour a collection has."""
        counts = dict.fromkeys(COLOURS, 0)
        for card in cards:
            if isinstance(card, OuchCard):  # a variant may hide a collection from a view
                counts[card.colour] = counts.get(card.colour, 0) + card.flowers
        return MappingProxyType(counts)

    @tr.rule
    def set_bonus(self, cards: tuple[OuchCard, ...]) -> int:
        """4 points for each set of a red, a blue, a purple and a white flower."""
        flowers = self.flowers(cards)
        return SET_POINTS * min([flowers[colour] for colour in COLOURS])

    def red_bonus(self, state: OuchState) -> tuple[int, ...]:
        """5 points to each seat with the most red flowers, if anyone has one."""
        reds = [self.flowers(collection.cards)["red"] for collection in state.collections]
        most = max(reds) or None
        return tuple([RED_POINTS if red == most else 0 for red in reds])

    def breakdown(self, state: OuchState) -> tuple[Score, ...]:
        """The parts of each seat's score if the game ended now. It takes a view's table too."""
        held = [collection.cards for collection in state.collections]
        return tuple(map(self._score, held, self.red_bonus(state)))

    @tr.rule(cached=True)
    def _score(self, cards: tuple[OuchCard, ...], red_bonus: int) -> Score:
        return Score(sum(self.flowers(cards).values()), self.set_bonus(cards), red_bonus)

    def scores(self, state: OuchState) -> tuple[int, ...]:
        """The total of each seat's breakdown."""
        return tuple([score.total for score in self.breakdown(state)])
