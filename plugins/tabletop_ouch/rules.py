"""The game: pick a cactus by one edge, and hope that the thorns are on another."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import tabletop_rules as tr
from tabletop_ouch import events, picture
from tabletop_ouch.cacti import RED_POINTS, SET_POINTS, CactusRules, OuchState
from tabletop_ouch.cards import COLOURS, EDGES, OuchCard
from tabletop_ouch.odds import odds_in_words

STOP = tr.Action("stop")
_QUARTER_TURNS = (tr.Die(range(len(EDGES))),)
_NO_CARDS: tr.Pile[OuchCard] = tr.Pile()


class OuchRules(CactusRules):
    """Ouch!, by Romain Caterdjian and Théo Rivière."""

    name = "ouch"
    title = "Ouch!"
    summary = "Pick cactus flowers, and mind the thorns."
    player_counts = range(2, 6)
    events: ClassVar[Sequence[type[tr.Event]]] = (
        events.LaidOut,
        events.Flipped,
        events.Collected,
        events.Pricked,
        events.ExtraTurn,
        events.Stopped,
        events.LostFennec,
        events.SnakeWaits,
        events.Discarded,
        events.Scored,
    )

    def streams(self) -> tr.Streams:
        """One shuffle of the deck, and with ``turn_cards`` one roll at each flip."""
        return {"shuffles": self.deck(), **({"rolls": _QUARTER_TURNS} if self.turn_cards else {})}

    def check_setup(self) -> None:
        """The deck must fill the table and leave a draw pile."""
        if len(self.deck()) <= self.table_size:
            raise tr.SetupError(
                tr.Text(
                    "the deck is too small to play: it leaves {cards:card|cards} in the game, but "
                    "a table of {size} and a draw pile need {needed}: add cards, or lower "
                    "`table_size`",
                    cards=len(self.deck()),
                    size=self.table_size,
                    needed=self.table_size + 1,
                )
            )

    def empty_table(self) -> OuchState:
        """There are ``table_size`` slots."""
        return super().empty_table().evolve(slots=(_NO_CARDS,) * self.table_size)

    def set_up(self, state: OuchState) -> OuchState:
        """Shuffle the deck into the draw pile, and fill the slots."""
        return self.refill(self.shuffle_cards(state, "draw_pile", self.deck()))

    def refill(self, state: OuchState) -> OuchState:
        """Give each empty slot the top card of the draw pile, lowest slot first."""
        for index, slot in enumerate(state.slots):
            if not slot.cards and state.draw_pile.cards:
                card = state.draw_pile.cards[0]
                state = self.move_cards(state, 1, "draw_pile", ("slots", index))
                state = state.emit(events.LaidOut, index + 1, card.colour, card.shown)
        return state

    def legal_actions(self, state: OuchState) -> Sequence[tr.Action]:
        """Flip any cactus by any edge. On an extra turn the seat may also stop."""
        actions = self._flips()
        if not all(state.slots):
            actions = tuple([flip for flip in actions if state.slots[flip.args[0] - 1]])
        return actions if state.fennec is None else actions + (STOP,)

    @tr.rule(cached=True)
    def _flips(self) -> tuple[tr.Action, ...]:
        slots = range(1, self.table_size + 1)
        return tuple([tr.Action("flip", slot, edge) for slot in slots for edge in EDGES])

    @tr.action(
        "flip",
        choices=lambda rules: [flip.args for flip in rules._flips()],
        label="Flip cactus {slot} by the {edge}",
    )
    def flip(self, state: OuchState, slot: int, edge: str) -> OuchState:
        """Turn over the cactus with that number, by its `top`, `right`, `bottom` or `left` edge."""
        card, chance, turns = state.slots[slot - 1].cards[0], state.chance, 0
        if self.turn_cards:
            (face,), chance = chance.roll(_QUARTER_TURNS)
            turns = int(face)
        thorns = self.thorns(card, turns)
        state = state.evolve(slots=tr.put(state.slots, slot - 1, _NO_CARDS), chance=chance)
        state = state.emit(events.Flipped, state.turn, slot, edge, card, thorns)
        return self.prick(state, card) if edge in thorns else self.collect(state, card)

    def collect(self, state: OuchState, card: OuchCard) -> OuchState:
        """The flipped card joins the seat's collection, and its animal acts."""
        seat, animal = state.turn, self.acting_animal(card)
        state = state.with_entry("collections", seat, state.collections[seat].add(card))
        if animal == "fennec" or state.fennec:
            state = state.evolve(fennec=card if animal == "fennec" else None)
        state = state.emit(events.Collected, seat, card)
        if animal == "snake":
            return state.evolve(snake_owner=seat).emit(events.SnakeWaits, seat)
        return state

    def prick(self, state: OuchState, card: OuchCard) -> OuchState:
        """The card goes to the box or a snake's owner, a fennec at stake is lost, poison acts."""
        seat, fennec = state.turn, state.fennec
        owner = None if state.snake_owner == seat else state.snake_owner
        state = state.emit(events.Pricked, seat, card, owner)
        if owner is None:
            state = state.evolve(box=state.box.add(card), fennec=None)
        else:
            state = state.with_entry("collections", owner, state.collections[owner].add(card))
            state = state.evolve(fennec=None)
        if fennec is not None and self.risks_fennec() and fennec in state.collections[seat]:
            state = self.move_cards(state, fennec, ("collections", seat), "box")
            state = state.emit(events.LostFennec, seat, fennec)
        return state.schedule(OuchRules.poison.ask(seat)) if self.is_poisonous(card) else state

    @tr.decision("Red thorns are poisonous! Seat {seat} must discard a card.")
    def poison(self, state: OuchState, seat: int) -> Sequence[tr.Action]:
        """After a prick from a red card, choose one of your own cards for the box."""
        return [tr.Action("discard", card) for card in state.collections[seat]]

    def _every_discard(self) -> Sequence[OuchCard]:
        """A deck with no poison has no such move."""
        cards = self.deck().kinds
        return cards if any(map(self.is_poisonous, cards)) else ()

    @poison.action("discard", choices=_every_discard)
    def discard(self, state: OuchState, seat: int, card: OuchCard) -> OuchState:
        """A poisoned seat puts the card that it chose in the box."""
        state = self.move_cards(state, card, ("collections", seat), "box")
        return state.emit(events.Discarded, seat, card)

    @poison.explain
    def why_not_discard(self, state: OuchState, seat: int, action: tr.Action) -> tr.Refusal | None:
        """Why a card cannot be discarded."""
        match action:
            case tr.Action("discard", [OuchCard() as card]):
                return tr.Refusal("not-in-collection", "you have no {card}", card=card)
        return None

    @tr.action("stop")
    def stop(self, state: OuchState) -> OuchState:
        """Turn down a fennec's extra turn."""
        return state.emit(events.Stopped, state.turn)

    def end_turn(self, state: OuchState, verb: str) -> OuchState:
        """Refill. Then the game ends, or a fennec gives its extra turn, or the turn passes."""
        state = self.refill(state)
        seat = state.turn
        if self.game_is_over(state):
            return self.end_game(state)
        if verb == "flip" and state.fennec is not None:
            return state.emit(events.ExtraTurn, seat, self.risks_fennec())
        snake_owner = seat if state.snake_owner == seat else None
        return state.evolve(turn=self.next_seat(state), fennec=None, snake_owner=snake_owner)

    def next_seat(self, state: OuchState) -> int:
        """Who plays after the seat whose turn it is."""
        return (state.turn + 1) % self.players

    def game_is_over(self, state: OuchState) -> bool:
        """Whether a seat has ``cards_to_end`` cards, or the draw pile is empty."""
        for collection in state.collections:
            if len(collection.cards) >= self.cards_to_end:
                return True
        return not state.draw_pile

    def end_game(self, state: OuchState) -> OuchState:
        """Announce each seat's score."""
        for seat, score in enumerate(self.breakdown(state)):
            state = state.emit(events.Scored, seat, score)
        return state.evolve(over=True, fennec=None, snake_owner=None)

    def explain(self, state: OuchState, action: tr.Action) -> tr.Refusal | None:
        """Why a seat may not stop or discard."""
        match action:
            case tr.Action("stop", []) if state.fennec is None:
                return tr.Refusal(
                    "no-extra-turn", "you can stop only after a fennec: flip a cactus"
                )
            case tr.Action("discard", [OuchCard()]):
                return tr.Refusal("not-poisoned", "you need not discard anything: flip a cactus")
        return None

    def broken_invariants(self, state: OuchState) -> Iterable[str]:
        """A slot holds one card at most."""
        for slot, cards in enumerate(state.slots, 1):
            if len(cards) > 1:
                yield f"slot {slot} holds {len(cards)} cards"

    def how_to_play(self) -> Iterable[str]:
        """The rules, without those of any colour or animal that this game lacks."""
        cards = self.deck().kinds
        yield tr.Text(
            "Collect flowers: the most points win, and a tie shares the win. The game ends when "
            "someone has {cards_to_end:card|cards}, or the draw pile is empty.",
            cards_to_end=self.cards_to_end,
        )
        yield tr.Text(
            "The table has {table_size:cactus|cacti}, face down. Each shows its colour and some "
            "flowers, and hides thorns on some of its four edges. More flowers tend to mean more "
            "thorns.",
            table_size=self.table_size,
        )
        yield tr.Text(
            "On your turn, choose a cactus and an edge, and turn it over. If that edge has no "
            "thorns, the card is yours. If it has, you are pricked, and the card goes to the box. "
            "A new cactus then takes its place."
        )
        if self.turn_cards:
            yield tr.Text("Each card lies any way round, so no edge is safer than another.")
        else:
            yield tr.Text("Each card lies as printed, so some edges are safer than others.")
        if animals := len(self.deck().where(lambda card: bool(card.animal))):
            yield tr.Text(
                "Of the {deck:card|cards}, {animals} hide an animal, and may have fewer flowers "
                "than they show.",
                deck=len(self.deck()),
                animals=animals,
            )
        acting = set(map(self.acting_animal, cards))
        if "fennec" in acting:
            fennec = tr.Text("If you collect a fennec, you may pick again, or stop.")
            risk = tr.Text("A prick on that extra turn sends the fennec to the box too.")
            yield fennec + " " + risk if self.risks_fennec() else fennec
        if "snake" in acting:
            yield tr.Text(
                "If you collect a snake and the next player is pricked, you get the card that "
                "pricked."
            )
        if any(map(self.is_poisonous, cards)):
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
                "Whoever has the most red flowers gets {points} more, in a tie too.",
                points=RED_POINTS,
            )
        yield score

    def paint(self, card: OuchCard) -> tr.Styled:
        """A card's colour, a star for each flower, and its animal."""
        return picture.face(card)

    def illustrate(self, thing: object) -> str | None:
        """A cactus on the back, and its flowers and its animal on the face."""
        return picture.illustration(self, thing)

    def render(self, view: tr.View[OuchState]) -> Iterable[tr.Line]:
        """The cacti, the draw pile, the box, then each seat's score and collection."""
        return picture.lines(self, view)

    def layout(self, view: tr.View[OuchState], events: Sequence[tr.Event]) -> Iterable[tr.Zone]:
        """Each cactus can be grabbed by an edge, and the one just flipped turns over."""
        return picture.zones(self, super().layout(view, events), events)

    def narrate(self, event: tr.Event) -> Iterable[tr.Line]:
        """An event's sentence, and a picture of a flipped card with its thorns."""
        return picture.narration(event)

    def hints(self, view: tr.View[OuchState]) -> Iterable[str]:
        """The exact chance of a prick from each cactus."""
        return odds_in_words(self, view)
