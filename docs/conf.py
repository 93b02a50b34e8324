"""Sphinx settings. Build with `sphinx-build -W docs build/manual`."""

import sys
from pathlib import Path

import tabletop_rules

sys.path.insert(0, str(Path(__file__).with_name("_ext")))

project = "tabletop_rules"
release = tabletop_rules.__version__
extensions = [
    "myst_parser",
    "sphinx.ext.autodoc",
    "api_reference",
    "command_reference",
    "game_reference",
]
myst_heading_anchors = 3
autodoc_default_options = {"members": True, "undoc-members": True, "member-order": "bysource"}
autodoc_typehints_format = "short"
python_use_unqualified_type_names = True
toc_object_entries_show_parents = "hide"
html_theme = "furo"
html_title = "tabletop_rules"
html_show_copyright = False
