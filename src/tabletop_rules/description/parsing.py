"""From a move's text to its action, and the complaint about text that names none."""

import re
from collections.abc import Sequence

from tabletop_rules.description.forms import Form
from tabletop_rules.errors import (
    MOST_LISTED,
    NotationError,
    PluginError,
    nearest_name,
    quote,
    some_of,
)
from tabletop_rules.rules.actions import Action
from tabletop_rules.text import Text, Verbatim, folded


class Parser:
    """The notation of a game. Each text has one owner, and a listed action comes before a form."""

    def __init__(self) -> None:
        self.claims: dict[str, tuple[Action, str]] = {}
        """Each listed action and its owner, by its text in lower case."""
        self.forms: dict[str, list[Form]] = {}
        """The forms, by their verb in lower case."""
        self.texts: dict[str, list[str]] = {}
        """The texts of the listed actions, by their first word."""
        self._unordered: dict[tuple[str, ...], Action] = {}

    def claim(self, owner: str, action: Action, any_order: bool) -> None:
        """Add a listed action."""
        words = folded(str(action)).split()
        if not words:
            raise PluginError(f"{owner} has an action with no notation: give it a verb")
        if (text := " ".join(words)) not in self.claims:
            self.texts.setdefault(words[0], []).append(text)
        claimed, rival = self.claims.setdefault(text, (action, owner))
        if claimed is not action or rival != owner:
            raise _clash(rival, owner, action)
        if any_order:
            self._unordered.setdefault((words[0], *sorted(words[1:])), action)

    def claim_form(self, form: Form) -> None:
        """Add a form."""
        if form.verb.split() != [form.verb]:
            raise PluginError(f"{form.owner}: a verb with Unlisted is one word, not {form.verb!r}")
        self.texts.setdefault(folded(form.verb), [])
        rivals = self.forms.setdefault(folded(form.verb), [])
        for rival in rivals:
            length = max(len(form.kinds), len(rival.kinds))
            if rival.owner != form.owner and rival.kinds_of(length) and form.kinds_of(length):
                raise _clash(rival.owner, form.owner, form)
        rivals.append(form)

    def parse(self, text: object) -> Action:
        """The action that this text names, whatever its letter case, spacing and Unicode form."""
        if not isinstance(text, str):
            raise NotationError(f"an action is an Action or its text, not {quote(text)}")
        if text in self.claims:
            return self.claims[text][0]
        verb, *words = folded(text).split() or [""]
        if claim := self.claims.get(" ".join([verb, *words])):
            return claim[0]
        if action := self._unordered.get((verb, *sorted(words))):
            return action
        for form in self.forms.get(verb, ()):
            if action := form.read(words):
                return action
        raise NotationError(self._complaint(text.strip(), verb, words))

    def _complaint(self, text: str, verb: str, words: list[str]) -> str:
        """It takes no longer, and is no longer, in a game with a million actions."""
        listed = self.texts.get(verb)
        if listed is None:
            if len(self.claims) > MOST_LISTED or self.forms:
                return unknown_action(verb, list(self.texts))
            return unknown_action(text, list(self.claims))
        if forms := self.forms.get(verb):
            fitting = [form for form in forms if form.kinds_of(len(words))] or forms
            advice = fitting[0].misfit(words)
            return Text("unknown action {typed}: {advice}", typed=quote(text), advice=advice)
        return unknown_action(text, listed)


def unknown_action(text: str, valid: Sequence[object]) -> str:
    """The complaint about a move's text. Only among a few is the nearest a fair guess."""
    facts = {"typed": quote(text), "valid": some_of(valid)}
    near = nearest_name(text, list(map(str, valid))) if len(valid) <= MOST_LISTED else None
    # Another number is another move, however alike the two look.
    if near and re.findall(r"\d+", text) in ([], re.findall(r"\d+", near)):
        return Text(
            "unknown action {typed} (did you mean '{nearest}'?): choose from {valid}",
            nearest=Verbatim(near),
            **facts,
        )
    return Text("unknown action {typed}: choose from {valid}", **facts)


def _clash(one: str, other: str, notation: object) -> PluginError:
    return PluginError(
        f"{one} and {other} both claim the notation '{notation}': one must use another "
        "verb. To change a game's action, override or refine it, with no @action"
    )
