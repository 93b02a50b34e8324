"""The card game: play the same value or the next, draw, or quit."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

import attrs

import tabletop_rules as tr
from tabletop_llama import events
from tabletop_llama.cards import CARDS, LlamaCard
from tabletop_llama.rounds import RoundRules, RoundState

_DRAW = tr.Action("draw")
_QUIT = tr.Action("quit")


@attrs.frozen
class LlamaState(RoundState):
    """The table of L.L.A.M.A."""

    draw_pile: tr.Pile[LlamaCard] = tr.count_only()
    """The cards to draw from. It is never rebuilt."""
    discard_pile: tr.Pile[LlamaCard] = tr.public()
    """The cards played in this round, the last on top."""


class LlamaRules(RoundRules[LlamaState]):
    """L.L.A.M.A., by Reiner Knizia."""

    name = "llama"
    title = "L.L.A.M.A."
    summary = "Shed your cards, or quit while they are cheap."
    events: ClassVar[Sequence[type[tr.Event]]] = (
        *RoundRules.events,
        events.Dealt,
        events.TurnedUp,
        events.Played,
        events.Drew,
    )

    must_play = tr.setting(False, "If you can play a card, you may not draw or quit.")
    last_seat_may_draw = tr.setting(
        False, "You may still draw once all the others have quit.", label="Last player may draw"
    )

    def deck(self) -> tr.Deck[LlamaCard]:
        """Eight of each number from 1 to 6, and eight llamas."""
        return tr.Deck(dict.fromkeys(CARDS, 8))

    def streams(self) -> tr.Streams:
        """Each round shuffles the whole deck."""
        return {"shuffles": self.deck()}

    def check_setup(self) -> None:
        """The deck must cover the hands and the first discard."""
        most = (len(self.deck()) - 1) // self.players
        if self.hand_size > most:
            raise tr.SetupError(
                "option hand_size: "
                + tr.Text(
                    "{deck} cards cannot deal {size} each to {players} players and start the "
                    "discard pile: choose from 1 to {most}",
                    deck=len(self.deck()),
                    size=self.hand_size,
                    players=self.players,
                    most=most,
                )
            )

    @tr.rule
    def deal(self, state: LlamaState) -> LlamaState:
        """Shuffle the whole deck. From the top: each hand in turn, then the first discard."""
        state = self.shuffle_cards(state, "draw_pile", self.deck())
        state = self.deal_cards(state, self.hand_size, "draw_pile", "hands")
        state = self.move_cards(state, 1, "draw_pile", "discard_pile")
        return state.emit(events.TurnedUp, state.discard_pile.top)

    @tr.rule(cached=True)
    def goes_on(self, card: LlamaCard, top: LlamaCard) -> bool:
        """Whether a card may be played on another: the same value or the next, 1 after llama."""
        return card.value == top.value or card.value == (1 if top.is_llama else top.value + 1)

    def may_draw(self, state: LlamaState) -> bool:
        """Drawing needs a card in the draw pile, and another seat still in."""
        if not state.draw_pile:
            return False
        return state.has_quit.count(False) > 1 or self.last_seat_may_draw

    def legal_actions(self, state: LlamaState) -> Sequence[tr.Action]:
        """Play a card that fits, draw, or quit."""
        hand, actions = state.hands[state.turn], []
        for card, play in self._plays_on(state.discard_pile.cards[0]):
            if card in hand:
                actions.append(play)
        if actions and self.must_play:
            return actions
        if self.may_draw(state):
            actions.append(_DRAW)
        actions.append(_QUIT)
        return actions

    @tr.rule(cached=True)
    def _plays_on(self, top: LlamaCard) -> Sequence[tuple[LlamaCard, tr.Action]]:
        """Each card that goes on this one, with the action that plays it."""
        fitting = [card for card in self.deck().kinds if self.goes_on(card, top)]
        return tuple([(card, tr.Action("play", card)) for card in fitting])

    @tr.action("play")
    def play(self, state: LlamaState, card: LlamaCard) -> LlamaState:
        """Lay a card from the hand on the discard pile."""
        state = self.move_cards(state, card, ("hands", state.turn), "discard_pile")
        return state.emit(events.Played, state.turn, card)

    @tr.action("draw")
    def draw(self, state: LlamaState) -> LlamaState:
        """Take the top card of the draw pile into the hand."""
        after = self.move_cards(state, 1, "draw_pile", ("hands", state.turn))
        return after.emit(events.Drew, state.turn, state.draw_pile.cards[0])

    def explain(self, state: LlamaState, action: tr.Action) -> tr.Refusal | None:
        """Why a card cannot be played, or why the seat may not draw or quit."""
        hand, top = state.hands[state.turn], state.discard_pile.top
        fitting = [card for card, _ in self._plays_on(top)]
        match action:
            case tr.Action("play", [LlamaCard() as card]) if card not in hand:
                return tr.Refusal("not-in-hand", "you have no {card}", card=card)
            case tr.Action("play", [LlamaCard() as card]) if card not in fitting:
                return _does_not_fit(card, top, fitting)
        if action == _DRAW and not state.draw_pile:
            return tr.Refusal("draw-pile-empty", "the draw pile is empty")
        if action == _DRAW and state.seats_in == 1 and not self.last_seat_may_draw:
            return tr.Refusal("last-seat", "the only seat still in the round may not draw")
        playable = [card for card in fitting if card in hand]
        if action in (_DRAW, _QUIT) and self.must_play and playable:
            return tr.Refusal(
                "must-play",
                "you can play, so you must: play {playable:or}",
                playable=_each(playable),
            )
        return None

    def how_to_play(self) -> Iterable[str]:
        """The goal, a round and a turn, and the scoring."""
        goal, *scoring = super().how_to_play()
        yield goal
        yield tr.Text(
            "The deck has {deck:card|cards}: the numbers 1 to 6, and llamas. Each round everyone "
            "is dealt {hand_size:card|cards}, and one is turned up to start the discard pile.",
            deck=len(self.deck()),
            hand_size=self.hand_size,
        )
        yield tr.Text(
            "On your turn, do one thing: play a card, draw one, or quit the round. A card goes on "
            "the same value or on the one below it. A llama goes on a 6, and a 1 on a llama."
        )
        if self.must_play:
            yield tr.Text("If you can play a card, you must.")
        if not self.last_seat_may_draw:
            yield tr.Text("Once all the others have quit, you may no longer draw.")
        yield tr.Text(
            "An empty draw pile is not refilled. The round ends when a hand is empty, or when "
            "everyone has quit."
        )
        yield from scoring


def _does_not_fit(card: LlamaCard, top: LlamaCard, fitting: Sequence[LlamaCard]) -> tr.Refusal:
    why = tr.Text("a {card} cannot go on a {top}", card=card, top=top)
    if fitting:
        why = tr.Text(
            "a {card} cannot go on a {top}: play {fitting:or}",
            card=card,
            top=top,
            fitting=_each(fitting),
        )
    return tr.Refusal("does-not-fit", why)


def _each(cards: Sequence[LlamaCard]) -> list[str]:
    return [tr.Text("a {card}", card=card) for card in cards]
