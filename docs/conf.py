"""Sphinx settings. Build with `sphinx-build -n -W docs build/manual`."""

import sys
from pathlib import Path

import tabletop_rules

sys.path.insert(0, str(Path(__file__).with_name("_ext")))

project = "tabletop_rules"
release = tabletop_rules.__version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "sphinx.ext.intersphinx",
    "api_reference",
    "signatures",
    "command_reference",
    "game_reference",
]
# With Debian's python3-doc installed, the build needs no network.
_python_inventory = Path("/usr/share/doc/python3/html/objects.inv")
intersphinx_mapping = {
    "python": (
        "https://docs.python.org/3",
        str(_python_inventory) if _python_inventory.exists() else None,
    )
}
nitpick_ignore_regex = [
    ("py:class", r"(.*\.)?([A-Z]|\w+[a-z]T)"),  # type variables
    ("py:class", r"(numpy|gymnasium|pettingzoo|hypothesis|matplotlib)\..*"),  # the extras' types
]
python_maximum_signature_line_length = 100
myst_heading_anchors = 3
autodoc_default_options = {"members": True, "undoc-members": True, "member-order": "bysource"}
autodoc_typehints_format = "short"
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"
html_theme = "furo"
html_title = "tabletop_rules"
html_show_copyright = False
