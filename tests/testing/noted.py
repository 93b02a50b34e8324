"""A plugin that gets a note, for the command line."""

import tabletop_rules as tr
from tests.testing import subtle


@tr.hookimpl
def tabletop_variants():
    return [subtle.TOTAL]
