"""Hanabi: build five fireworks together, seeing every hand but your own."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

import attrs

import tabletop_rules as tr

Colour = Literal["red", "yellow", "green", "white", "blue"]
Number = Literal[1, 2, 3, 4, 5]
Trait = Literal[Colour, Number]
"""What a hint can name."""

COLOURS: tuple[Colour, ...] = get_args(Colour)
COPIES: dict[Number, int] = {1: 3, 2: 2, 3: 2, 4: 2, 5: 1}
TRAITS: tuple[Trait, ...] = get_args(Trait)
ANYTHING = frozenset(TRAITS)
TOKENS, LIVES, PERFECT = 8, 3, 25


@attrs.frozen(repr=False)
class Firework(tr.Card):
    """A card, named as in `red-1`."""

    colour: Colour
    number: Number

    @property
    def traits(self) -> tuple[Trait, Trait]:
        return self.colour, self.number


def columns(*cells: str | tr.Styled | tr.Card) -> tr.Line:
    """A line of the table, with each cell in a column of its own."""
    return [part for cell in cells for part in (cell, "\t")]


def initials(traits: frozenset[Trait], gap: str = "") -> str:
    """What the hints leave of a card, as in `rg123`."""
    letters = "".join(str(trait)[0] for trait in TRAITS if trait in traits)
    colours = letters.rstrip("12345")
    return colours + gap + letters.removeprefix(colours)


def moves_of(card: tr.Card, slot: int, seat: int) -> list[tr.Action]:
    """A card that a seat sees is another's, so it can be hinted at."""
    if isinstance(card, Firework):
        return [tr.Action("hint", seat, trait) for trait in card.traits]
    return [tr.Action("play", slot), tr.Action("discard", slot)]


def all_but_owner(state: object, seat: int | None, owner: int) -> bool:
    """A spectator sees no hand, since it could tell the owner."""
    return seat not in (owner, None)


@attrs.frozen
class HanabiState(tr.State):
    """The table of Hanabi."""

    hands: tr.PerSeat[tr.Pile[Firework]] = tr.each_seen_by(all_but_owner)
    """Each seat's cards, with slot 1, the oldest, on top."""
    possible: tr.PerSeat[tuple[frozenset[Trait], ...]] = tr.public(each=())
    """For each slot, the colours and numbers that no hint has ruled out."""
    draw_pile: tr.Pile[Firework] = tr.count_only()
    fireworks: tr.Hand[Firework] = tr.public()
    """The cards that were played and fitted."""
    discards: tr.Hand[Firework] = tr.public()
    tokens: int = tr.public(TOKENS)
    """How many hints may be given."""
    lives: int = tr.public(LIVES)
    last_turns: int = tr.public(0)
    """How many turns have been played since the last card was drawn."""

    def height(self, colour: Colour) -> int:
        """The highest number in the firework of this colour, or 0."""
        return sum(card.colour == colour for card in self.fireworks)


@attrs.frozen
class Drew(tr.Event):
    """A seat took a card, which only the others see."""

    sentence = ("Seat {seat} draws {card}.", "Seat {seat} draws a card.")
    seat: tr.Seat
    card: Firework | None = tr.private(all_but="seat")


@attrs.frozen
class Hinted(tr.Event):
    """A seat pointed out all the cards of a colour or a number in another's hand."""

    seat: tr.Seat
    told: tr.Seat
    trait: Trait
    slots: tuple[int, ...]

    @property
    def sentence(self) -> tr.Text:
        facts = {"seat": self.seat, "told": tr.Seat(self.told), "trait": self.trait}
        if len(self.slots) == 1:
            return tr.Text(
                "Seat {seat} tells seat {told}: slot {n} is your only {trait}.",
                n=self.slots,
                **facts,
            )
        return tr.Text(
            "Seat {seat} tells seat {told}: slots {n:and} are your {trait}s.", n=self.slots, **facts
        )


class HanabiRules(tr.Rules[HanabiState]):
    """Hanabi, as OpenSpiel plays it by default.

    The colours are red, yellow, green, white and blue. Each has three 1s, one 5, and two of each
    other number. A firework is one colour's cards, played in order from 1 to 5.

    Everyone holds five cards, or four with four or five players. Their slots count from 1, oldest
    first. On your turn, play, discard or hint. After a play or a discard, your later cards move up
    a slot, and you draw into the last. You all share three lives and eight hint tokens.

    Under each card, the table shows the colours and numbers that the hints leave open: `rg345` is
    a red or green 3, 4 or 5.

    The game ends when the last life is lost, when all fireworks are complete, or when everyone has
    had a turn after the last card was drawn. You all score the number of cards in the fireworks,
    25 at best. If the last life is lost, you score 0 and nobody wins.
    """

    name = "hanabi"
    summary = "Build five fireworks together, seeing every hand but your own."
    player_counts = range(2, 6)
    events = (Drew, Hinted)

    def deck(self) -> tr.Deck[Firework]:
        return tr.Deck({Firework(f"{c}-{n}", c, n): COPIES[n] for c in COLOURS for n in COPIES})

    def slots(self) -> range:
        """The slots of a full hand."""
        return range(1, 6 if self.players <= 3 else 5)

    def set_up(self, state: HanabiState) -> HanabiState:
        """Deal one whole hand after another."""
        state = self.shuffle_cards(state, "draw_pile", self.deck())
        for seat in self.seats:
            for _ in self.slots():
                state = self.draw(state, seat)
        return state

    def draw(self, state: HanabiState, seat: int) -> HanabiState:
        """A new card goes in the last slot, and nothing has been said of it."""
        state = state.with_entry("possible", seat, (*state.possible[seat], ANYTHING))
        state = state.emit(Drew, seat, state.draw_pile.top)
        return self.move_cards(state, 1, "draw_pile", ("hands", seat), under=True)

    def legal_actions(self, state: HanabiState) -> Sequence[tr.Action]:
        """Play, discard if a token has been spent, or spend one on a hint that names a card."""
        verbs = ["play", "discard"] if state.tokens < TOKENS else ["play"]
        actions = [tr.Action(verb, slot) for verb in verbs for slot in self.slots()]
        for seat in self.others(state, state.turn) if state.tokens else ():
            traits = [trait for card in state.hands[seat] for trait in card.traits]
            actions += [tr.Action("hint", seat, trait) for trait in traits]
        return actions

    @tr.action("play", choices=lambda rules: rules.slots(), label="Play slot {slot}")
    def play(self, state: HanabiState, slot: int) -> HanabiState:
        """Play the card in this slot. If it is not the next of its colour, it is discarded and
        costs a life. A 5 that fits gives back a spent token.
        """
        card = state.hands[state.turn][slot - 1]
        if card.number != state.height(card.colour) + 1:
            state = self.give_up(state, slot, "discards").evolve(lives=state.lives - 1)
            return state.say(
                "Seat {seat} plays {card}, which does not fit, and leaves {lives:life|lives}.",
                seat=state.turn,
                card=card,
                lives=state.lives,
            )
        if card.number == 5 and state.tokens < TOKENS:
            state = state.evolve(tokens=state.tokens + 1)
        return self.give_up(state, slot, "fireworks").emit(tr.Played, state.turn, card)

    @tr.action("discard", choices=lambda rules: rules.slots(), label="Discard slot {slot}")
    def discard(self, state: HanabiState, slot: int) -> HanabiState:
        """Discard the card in this slot, and get back a token. One must have been spent."""
        state = state.emit(tr.Discarded, state.turn, state.hands[state.turn][slot - 1])
        return self.give_up(state, slot, "discards").evolve(tokens=state.tokens + 1)

    def give_up(self, state: HanabiState, slot: int, place: str) -> HanabiState:
        """Lay a card face up. The later cards move up a slot, with what was said of them."""
        seat, old = state.turn, state.possible[state.turn]
        state = state.with_entry("possible", seat, old[: slot - 1] + old[slot:])
        return self.move_cards(state, 1, ("hands", seat), place, at=slot - 1)

    @tr.action("hint", label="Tell {seat}: {trait}s")
    def hint(self, state: HanabiState, seat: tr.Seat, trait: Trait) -> HanabiState:
        """Spend a token to point out all of another player's cards of a colour or a number. There
        must be one.
        """
        rivals = set(COLOURS if trait in COLOURS else COPIES) - {trait}
        slots = tuple(n for n, card in enumerate(state.hands[seat], 1) if trait in card.traits)
        possible = tuple(
            traits - (rivals if slot in slots else {trait})
            for slot, traits in enumerate(state.possible[seat], 1)
        )
        state = state.emit(Hinted, state.turn, seat, trait, slots)
        return state.with_entry("possible", seat, possible).evolve(tokens=state.tokens - 1)

    def end_turn(self, state: HanabiState, verb: str) -> HanabiState:
        """Replace the card. Once the last is drawn, every seat has one more turn."""
        if not state.draw_pile:
            state = state.evolve(last_turns=state.last_turns + 1)
        if not state.lives or len(state.fireworks) == PERFECT or state.last_turns == self.players:
            return state.evolve(over=True)
        if state.draw_pile and verb != "hint":
            state = self.draw(state, state.turn)
        return super().end_turn(state, verb)

    def scores(self, state: HanabiState) -> tuple[int, ...]:
        """Everyone scores the fireworks, or nothing if the last life is lost."""
        return (len(state.fireworks) if state.lives else 0,) * self.players

    def winners(self, state: HanabiState) -> tuple[int, ...]:
        return tuple(self.seats) if state.lives else ()

    def teams(self, state: HanabiState) -> Sequence[Sequence[int]]:
        return [self.seats]

    def payoffs(self, state: HanabiState) -> Sequence[float]:
        return self.scores(state)

    def may_lie(self, view: tr.View[HanabiState], spot: tr.Spot, card: Firework) -> bool:
        """A card in a hand agrees with every hint."""
        if spot.seat is None:
            return True
        return view.table.possible[spot.seat][spot.index].issuperset(card.traits)

    def explain(self, state: HanabiState, action: tr.Action) -> tr.Refusal | None:
        match action:
            case tr.Action("discard", _) if state.tokens == TOKENS:
                return tr.Refusal("tokens-full", "no token has been spent, so play or hint")
            case tr.Action("hint", _) if not state.tokens:
                return tr.Refusal("no-tokens", "no token is left for a hint, so play or discard")
            case tr.Action("hint", [state.turn, _]):
                return tr.Refusal("own-hand", "a hint is for another player")
            case tr.Action("hint", [seat, trait]):
                return tr.Refusal(
                    "empty-hint", "seat {seat} holds no {trait} to hint at", seat=seat, trait=trait
                )
        return None

    def broken_invariants(self, state: HanabiState) -> Iterator[str]:
        if not 0 <= state.tokens <= TOKENS:
            yield f"there are {state.tokens} tokens"
        if any(card.number > state.height(card.colour) for card in state.fireworks):
            yield "a firework has a gap"
        for hand, possible in zip(state.hands, state.possible, strict=True):
            for card, traits in zip(hand, possible, strict=True):
                if not traits.issuperset(card.traits):
                    yield f"the hints rule out the {card} that is in the slot"

    def render(self, view: tr.View[HanabiState]) -> Iterator[tr.Line]:
        """A grid, since moves name a card by its slot. Under each is what the hints leave."""
        table = view.table
        heights = [tr.Text("{colour} {n} ", colour=c, n=table.height(c)) for c in COLOURS]
        yield [tr.Text("Fireworks:"), *map(tr.Styled, heights, COLOURS)]
        yield [tr.Text("Discards:"), *(table.discards or ["-"])]
        yield tr.Text(
            "Tokens: {tokens}   Lives: {lives}   Draw pile: {cards}",
            tokens=table.tokens,
            lives=table.lives,
            cards=len(table.draw_pile),
        )
        if not table.draw_pile and not table.over:
            yield tr.Text("Turns left: {turns}", turns=self.players - table.last_turns)
        yield columns(tr.Text("Slot"), *map(str, self.slots()))
        for seat, hand in enumerate(table.hands):
            # A hint names its seat by number, which a player's name would hide.
            move = [] if seat == view.seat else [tr.Styled(f"(hint {seat})", "dim")]
            yield columns(tr.Text("Seat {seat}", seat=seat), *hand, *move)
            yield columns(tr.Text("  may be"), *map(initials, table.possible[seat]))

    def layout(self, view: tr.View[HanabiState], events: Sequence[tr.Event]) -> Iterator[tr.Zone]:
        """Click a card of yours to play or discard it, and another's to hint at it."""
        table = view.table
        hints = [event for event in events if isinstance(event, Hinted)]
        marks = {(hint.told, slot): str(hint.trait) for hint in hints for slot in hint.slots}
        for seat, hand in enumerate(table.hands):
            slots = zip(self.slots(), hand, table.possible[seat], strict=False)
            faces = [
                tr.Face(
                    card,
                    caption=f"slot {slot}\n" + initials(left, " ") * (left != ANYTHING),
                    moves=moves_of(card, slot, seat),
                    mark=marks.get((seat, slot), ""),
                )
                for slot, card, left in slots
            ]
            yield tr.Zone("hands", faces, seat=seat)
        built = [[c for c in table.fireworks if c.colour == colour] for colour in COLOURS]
        yield tr.Zone("fireworks", [tr.Pile(cards[-1:]) for cards in built])
        usual = super().layout(view, events)
        yield from [z for z in usual if z.name not in ("hands", "possible", "fireworks")]

    def paint(self, card: tr.Card) -> tr.Styled:
        return tr.Styled(f"[{card}]", card.colour if isinstance(card, Firework) else "dim")

    def illustrate(self, thing: object) -> str | None:
        if not isinstance(thing, Firework):
            return None
        ink = "#222" if thing.colour in ("white", "yellow") else "#fff"
        return f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 50 70" fill="{ink}"
            font-family="sans-serif" font-weight="bold" text-anchor="middle">
            <circle cx="25" cy="29" r="19" fill="none" stroke="{ink}" stroke-width="7"
            stroke-dasharray="1.5 7"/><text x="25" y="38" font-size="26">{thing.number}</text>
            <text x="25" y="65" font-size="12">{thing.colour}</text></svg>"""


@tr.hookimpl
def tabletop_games() -> list[type[HanabiRules]]:
    """Offer the game."""
    return [HanabiRules]
