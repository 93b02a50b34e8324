import importlib
import pickle
import shutil
import sys

import pytest

import tabletop_rules as tr
from tabletop_llama import LLAMA
from tests.registry.installing import offering


def llama(*variants):
    return tr.load("llama", players=2, variants=variants)


def penalty(*variants):
    return llama(*variants).rules.card_penalty(LLAMA)


def failures(distribution):
    return [each.message for each in tr.catalog().failures if each.distribution == distribution]


def test_every_shipped_plugin_loads():
    assert failures("tabletop-rules") == []


def test_an_installed_plugin_is_found_by_its_entry_point(site):
    site.install("Acme_Rules", offering("flat"))
    assert penalty("flat") == penalty("acme-rules:flat") == penalty("Acme_Rules:flat") == 5
    assert [o.distribution for o in tr.catalog().variants if o.name == "flat"] == ["acme-rules"]


def test_an_entry_point_may_name_a_variant_itself(site):
    site.install("acme", "IT = tr.Variant('flat', game='llama')", entry_points="x = {module}:IT")
    assert llama("flat").variants == ("flat",)


def test_two_entry_points_for_one_module_count_once(site):
    site.install("acme", offering("flat"), entry_points="x = {module}\ny = {module}")
    assert penalty("flat") == 5


def test_installing_a_plugin_does_not_change_a_game_that_does_not_name_it(site):
    before = llama()
    site.install("acme", offering("flat"))
    assert (llama(), llama().start(7), penalty()) == (before, before.start(7), 10)


@pytest.mark.parametrize("order", [["acme", "zenith"], ["zenith", "acme"]])
def test_plugins_are_walked_in_sorted_order_and_may_share_an_entry_points_name(site, order):
    for distribution in order:
        site.install(distribution, offering(f"{distribution}-flat"))
    names = [offer.name for offer in tr.catalog().offers if offer.name.endswith("-flat")]
    assert names == ["acme-flat", "zenith-flat"]


def test_a_name_that_two_plugins_claim_must_be_asked_for_with_its_distribution(site):
    site.install("acme", offering("flat", penalty=1))
    site.install("zenith", offering("flat", penalty=2))
    with pytest.raises(tr.PluginError, match="ask for 'acme:flat' or 'zenith:flat'"):
        llama("flat")
    assert (penalty("acme:flat"), penalty("zenith:flat")) == (1, 2)
    assert llama("acme:flat") != llama("zenith:flat")


def test_a_pickled_game_finds_its_own_plugin_after_a_rival_is_installed(site):
    site.install("zenith", offering("flat", penalty=2))
    pickled = pickle.dumps(llama("flat"))
    site.install("acme", offering("flat", penalty=1))
    assert pickle.loads(pickled).rules.card_penalty(LLAMA) == 2


def test_a_pickled_game_names_the_plugin_that_is_no_longer_installed(site, monkeypatch):
    site.install("acme", offering("flat"))
    pickled = pickle.dumps(llama("flat"))
    monkeypatch.undo()
    with pytest.raises(tr.PluginError, match=r"'flat'.*'acme'.*not installed"):
        pickle.loads(pickled)


@pytest.mark.parametrize("imported_first", [False, True])
def test_a_plugin_may_load_a_game_while_it_is_imported(site, imported_first):
    module = site.install("acme", "BASE = tr.load('llama', players=2)", offering("flat"))
    if imported_first:
        importlib.import_module(module)
    assert (penalty("flat"), penalty("flat"), failures("acme")) == (5, 5, [])


def test_a_plugin_may_load_a_game_in_its_hook(site):
    source = """
        calls = []

        @tr.hookimpl
        def tabletop_variants():
            calls.append(None)
            size = len(tr.load("llama", players=2).deck)
            return [tr.Variant(f"deck-{size}", game="llama")]
    """
    module = site.install("acme", source)
    assert (llama("deck-56").variants, failures("acme")) == (("deck-56",), [])
    assert len(importlib.import_module(module).calls) < 5


HOOK = "@tr.hookimpl\ndef tabletop_variants():"
BROKEN = {
    "an import that raises": ("raise RuntimeError('no paint')", "RuntimeError: no paint. Fix it"),
    "a missing dependency": ("import not_a_module", "No module named 'not_a_module'"),
    "a syntax error": ("def (", "SyntaxError"),
    "an import that exits": ("raise SystemExit(3)", "SystemExit"),
    "a misspelt hook": (
        offering("flat").replace("tabletop_variants", "tabletop_varaints"),
        "did you mean 'tabletop_variants'",
    ),
    "a hook that raises": (f"{HOOK} return 1 / 0", "ZeroDivisionError"),
    "a hook returning the wrong thing": (f"{HOOK} return ['flat']", "a list of Variant objects"),
    "a name claimed twice": (
        f"{HOOK} return [tr.Variant('flat', game='llama') for _ in 'ab']",
        "'flat' twice: rename one",
    ),
    "a misspelt rule": ("tr.refine(LlamaRules.card_penalti)", "card_penalti"),
}


@pytest.mark.parametrize(("source", "words"), BROKEN.values(), ids=BROKEN)
def test_a_broken_plugin_is_reported_by_name_and_leaves_the_others_working(site, source, words):
    site.install("acme", source, entry_points="flat = {module}")
    site.install("zenith", offering("steep", penalty=9))
    (message,) = failures("acme")
    assert "'flat' of acme" in message
    assert words in message
    assert (penalty(), penalty("steep")) == (10, 9)
    with pytest.raises(tr.PluginError) as caught:
        llama("flat")
    assert str(caught.value) == message


def test_the_error_of_a_broken_plugin_keeps_its_cause(site):
    site.install("acme", "raise RuntimeError('no paint')")
    with pytest.raises(tr.PluginError) as caught:
        llama("acme")
    assert isinstance(caught.value.__cause__, RuntimeError)


def test_an_unknown_name_mentions_the_broken_plugin_that_may_have_offered_it(site):
    site.install("acme", "raise RuntimeError('no paint')")
    with pytest.raises(tr.SetupError, match=r"'zzz'.*acme.*no paint"):
        llama("zzz")


def test_a_plugin_with_one_bad_hook_offers_nothing_at_all(site):
    site.install("acme", offering("flat"), "@tr.hookimpl\ndef tabletop_bots(): return 3")
    assert [offer for offer in tr.catalog().offers if offer.distribution == "acme"] == []


@pytest.mark.parametrize("line", ["no equals sign", "x = not a module!", "x = {module}:missing"])
def test_a_bad_entry_point_leaves_the_others_working(site, line):
    site.install("acme", offering("flat"), entry_points=line)
    assert (penalty(), len(failures("acme"))) == (10, 1)


def test_a_plugin_in_a_zip_on_the_path_is_found(site, tmp_path, monkeypatch):
    module = site.install("acme", offering("flat"))
    archive = shutil.make_archive(tmp_path / "acme", "zip", tmp_path / module)
    monkeypatch.setattr(sys, "path", [archive, *sys.path[1:]])
    shutil.rmtree(tmp_path / module)
    assert penalty("flat") == 5


def test_a_variant_is_found_whatever_its_entry_point_is_called(site):
    site.install("acme", offering("flat"), entry_points="llama = {module}")
    assert penalty("flat") == 5


@pytest.mark.parametrize("points", ["", "[console_scripts]\nacme = acme:main\n"])
def test_a_newer_version_ahead_on_the_path_hides_the_older_ones_plugins(
    site, tmp_path, monkeypatch, points
):
    site.install("acme", offering("flat"))
    assert penalty("flat") == 5
    newer = tmp_path / "newer" / "acme-2.0.dist-info"
    newer.mkdir(parents=True)
    (newer / "METADATA").write_text("Metadata-Version: 2.1\nName: Acme\nVersion: 2.0\n")
    if points:
        (newer / "entry_points.txt").write_text(points)
    monkeypatch.syspath_prepend(newer.parent)
    assert [offer for offer in tr.catalog().offers if offer.distribution == "acme"] == []
    assert failures("acme") == []


@pytest.mark.parametrize("content", [b"[console_scripts]\nno equals sign\n", b"\xff\xfe["])
def test_bad_metadata_in_an_unrelated_distribution_is_passed_over(tmp_path, monkeypatch, content):
    (tmp_path / "other-1.0.dist-info").mkdir()
    (tmp_path / "other-1.0.dist-info" / "entry_points.txt").write_bytes(content)
    before = tr.catalog().failures
    monkeypatch.syspath_prepend(tmp_path)
    assert (penalty(), tr.catalog().failures) == (10, before)


def test_a_plugin_whose_distribution_has_lost_its_name_still_loads(site, tmp_path):
    site.install("acme", offering("flat"))
    next(tmp_path.rglob("METADATA")).unlink()
    assert penalty("unnamed:flat") == 5
