"""Every action that a loaded game can offer: its id, its text, and the code that performs it."""

from collections.abc import Callable, Sequence
from typing import Any

from tabletop_rules._speed.memo import Memo
from tabletop_rules.assembly.composition import TurnMove
from tabletop_rules.assembly.stacking import Stack, check_parameters
from tabletop_rules.errors import NotationError, PluginError, quote, unknown
from tabletop_rules.rules.actions import Action
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.groups import GROUPS, PASS, Window

Performer = tuple[Callable[..., Any], tuple[Any, ...], str | None]
"""A turn action's function, its arguments, and the verb that it counts as if the turn then ends."""


class ActionTable:
    """The actions of a game and its variants, gathered and checked once, at load."""

    def __init__(self, stack: Stack, rules: Rules[Any], moves: Sequence[TurnMove]) -> None:
        self.name = " + ".join([stack.base.name, *[variant.name for variant in stack.variants]])
        self.performers: dict[Action, Performer] = {}
        self.out_of_turn: dict[Action, Performer] = {}
        self.decisions: set[type] = set()
        self._claims: dict[str, tuple[Action, str]] = {}
        self._unordered: dict[tuple[str, ...], Action] = {}
        for move in moves:
            self._add_verb(move, _counted_verb(move, moves))
        for owner, part in stack.owners():
            for decision in part.decisions:
                self._add_decision(owner, decision, rules)
        if PASS in self.out_of_turn:
            raise PluginError(f"{self.name} has 'pass' out of turn, where it declines: rename it")
        self.groups = self.decisions.intersection(GROUPS)
        self.verbs = tuple(dict.fromkeys([action.verb for action, _ in self._claims.values()]))
        """The verbs that the plugins have declared, which the shared ``pass`` is not."""
        if (Window in self.groups or self.out_of_turn) and "pass" not in self._claims:
            self._claim("the core", PASS, any_order=False)
        self.actions = tuple([action for action, _ in self._claims.values()])
        self.ids = {action: index for index, action in enumerate(self.actions)}
        # Each different offer is checked and sorted once, and all its states share one tuple.
        self.turn_offers = Memo(self._turn_offer)
        self.offers = Memo(self._offer)
        self.out_of_turn_offers = Memo(self._out_of_turn_offer)

    def parse(self, text: object) -> Action:
        """The action that this text names, whatever its letter case and spacing."""
        if not isinstance(text, str):
            raise NotationError(f"an action is an Action or its text, not {quote(text)}")
        if text in self._claims:
            return self._claims[text][0]
        words = text.casefold().split()
        if " ".join(words) in self._claims:
            return self._claims[" ".join(words)][0]
        if action := self._unordered.get((*words[:1], *sorted(words[1:]))):
            return action
        alike = [key for key in self._claims if key.split()[:1] == words[:1]]
        raise NotationError(unknown("action", text.strip(), alike or self._claims))

    def _add_verb(self, move: TurnMove, counted: str) -> None:
        owner, verb, function, rules = move
        choices = verb.choices(rules) if verb.choices else [()]
        for number, choice in enumerate(choices):
            args = choice if isinstance(choice, tuple) else (choice,)
            if number == 0:
                wanted = ["state", *["seat"] * verb.out_of_turn, *["choice"] * len(args)]
                given = f"choices= gives {quote(choice)}" if verb.choices else "it has no choices="
                check_parameters(function, wanted, f"{owner} performs {verb.word!r} ({given})")
            action = Action(verb.word, *args)
            self._claim(owner, action, verb.any_order)
            performer = (function, args, counted if verb.ends_turn else None)
            performers = self.out_of_turn if verb.out_of_turn else self.performers
            if performers.setdefault(action, performer) != performer:
                raise PluginError(f"{owner} has two functions for the action '{action}': keep one")

    def _add_decision(self, owner: str, decision: Any, rules: Any) -> None:
        if decision in self.decisions:
            return
        self.decisions.add(decision)
        for action in decision.actions(rules):
            if not isinstance(action, Action):
                raise PluginError(f"{owner} offers {quote(action)}: write Action(verb, *args)")
            self._claim(owner, action, decision.any_order)

    def _claim(self, owner: str, action: Action, any_order: bool) -> None:
        words = str(action).casefold().split()
        if not words:
            raise PluginError(f"{owner} has an action with no notation: give it a verb")
        claimed, rival = self._claims.setdefault(" ".join(words), (action, owner))
        if claimed is not action or rival != owner:
            raise PluginError(
                f"{rival} and {owner} both claim the notation '{action}': one must use another "
                "verb. To change a game's action, override or refine it, with no @action"
            )
        if any_order:
            self._unordered.setdefault((words[0], *sorted(words[1:])), action)

    def _offer(self, offered: tuple[Action, ...]) -> tuple[Action, ...]:
        for action in offered:
            if action not in self.ids:
                raise PluginError(
                    f"{self.name} offers {quote(action)}, which it never declared: it must equal "
                    "an Action from the choices of an @action, or from a decision's actions"
                )
        return tuple(sorted(set(offered), key=self.ids.__getitem__))

    def _turn_offer(self, offered: tuple[Action, ...]) -> tuple[Action, ...]:
        if not offered:
            raise PluginError(
                f"{self.name} offers no action, yet the game is not over: "
                "always offer one, pass the turn on, or set over=True"
            )
        actions = self._offer(offered)
        for action in actions:
            if action not in self.performers:
                raise PluginError(
                    f"{self.name} offers '{action}' on a turn: mark an @action for it"
                    + ", without out_of_turn=True" * (action in self.out_of_turn)
                )
        return actions

    def _out_of_turn_offer(self, offered: tuple[Action, ...]) -> tuple[Action, ...]:
        for action in offered:
            if action not in self.out_of_turn:
                raise PluginError(
                    f"{self.name} offers {quote(action)} out of turn: mark a function (rules, "
                    "state, seat, *args) for it with @action(verb, out_of_turn=True)"
                )
        return self._offer(offered)


def _counted_verb(move: TurnMove, moves: Sequence[TurnMove]) -> str:
    """The verb that ``end_turn`` is given after this move."""
    verbs = {each.verb.word: each.verb for each in reversed(moves)}
    verb = move.verb
    for _ in moves:
        if verb.counts_as in (None, verb.word):
            return verb.word
        if verb.counts_as not in verbs:
            problem = unknown("verb", verb.counts_as, sorted(verbs))
            raise PluginError(f"{move.owner}: {move.verb.word!r} counts as an {problem}")
        verb = verbs[verb.counts_as]
    raise PluginError(f"{move.owner}: the counts_as of {move.verb.word!r} leads round in a circle")
