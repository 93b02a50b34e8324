"""Which of the parts that a game declares have come up in play."""

from collections.abc import Sequence

from tabletop_rules.engine.game import Game, description_of
from tabletop_rules.rules.groups import members
from tabletop_rules.testing.play.moves import Move


class Coverage:
    """Ticks off verbs, decisions and events. One that never comes is often not wired in."""

    def __init__(self, setups: Sequence[Game]) -> None:
        parts = [part for _, part in description_of(setups[0]).stack.owners()]
        self._waiting: dict[object, str] = {
            **{
                verb: f"the move {verb}"
                for game in setups
                for verb in description_of(game).moves.verbs
            },
            **{cls: f"the decision {cls.kind}" for part in parts for cls in part.decisions},
            **{cls: f"the event {cls.kind}" for part in parts for cls in part.events},
        }

    def note(self, move: Move) -> None:
        """Tick off what this move was, emitted and led to."""
        verbs = [play.action.verb for play in move.plays[-1:]]
        asked = [each for head in move.state.agenda[:1] for each in (head, *members(head))]
        for seen in (*verbs, *map(type, (*move.step.all_events, *asked))):
            self._waiting.pop(seen, None)

    def missing(self) -> tuple[str, ...]:
        """What has not come up, in words."""
        return tuple(self._waiting.values())
