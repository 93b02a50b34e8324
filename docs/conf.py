"""Sphinx settings. Build with `sphinx-build -W docs build/manual`."""

import sys
from pathlib import Path

import tabletop_rules

sys.path.insert(0, str(Path(__file__).with_name("_ext")))

project = "tabletop_rules"
release = tabletop_rules.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "generated_reference"]
myst_heading_anchors = 3
autodoc_member_order = "bysource"
html_theme = "furo"
html_title = "tabletop_rules"
html_show_copyright = False
