"""Many games between bots: who wins, and what a change to the rules does."""

from tabletop_rules.simulation.experiments import Arguments, compare, simulate, sweep, tournament
from tabletop_rules.simulation.playing import BotError, SimulationError, reproduce
from tabletop_rules.simulation.results.comparison import Comparison, Difference
from tabletop_rules.simulation.results.report import Estimate, Length, Report, Standing
from tabletop_rules.simulation.results.sweep import Sweep
from tabletop_rules.simulation.results.tournament import Tournament
from tabletop_rules.simulation.rows import replay

__all__ = [
    "Arguments",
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
