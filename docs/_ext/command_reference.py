"""The directive ``{tabletop-commands}``: each sub-command with its arguments, from the code."""

from collections.abc import Iterator
from typing import Any

import typer.main
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from tabletop_rules.cli import application


def _rows(command: Any) -> Iterator[str]:
    for parameter in command.params:
        value = parameter.metavar or parameter.name.upper()
        if parameter.param_type_name == "option":
            value = parameter.opts[0] + ("" if parameter.is_flag else f" {value}")
        default = parameter.default
        shown = "" if default is None or default is False else f" Default: `{default}`."
        yield f"| `{value}` | {parameter.help}{' Required.' * parameter.required}{shown} |"


class Commands(SphinxDirective):
    def run(self) -> list[nodes.Node]:
        group: Any = typer.main.get_command(application())
        lines = []
        for name, command in group.commands.items():
            lines += [f"\n## `tabletop {name}`\n", command.help, ""]
            if command.params:
                lines += ["| argument | meaning |", "| --- | --- |", *_rows(command)]
        return self.parse_text_to_nodes("\n".join(lines), allow_section_headings=True)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("tabletop-commands", Commands)
    return {"parallel_read_safe": True}
