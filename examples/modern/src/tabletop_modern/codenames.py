"""Codenames: free text, two kinds of card, and a secret grid."""

import attrs

import tabletop_rules as tr

WORDS = """
    acorn anchor anvil attic badger balloon barrel beacon blanket bucket cabin cactus camel candle
    canoe canyon cellar chalk chimney clock comet cradle crater curtain desert drum eagle echo
    elbow feather ferry fiddle fossil fountain garlic glacier goose hammer harbour helmet hinge
    honey island ivy jacket kettle ladder lantern lobster magnet meadow mirror mitten moss napkin
    nest oar orchard otter oven parrot pebble pepper pillow puddle puppet quilt radish ribbon saddle
    scarf shovel signal sponge squirrel statue sugar swamp tailor tent thunder trumpet tulip tunnel
    turnip umbrella valley velvet volcano wagon walnut whistle window wizard wolf yacht yarn zebra
"""
CLUE_GIVERS, SIDES = (0, 2), ((0, 1), (2, 3))


@attrs.frozen(repr=False)
class Word(tr.Card):
    """A card on the table."""


@attrs.frozen(repr=False)
class Identity(tr.Card):
    """A card of the key, which says who is behind a word."""

    colour: str


RED, BLUE = Identity("red", "red"), Identity("blue", "blue")
BYSTANDER, ASSASSIN = Identity("bystander", "yellow"), Identity("assassin", "black")
KEY = tr.Deck({RED: 9, BLUE: 8, BYSTANDER: 7, ASSASSIN: 1})
AGENTS = (RED, RED, BLUE, BLUE)
"""Whom each seat is looking for."""


@attrs.frozen
class CodenamesState(tr.State):
    words: tr.Grid[tr.Pile[Word | Identity]] = tr.public(tr.Grid(5, 5, tr.Pile()))
    """A word that has been guessed is covered by its card from the key."""
    key: tr.Grid[tr.Pile[Identity]] = tr.seen_by(
        lambda state, seat: state.over or seat in CLUE_GIVERS, tr.Grid(5, 5, tr.Pile())
    )
    box: tr.Pile[Word | Identity] = tr.count_only()
    clue: str = tr.public("")
    number: int = tr.public(0)
    guesses: int = tr.public(0)
    """How many have been made for this clue."""

    def showing(self) -> dict[tr.Cell, str]:
        """The words that are not yet covered."""
        return {cell: pile.top.name for cell, pile in self.words.items() if len(pile) == 1}

    def found(self, identity: Identity) -> int:
        """How many words it covers."""
        return sum(identity in pile for pile in self.words)

    def has_found_all(self, identity: Identity) -> bool:
        """Whether the key has no more of it."""
        return self.found(identity) == KEY.cards.count(identity)


class Codenames(tr.Rules[CodenamesState]):
    """Codenames, for two sides of two.

    The first two seats are red, with nine agents, and begin. The other two are blue, with eight.
    The first seat of each side sees the key, and gives clues. Its partner guesses, and may go on
    while it finds its own agents, for up to one more guess than the clue's number.

    Seven words are bystanders. One is the assassin, and the side that guesses it loses at once.
    """

    name = "codenames"
    summary = "Be the first side to find all its agents among 25 words, from clues of one word."
    player_counts = (4,)
    intends = ("winners",)  # the assassin loses the game, whatever the scores

    def deck(self) -> tr.Deck[Word | Identity]:
        return tr.Deck([*map(Word, WORDS.split()), *KEY])

    def teams(self, state: CodenamesState) -> tuple[tuple[int, int], ...]:
        return SIDES

    def set_up(self, state: CodenamesState) -> CodenamesState:
        words = self.deck().where(lambda card: isinstance(card, Word))
        for grid, cards in (("key", KEY), ("words", words)):
            state = self.shuffle_cards(state, "box", cards)
            for cell in state.words.cells:
                state = self.move_cards(state, 1, "box", (grid, cell))
        return state

    def legal_actions(self, state: CodenamesState) -> list[tr.Action]:
        showing = state.showing()
        if state.turn in CLUE_GIVERS:
            word = tr.AnyText(
                lambda text: " " not in text and text.casefold() not in showing.values(),
                examples=["animal", "kitchen", "water"],
            )
            return [tr.Action("clue", word, tr.Between(1, 9))]
        guesses = [tr.Action("guess", cell) for cell in showing]
        return [*guesses, tr.Action("stop")] if state.guesses else guesses

    @tr.action("clue", label="Give the clue {word}, for {number}")
    def give_clue(self, state: CodenamesState, word: str, number: int) -> CodenamesState:
        """Say one word that is not showing on the table, and how many of your agents it fits."""
        state = state.evolve(clue=word, number=number)
        return state.say("Seat {seat} says: {word}, {n}.", seat=state.turn, word=word, n=number)

    @tr.action("guess")
    def guess(self, state: CodenamesState, cell: tr.Cell) -> CodenamesState:
        """Find out who is behind a word."""
        seat, word, who = state.turn, state.words[cell].top, state.key[cell].top
        state = self.move_cards(state, 1, ("key", cell), ("words", cell))
        state = state.say("Seat {seat} guesses {word}: {who}.", seat=seat, word=word, who=who)
        state = state.evolve(guesses=state.guesses + 1)
        if any(map(state.has_found_all, (RED, BLUE, ASSASSIN))):
            return state.evolve(over=True)
        return state.keep_turn() if who == AGENTS[seat] and state.guesses <= state.number else state

    @tr.action("stop", label="Stop guessing")
    def stop(self, state: CodenamesState) -> CodenamesState:
        """End your side's turn, after at least one guess."""
        return state.say("Seat {seat} stops.", seat=state.turn)

    def explain(self, state: CodenamesState, action: tr.Action) -> tr.Refusal | None:
        if state.turn in CLUE_GIVERS:
            if action.verb == "clue" and 1 <= action.args[1] <= 9:
                return tr.Refusal("bad-clue", "a clue is one word that is not on the table")
        elif action.verb == "guess":
            return tr.Refusal("covered", "{cell} has been guessed", cell=action.args[0])
        elif action.verb == "stop":
            return tr.Refusal("must-guess", "make at least one guess")
        return None

    def end_turn(self, state: CodenamesState, verb: str) -> CodenamesState:
        if verb != "clue":
            state = state.evolve(clue="", number=0, guesses=0)
        return super().end_turn(state, verb)

    def scores(self, state: CodenamesState) -> tuple[int, ...]:
        return tuple(map(state.found, AGENTS))

    def winners(self, state: CodenamesState) -> tuple[int, ...]:
        if state.found(ASSASSIN):
            return tuple(seat for seat in self.seats if AGENTS[seat] != AGENTS[state.turn])
        return tuple(seat for seat in self.seats if state.has_found_all(AGENTS[seat]))

    def paint(self, card: Word | Identity) -> tr.Styled:
        return tr.Styled(f"[{card}]", card.colour if isinstance(card, Identity) else "bold")


@tr.hookimpl
def tabletop_games() -> list[type[Codenames]]:
    """Offer the game."""
    return [Codenames]
