import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import compare, simulate
from tests.simulation.toys import grab, high, low

pytest.importorskip("matplotlib")


def texts(axes):
    return [text.get_text().strip() for text in axes.texts]


def test_the_bars_are_the_win_rates():
    report = simulate(grab(3, faces=3), [high, low, low], games=30, seed=1)
    by_bot, by_seat, _ = report.plot().axes
    for axes, standings in ((by_bot, report.bots), (by_seat, report.seats)):
        assert [bar.get_width() for bar in axes.patches] == [each.win_rate for each in standings]
        assert [tick.get_text() for tick in axes.get_yticklabels()] == [s.name for s in standings]


def test_each_difference_is_drawn_with_its_interval_and_its_verdict():
    comparison = compare(grab(), grab(head_start=2), [high, low], games=40)
    length, _, _, edge, *_ = comparison.plot().axes
    assert "+0.0: within noise" in texts(length)
    assert "-50.0%: beyond noise" in texts(edge)
    assert tuple(edge.lines[1].get_xdata()) == comparison.edge.interval


def test_a_single_game_with_an_awkward_name_can_be_saved(tmp_path):
    bot = tr.Bot(r"$\frac$", low)
    compare(grab(1), grab(1, laps=2), [bot], games=1).plot(tmp_path / "plot.svg")
    assert "<svg" in (tmp_path / "plot.svg").read_text()


@pytest.mark.parametrize(
    ("name", "message"), [("plot", "end its name with"), ("no/plot.png", "no such folder")]
)
def test_a_file_that_cannot_be_written_is_refused(tmp_path, name, message):
    with pytest.raises(tr.SetupError, match=message):
        simulate(grab(), [high, low], games=2).plot(tmp_path / name)
