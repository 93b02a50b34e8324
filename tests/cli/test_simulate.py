import csv
import json
import re
import sys

import pytest

import tabletop_rules as tr
from tabletop_rules.cli import experiments
from tabletop_rules.cli.row_file import row_file
from tabletop_rules.simulation import replay, reproduce, simulate
from tabletop_rules.simulation.experiments import Experiment
from tests.cli import sitting
from tests.cli.sitting import tabletop

folder, strangers = sitting.folder, sitting.strangers
pytestmark = pytest.mark.usefixtures("folder")


def rows_in(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_the_json_is_the_report_of_the_python_call():
    run = tabletop(
        "simulate llama --seats random,heuristic,ismcts:2 --variant party --option end_score=5"
        " --games 6 --seed 4 --jobs 2 --move-limit 40 --json"
    )
    game = tr.load("llama", players=3, variants=["party"], options={"end_score": 5})
    bots = ["random", "heuristic", "ismcts:2"]
    assert (run.status, run.err) == (0, "")
    assert json.loads(run.out) == simulate(game, bots, games=6, seed=4, move_limit=40).to_json()
    assert [bot["name"] for bot in json.loads(run.out)["bots"]] == bots


def test_the_table_has_a_row_for_each_bot_and_each_seat():
    out = tabletop("simulate llama --games 8 --seed 1").out
    assert out.startswith("llama, 4 seats: 8 games, seed 1\n")
    rows = re.findall(r"^(\w+(?: \d)?) +[\d.]+% +[\d.]+% to [\d.]+% ", out, re.MULTILINE)
    assert rows == ["heuristic", *["random"] * 3, "seat 0", "seat 1", "seat 2", "seat 3"]


def test_the_defaults_are_those_of_the_python_call():
    usual = Experiment([])
    assert (usual.games, usual.runs) == (experiments.GAMES, experiments.RUNS)
    assert usual.move_limit == experiments.MOVE_LIMIT


def test_the_findings_come_first_and_the_counts_on_request():
    command = "simulate llama --seats heuristic,random --games 20 --seed 1"
    out = tabletop(command).out
    assert out.splitlines()[2].startswith("heuristic won most: ")
    assert "1 of the 2 bots moves at random, so this describes partly random play." in out
    assert ("draw moves" in out, "drew events" in out, "--details" in out) == (False, False, True)
    out = tabletop(f"{command} --details").out
    assert ("draw moves" in out, "drew events" in out, "--details" in out) == (True, True, False)


@pytest.mark.usefixtures("strangers")
def test_a_game_with_no_heuristic_and_no_end_is_played_at_random_up_to_the_limit():
    data = json.loads(tabletop("simulate awkward --games 2 --move-limit 9 --json").out)
    assert [bot["name"] for bot in data["bots"]] == ["random"]
    assert data["unfinished"] == 2


@pytest.mark.usefixtures("strangers")
def test_a_faulty_bot_is_named_and_its_game_is_saved(folder):
    run = tabletop("simulate llama --seats heuristic,crash --seed 1")
    (saved,) = folder.glob("fault-*.json")
    assert (run.status, run.out) == (1, "")
    assert "the bot 'crash' in seat 1 raised ZeroDivisionError" in run.err
    assert f"tabletop replay {saved.name}" in run.err
    with pytest.raises(ZeroDivisionError):
        reproduce(tr.Match.load(saved), "crash")


@pytest.mark.usefixtures("strangers")
def test_a_record_that_cannot_be_saved_is_printed(folder):
    command = "simulate llama --seats heuristic,crash --seed 1"
    tabletop(command)
    (saved,) = folder.glob("fault-*.json")
    match = tr.Match.load(saved)
    saved.unlink()
    saved.mkdir()
    assert tr.Match.loads(tabletop(command).err.partition("here it is:")[2]) == match


def test_a_terminal_gets_a_progress_bar():
    with sitting.terminal("simulate llama --games 20") as terminal:
        terminal.until("20/20")
        terminal.until("By bot")


def test_a_plot_is_saved(folder):
    pytest.importorskip("matplotlib")
    assert tabletop("simulate llama --games 4 --plot wins.png").status == 0
    assert (folder / "wins.png").read_bytes().startswith(b"\x89PNG")


def test_a_plot_without_the_extra_says_what_to_install_before_any_game(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.figure", None)
    run = tabletop("simulate llama --games 4 --plot wins.png")
    assert (run.status, run.out) == (1, "")
    assert 'pip install ".[plot]"' in run.err
    page = simulate(tr.load("llama", players=2), ["random"] * 2, games=1)._repr_html_()
    assert ("<table>" in page, "<img" in page) == (True, False)


def test_the_csv_has_the_rows_and_each_gives_its_match(folder):
    assert tabletop("simulate llama --seats random,heuristic --games 5 --seed 1 --csv a.csv").out
    game = tr.load("llama", players=2)
    rows = simulate(game, ["random", "heuristic"], games=5, seed=1, rows=True).rows
    read = rows_in(folder / "a.csv")
    assert read == [{k: "" if v is None else str(v) for k, v in row.items()} for row in rows]
    assert [replay(game, row) for row in read] == [replay(game, row) for row in rows]


@pytest.mark.parametrize("name", ["=1+1", "+x", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "\uff1d1"])
def test_text_that_a_spreadsheet_would_run_stays_text(name, folder):
    with row_file(folder / "a.csv") as write:
        write({name: -1, "bot": name, "other": 'a,"b"\n=c', "digits": "007"})
    assert rows_in(folder / "a.csv") == [
        {f"'{name}": "-1", "bot": f"'{name}", "other": 'a,"b"\n=c', "digits": "007"}
    ]
    assert (folder / "a.csv").read_text(encoding="utf-8").endswith(',"007"\n')


def test_an_old_csv_outlives_a_command_that_is_refused(folder):
    (folder / "a.csv").write_text("old")
    assert tabletop("simulate llama --games 0 --csv a.csv").status == 1
    assert (folder / "a.csv").read_text() == "old"


def test_events_can_be_left_out():
    assert "drew events" in tabletop("simulate llama --games 4 --seed 1 --details").out
    assert "events" not in tabletop("simulate llama --games 4 --seed 1 --details --no-events").out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--seats random", "for 2 to 6 players, not 1"),
        ("--seats random,,random", "a bot for each seat"),
        ("--seats random,heurstic", "did you mean 'heuristic'"),
        ("--seats random,ismcts:lots", "as in ismcts:500"),
        ("--games 0", "games is a whole number from 1"),
        ("--csv no/a.csv", "there is no such folder"),
        ("--csv .", "it is a folder"),
        ("--jobs -1", "jobs is a whole number from 1"),
    ],
)
def test_bad_arguments_are_one_clear_line(arguments, message):
    run = tabletop(f"simulate llama {arguments}")
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert message in run.err
