"""The tiles and the dice: which match which, and what a roll comes to."""

import tabletop_rules as tr
from tabletop_llama import CARDS, LLAMA, NUMBERS, LlamaCard, RoundRules
from tabletop_llama_dice import events
from tabletop_llama_dice.table import DiceState, Faces, Outcome, Tiles


class TileRules(RoundRules[DiceState]):
    """The part of the rules that the decisions and the odds rest on."""

    @tr.rule(cached=True)
    def deck(self) -> tr.Deck[LlamaCard]:
        """All the tiles, the row's included: six of each number from 1 to 6, and seven llamas."""
        return tr.Deck({**dict.fromkeys(NUMBERS, 6), LLAMA: 7})

    @tr.rule(cached=True)
    def full_row(self) -> tr.Hand[LlamaCard]:
        """The tiles of the deck that form the row as a round begins: one of each value."""
        return tr.Hand([tile for tile in CARDS if tile in self.deck().kinds])

    @tr.rule(cached=True)
    def dice(self) -> tuple[tr.Die, ...]:
        """Three dice. Each has two llamas, and each number is on two of them."""
        return (
            tr.Die("2 3 4 5 llama llama"),
            tr.Die("1 3 4 6 llama llama"),
            tr.Die("1 2 5 6 llama llama"),
        )

    @tr.rule
    def outcome(self, state: DiceState, faces: Faces) -> Outcome:
        """What a roll comes to for the seat whose turn it is. The odds ask with a view's table."""
        if self.is_three_llamas(faces):
            return Outcome.THREE_LLAMAS
        if self.matching(faces, state.hands[state.turn].cards):
            return Outcome.DISCARD
        if state.seats_in > 1 and self.matching(faces, state.row.cards):
            return Outcome.TAKE
        return Outcome.BUST

    @tr.rule(cached=True)
    def is_three_llamas(self, faces: Faces) -> bool:
        """Whether a roll shows three llamas."""
        return faces.count(LLAMA.name) >= 3

    @tr.rule(cached=True)
    def matches(self, face: str, tile: LlamaCard) -> bool:
        """Whether the face of a die matches a tile: it shows the tile's value."""
        return face == (LLAMA.name if tile.is_llama else str(tile.value))

    def matching(self, faces: Faces, tiles: Tiles) -> Tiles:
        """Those of these tiles that some die of a roll matches."""
        return tuple(filter(self._matched_by(faces).__contains__, tiles))

    @tr.rule(cached=True)
    def _matched_by(self, faces: Faces) -> frozenset[LlamaCard]:
        kinds = self.deck().kinds
        return frozenset([tile for tile in kinds for face in faces if self.matches(face, tile)])

    @tr.rule(cached=True)
    def discards(self, faces: Faces, tiles: Tiles) -> tuple[Tiles, ...]:
        """The sets that may be discarded from a seat's matching tiles: one or none for each die."""
        sets: list[Tiles] = [()]
        for face in faces:
            sets += [
                tr.Hand((*chosen, tile)).cards
                for tile in dict.fromkeys(tiles)
                if self.matches(face, tile)
                for chosen in sets
                if chosen.count(tile) < tiles.count(tile)
            ]
        return tuple(dict.fromkeys(sets[1:]))

    @tr.rule
    def three_llamas(self, state: DiceState, seat: int) -> DiceState:
        """The seat returns a token, if it has one, and discards nothing."""
        return self.return_token(state.emit(events.ThreeLlamas, seat), seat)

    @tr.rule
    def discard(self, state: DiceState, seat: int, tiles: Tiles) -> DiceState:
        """The seat puts these tiles on the discard pile."""
        for tile in tiles:
            state = self.move_cards(state, tile, ("hands", seat), "discard_pile")
        return state.emit(events.DiscardedTiles, seat, tiles)

    @tr.rule
    def take(self, state: DiceState, seat: int, tile: LlamaCard) -> DiceState:
        """The seat takes one tile from the row."""
        state = self.move_cards(state, tile, "row", ("hands", seat))
        return state.emit(events.TookTile, seat, tile)

    @tr.rule
    def bust(self, state: DiceState, seat: int) -> DiceState:
        """The seat takes the whole row."""
        row = state.row
        return self.move_cards(state, row, "row", ("hands", seat)).emit(events.Busted, seat, row)
