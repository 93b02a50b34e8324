"""The tests in Chromium need the extra `dev`."""

from importlib.util import find_spec

IN_CHROMIUM = [
    "chromium.py",
    "test_browser.py",
    "test_lobby_page.py",
    "test_picking.py",
    "test_table.py",
]
collect_ignore = [] if find_spec("playwright") else IN_CHROMIUM
