import json

import pytest

from tabletop_rules.cli.experiments import split
from tabletop_rules.simulation import sweep
from tests.cli.sitting import tabletop


def test_the_json_is_the_sweep_of_the_python_call():
    run = tabletop(
        "sweep llama --option end_score=5,9 --variant none,party --variant no-drama"
        " --players 2,7 --games 2 --seed 1 --json"
    )
    grid = {"variants": ["no-drama", ["party", "no-drama"]], "options": {"end_score": [5, 9]}}
    result = sweep("llama", ["heuristic", "random"], players=[2, 7], **grid, games=2, seed=1)
    assert json.loads(run.out) == result.to_json()
    assert (len(result.reports), len(result.skipped)) == (4, 4)


def test_it_shows_the_measures_that_are_asked_for():
    out = tabletop("sweep llama --variant none,party+no-drama --show margin --games 3 --seed 1").out
    assert [line.split("  ")[0] for line in out.splitlines()[3:6]] == [
        *("Set-up", "no variant", "party + no-drama")
    ]
    assert ("winning margin" in out, "game length" in out) == (True, False)


def test_a_comma_inside_a_value_does_not_split_it():
    assert split('1, [2,{"a":3,"b":4}],"x,\\"]"', "") == ["1", '[2,{"a":3,"b":4}]', '"x,\\"]"']


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "name what to vary"),
        ("--players two", "--players needs numbers"),
        ("--option end_score=1,,2", "values between the commas"),
        ("--option end_scor=1,2", "did you mean 'end_score'"),
        ("--players 2 --show lenght", "did you mean 'length'"),
    ],
)
def test_bad_arguments_are_one_clear_line(arguments, message):
    run = tabletop(f"sweep llama {arguments}")
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert message in run.err
