"""Two adjustments to autodoc."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.ext.napoleon import Config
from sphinx.ext.napoleon.docstring import GoogleDocstring

from tabletop_rules.rules.class_bodies import marked
from tabletop_rules.rules.decorators import Rule, RuleRef


def _attribute(owner: type, name: str, *default: Any) -> Any:
    """Show a rule as the method that it is."""
    value = getattr(owner, name, *default)
    return marked(owner, Rule)[name]._function if isinstance(value, RuleRef) else value


def _read_sections(app: Sphinx, what: str, name: str, *others: Any) -> None:
    """As Napoleon does, which would take the start of an attribute's sentence for its type."""
    lines = others[-1]
    if what in ("function", "method", "class"):
        lines[:] = GoogleDocstring(lines, Config(), what=what, name=name).lines()


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_autodoc_attrgetter(type, _attribute)
    app.connect("autodoc-process-docstring", _read_sections)
    return {"parallel_read_safe": True}
