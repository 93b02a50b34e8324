"""Tests for any game or variant: the conformance suite, and scripted examples.

Hypothesis strategies are in :mod:`tabletop_rules.testing.strategies`, which needs the extra
``testing``. What is here needs nothing more.
"""

from tabletop_rules.testing.errors import ConformanceError
from tabletop_rules.testing.scripting import scripted
from tabletop_rules.testing.suite import Report, check, check_moves

__all__ = ["ConformanceError", "Report", "check", "check_moves", "scripted"]
