import itertools
import re

import attrs
import pytest

import tabletop_rules as tr
from tests.cli.sitting import tabletop, terminal, uncoloured
from tests.registry.installing import Site

QUICK = "--effort 0.001"
RACE = """
    import attrs

    @attrs.frozen
    class Track(tr.State):
        steps: int = tr.public(0)

    class Race(tr.Rules[Track]):
        name = "race"
        player_counts = (2,)
        length = tr.setting(3, "Steps to the end.")

        def empty_table(self):
            return Track()

        def legal_actions(self, state):
            return [tr.Action("run")]

        @tr.action("run")
        def run(self, state):
            return state.evolve(steps=state.steps + 1, over=state.steps >= self.length)

        def scores(self, state):
            return (state.steps, 0)

    def variant(name, *changes, **parts):
        return tr.Variant(name, game="race", changes=changes, **parts)

    @tr.refine(Race.run)
    def trip(rules, previous, state):
        return previous(state) if state.steps < 9 else 1 / 0

    LONG, SHORT = [variant(n, tr.replace(Race.length, s)) for n, s in (("long", 9), ("short", 1))]

    @tr.hookimpl
    def tabletop_games():
        return [Race]
"""


@pytest.fixture
def site(tmp_path, monkeypatch):
    def only_strangers(plugins):
        found = tr.catalog(plugins=plugins)
        offers = tuple(offer for offer in found.offers if offer.distribution in ("acme", "zenith"))
        return attrs.evolve(found, offers=offers)

    monkeypatch.setattr("tabletop_rules.cli.commands.check.catalog", only_strangers)
    monkeypatch.setattr("tabletop_rules.testing.conformance.search.first_different", lambda _: None)
    return Site(tmp_path, monkeypatch)


def offering(variants):
    return f"@tr.hookimpl\ndef tabletop_variants():\n    return [{variants}]"


def verdicts(run):
    lines = [line for line in run.out.splitlines() if line.startswith(("pass", "FAIL", "skip"))]
    return [" ".join(line.split(": ")[0].split()) for line in lines]


def test_a_sound_game_passes(site):
    site.install("acme", RACE, offering("LONG"))
    run = tabletop(f"check race --variant long --players 2 --option length=7 {QUICK}")
    assert run == (0, "passed  race + long: 1 game, 8 moves, every check on 3 of them\n", "")


def test_a_pipe_gets_lines_of_progress_and_hears_that_the_time_ran_out(site, monkeypatch):
    site.install("acme", RACE)
    seconds = itertools.count()  # each look at the clock takes one
    monkeypatch.setattr("tabletop_rules.testing.conformance.clock.monotonic", seconds.__next__)
    monkeypatch.setattr("tabletop_rules.cli.commands.check.monotonic", seconds.__next__)
    run = tabletop("check race --seconds 500")
    assert "cut short while playing games" in run.out
    assert run.out.splitlines()[1].endswith(": give it more --seconds")
    lines = run.err.splitlines()
    assert len(lines) > 10
    assert all(re.fullmatch(r"race: \d+% after \d+ s", line) for line in lines)


def test_a_failure_shows_its_traceback_its_check_and_a_test(site):
    site.install("acme", RACE, offering("variant('trip', trip)"))
    run = tabletop(f"check race --variant trip --option length=9 {QUICK}")
    assert run.status == 1
    assert "in trip\n" in run.out
    assert "race + trip fails the check 'actions'" in run.out
    assert """tr.load("race", players=2, variants=["trip"], options={'length': 9})""" in run.out


def test_all_covers_each_variant_and_each_pair_that_stacks(site):
    site.install("acme", RACE, offering("LONG, SHORT, variant('trip', trip)"))
    run = tabletop(f"check --all {QUICK}")
    assert verdicts(run) == [
        "passed race",
        "passed race + long",
        "passed race + short",
        "passed race + trip",
        "skipped race + long + short",
        "FAILED race + long + trip",
        "passed race + short + trip",
    ]
    assert "both replace the setting length" in run.out
    assert (run.status, run.out.splitlines()[-1]) == (1, "5 passed, 1 skipped, 1 failed")


def test_all_loads_what_a_variant_requires_and_tells_namesakes_apart(site):
    site.install("acme", RACE, offering("LONG, variant('marathon', requires=['long'])"))
    site.install("zenith", offering("tr.Variant('marathon', game='race')"))
    run = tabletop(f"check race --all {QUICK}")
    assert run.status == 0
    assert {"passed race + acme:marathon + long", "passed race + zenith:marathon"} <= {
        *verdicts(run)
    }


def test_all_fails_a_variant_that_cannot_load_and_skips_its_pairs(site):
    site.install("acme", RACE, offering("LONG, variant('odd', tr.refine(Race.run)(lambda: 0))"))
    run = tabletop(f"check --all {QUICK}")
    assert verdicts(run)[-2:] == ["FAILED race + odd", "skipped race + long + odd"]
    assert "must be a function of (rules, previous, state)" in run.out
    assert run.status == 1


def test_all_reports_a_broken_plugin_and_checks_the_others(site):
    site.install("acme", RACE, offering("tr.Variant('lost', game='chess')"))
    site.install("zenith", "raise RuntimeError('no database')")
    run = tabletop(f"check --all {QUICK}")
    assert verdicts(run) == ["passed race", "FAILED plugin extra", "skipped lost"]
    assert "plugin 'extra' of zenith is broken: it raised RuntimeError: no database" in run.out
    assert 'fake_zenith.py", line' in run.out
    assert run.status == 1


def test_a_broken_plugin_that_is_asked_for_shows_where_it_raised(site):
    site.install("zenith", "raise RuntimeError('no database')", entry_points="wild = {module}")
    run = tabletop("check llama --variant wild")
    assert (run.status, verdicts(run)) == (1, ["FAILED llama + wild"])
    assert 'fake_zenith.py", line' in run.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("", "name a game to check, or pass --all"),
        ("--all --variant party", "leave those out"),
        ("lama", "did you mean 'llama'"),
        ("lama --all", "did you mean 'llama'"),
        ("llama --effort 0", "a number above 0"),
        ("--all --seconds 0", "--seconds is a number above 0"),
        ("--all --effort -1", "a number above 0"),
    ],
)
def test_bad_arguments_get_one_line(arguments, words):
    run = tabletop(f"check {arguments}")
    assert (run.status, run.out, run.err.count("\n")) == (1, "", 1)
    assert words in run.err


@pytest.mark.slow
def test_a_terminal_gets_a_progress_bar():
    with terminal("check llama --players 2 --effort 0.01") as screen:
        assert "100%" in uncoloured(screen.until("of them"))


@pytest.mark.slow
def test_a_note_is_printed_and_fails_only_a_strict_check():
    command = "check llama --players 2 --effort 0.01 --variant total --plugin tests.testing.noted"
    plain, strict = tabletop(command), tabletop(f"{command} --strict")
    assert (plain.status, strict.status) == (0, 1)
    assert "note hidden-fact:total: after 'draw'" in plain.out
    assert "fails the strict check 'hidden-fact:total'" in strict.out
