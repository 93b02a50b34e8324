"""Many games between bots: who wins, and what a change to the rules does."""

from tabletop_rules.simulation.experiments import compare, simulate, sweep, tournament
from tabletop_rules.simulation.faults import BotError, SimulationError
from tabletop_rules.simulation.playing import reproduce
from tabletop_rules.simulation.results.comparison import Comparison
from tabletop_rules.simulation.results.estimates import Difference, Estimate, Length, Standing
from tabletop_rules.simulation.results.report import Report
from tabletop_rules.simulation.results.sweep import Sweep
from tabletop_rules.simulation.results.tournament import Tournament
from tabletop_rules.simulation.rows import replay

__all__ = [
    "BotError",
    "Comparison",
    "Difference",
    "Estimate",
    "Length",
    "Report",
    "SimulationError",
    "Standing",
    "Sweep",
    "Tournament",
    "compare",
    "replay",
    "reproduce",
    "simulate",
    "sweep",
    "tournament",
]
