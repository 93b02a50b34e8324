"""The figures of the results. Importing this needs matplotlib."""

from tabletop_rules.extras import needs_extra

with needs_extra("plot"):
    from tabletop_rules.simulation.results.plots.canvas import check_path, saved
    from tabletop_rules.simulation.results.plots.overview import comparison_figure, report_figure
    from tabletop_rules.simulation.results.plots.ranking import tournament_figure
    from tabletop_rules.simulation.results.plots.trends import sweep_figure

__all__ = [
    "check_path",
    "comparison_figure",
    "report_figure",
    "saved",
    "sweep_figure",
    "tournament_figure",
]
