import pytest

import tabletop_rules as tr
from tabletop_rules.simulation import compare, simulate, sweep, tournament
from tests.simulation.toys import Grab, grab, high, low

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
    assert texts(length)[1:] == ["+0.00: no verdict", "never varied"]
    assert "-50.0%: beyond noise" in texts(edge)
    assert tuple(edge.lines[1].get_xdata()) == comparison.edge.interval


def test_a_sweep_has_a_line_for_each_other_value_with_its_intervals():
    options = {"faces": [9, 3, 6]}
    result = sweep(Grab, [low], players=[2, 3], options=options, show=["score"], games=9, seed=1)
    (axes,) = result.plot().axes
    assert axes.get_xlabel() == "faces"
    assert [text.get_text() for text in axes.figure.legends[0].texts] == ["2 seats", "3 seats"]
    line, _, (bars,) = axes.containers[1]
    scores = [result.reports[at].measures["score"] for at in (4, 5, 3)]
    assert list(line.get_ydata()) == [each.mean for each in scores]
    assert [tuple(bar[:, 1]) for bar in bars.get_segments()] == [
        pytest.approx(each.interval) for each in scores
    ]


def test_a_tournament_shows_its_ratings_and_who_beat_whom():
    result = tournament(grab(faces=4), [low, high], games=40, seed=1)
    ratings, meetings = result.plot().axes
    assert tuple(ratings.lines[0].get_xdata()) == result.ratings["high"].interval
    assert texts(meetings)[0] == f"{result.head_to_head['high']['low'].mean:.0%}"


def test_a_notebook_gets_the_table_with_its_names_as_text_and_the_picture():
    report = simulate(grab(), [tr.Bot("<b>", high), low], games=2)
    page = report._repr_html_()
    assert '<td style="text-align:left">&lt;b&gt;</td><td>100.0%</td>' in page
    assert '<img src="data:image/png;base64,iVBORw0KGgo' in page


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
