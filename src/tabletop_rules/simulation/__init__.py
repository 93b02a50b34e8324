"""Many games between bots: who wins, and what a change to the rules does."""

from tabletop_rules.simulation.comparison import Comparison
from tabletop_rules.simulation.experiments import compare, simulate
from tabletop_rules.simulation.faults import BotError, SimulationError
from tabletop_rules.simulation.measures import Difference, Length, Standing
from tabletop_rules.simulation.playing import reproduce
from tabletop_rules.simulation.report import Report

__all__ = [
    "BotError",
    "Comparison",
    "Difference",
    "Length",
    "Report",
    "SimulationError",
    "Standing",
    "compare",
    "reproduce",
    "simulate",
]
