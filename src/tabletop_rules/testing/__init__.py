"""Tests for any game or variant: the conformance suite, and scripted examples.

Hypothesis strategies are in :mod:`tabletop_rules.testing.strategies`, which needs the extra
``testing``. What is here needs nothing more.
"""

from tabletop_rules.testing.conformance.failures import ConformanceError
from tabletop_rules.testing.conformance.search import Report
from tabletop_rules.testing.conformance.suite import check, check_moves
from tabletop_rules.testing.scripting import scripted

__all__ = ["ConformanceError", "Report", "check", "check_moves", "scripted"]
