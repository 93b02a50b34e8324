"""Signatures in the names that users write.

autodoc expands type aliases, and so would show the private classes behind them.
"""

import re
from typing import Any

from sphinx.application import Sphinx
from sphinx.domains.python import PythonDomain

_TYPE = r"~?(?:\w+\.)*"
_PUBLIC_SPELLINGS = {
    r"Refinement \| .*?Rule\[\.\.\., ~?(?:\w+\.)*Any\]": "~tabletop_rules.Change",
    r"Annotated\[\S*SeatNumber, 'seat'\]": "~tabletop_rules.Seat",
    r"Annotated\[tuple\[(\S+), \.\.\.\], 'per seat'\]": r"~tabletop_rules.PerSeat[\1]",
    rf"str \| {_TYPE}Sequence\[str \| {_TYPE}Styled \| {_TYPE}Card\]": "~tabletop_rules.Line",
    rf"Mapping\[str, {_TYPE}Deck\[.*?Die\] \| None\]": "~tabletop_rules.Streams",
    r"Mover \| ": "",
    r"Setting\[([^\]]*)\]": r"\1",
    r"(?:RuleRef|Rule)\[[^\]]*\]|_(?:Decision)?Marker": "~collections.abc.Callable",
    r"Open\b": "~tabletop_rules.Between | ~tabletop_rules.SomeOf | ~tabletop_rules.AnyText",
    r"(?:Observer|_Run)\b": "~typing.Any",
    r"Executor\b": "~concurrent.futures.Executor",
    r"Random\b": "~random.Random",
    r"Fraction\b": "~fractions.Fraction",
    r"EllipsisType\b": "...",
    r"Figure\b": "~matplotlib.figure.Figure",
    r"NOTHING\b": "...",
    r"~P\b": "P",
}


def _public(text: str) -> str:
    for private, public in _PUBLIC_SPELLINGS.items():
        text = re.sub(rf"(?<![\w.~]){_TYPE}(?:{private})", public, text)
    return text


class _InPublicNames:
    arguments: list[str]
    options: dict[str, Any]

    def run(self) -> Any:
        self.arguments = [_public(signature) for signature in self.arguments]
        if "type" in self.options:
            self.options["type"] = _public(self.options["type"])
        return super().run()


def setup(app: Sphinx) -> dict[str, bool]:
    for name in ("function", "class", "exception", "method", "attribute", "property"):
        directive = type(name, (_InPublicNames, PythonDomain.directives[name]), {})
        app.add_directive_to_domain("py", name, directive, override=True)
    return {"parallel_read_safe": True}
