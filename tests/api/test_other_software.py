"""What we assume of loky, Gymnasium, Babel, Markdown and terminals."""

import contextlib
import io

import pytest
from markdown_it import MarkdownIt

import tabletop_rules as tr
from tabletop_llama import LlamaRules
from tabletop_rules.cli.translating import Sources, checked_code, updated
from tabletop_rules.display.catalogues import Home, nearest
from tabletop_rules.display.extraction import Message
from tabletop_rules.simulation import simulate

GAME = tr.load("llama", players=2)


@pytest.mark.slow
def test_workers_start_while_stderr_has_no_descriptor(monkeypatch):
    monkeypatch.delenv("PYTHONFAULTHANDLER", raising=False)
    faulthandler = pytest.importorskip("faulthandler")
    faulthandler.disable()  # pytest's own, which a forked worker would inherit
    try:
        with contextlib.redirect_stderr(io.StringIO()):
            assert simulate(GAME, ["random"] * 2, games=200, seed=0, jobs=2).games == 200
    finally:
        faulthandler.enable(2)


def test_an_error_that_is_raised_again_from_itself_keeps_its_refusal():
    error = tr.IllegalAction(tr.Refusal("no", "not now"))
    assert (type(error)(error).refusal.code, str(type(error)(error))) == ("no", "not now")


def test_gymnasium_can_collect_renderings():
    gymnasium = pytest.importorskip("gymnasium")
    from tabletop_rules.adapters.gymnasium import env

    spec = gymnasium.envs.registration.EnvSpec("Llama-v0", env)
    made = gymnasium.make(spec, game=GAME, render_mode="ansi_list")
    made.reset(seed=0)
    assert "Seat 0" in made.render()[0]


def test_a_language_is_found_by_the_code_that_it_was_given():
    assert (checked_code("zh-cn"), checked_code("pt-br")) == ("zh_CN", "pt_BR")
    offered = ["en", "pt_BR", "zh_CN", "zh_TW"]
    found = [nearest([tag], offered) for tag in ("pt", "pt-PT", "zh-TW", "zh-CN", "fr")]
    assert found == ["pt_BR", "pt_BR", "zh_TW", "zh_CN", None]


@pytest.mark.parametrize(
    ("language", "forms", "fits"),
    [("fr", "a|b", True), ("es", "a|b", True), ("uk", "a|b", False), ("uk", "a|b|c", True)],
)
def test_a_translation_needs_no_plural_form_for_millions(tmp_path, language, forms, fits):
    home, source = Home(tmp_path, "game"), "{n:point|points}"
    sources, file = Sources(home, {Message(source): ""}, []), home.file(language, "po")
    file.parent.mkdir(parents=True)
    blank = updated(sources, language).editable.decode()
    file.write_text(blank.replace(f'{source}"\nmsgstr ""', f'{source}"\nmsgstr "{{n:{forms}}}"'))
    outcome = updated(sources, language)
    assert (outcome.translated, not outcome.faults) == (fits, fits)


def test_a_report_shows_a_seed_with_no_escape_character():
    text = str(simulate(GAME, ["random"] * 2, games=2, seed="\x1b[2J", jobs=1))
    assert ("\x1b" in text, r"seed '\x1b[2J'" in text) == (False, True)


@pytest.mark.parametrize("motto", ["**e**", "_e_", "a `b` c", "plain_word", "a\n\n**e**"])
def test_a_text_option_is_no_markup_in_the_rules(motto):
    @tr.variant("motto")
    class Motto(LlamaRules):
        """Say {text} first."""

        text = tr.setting("", "What to say.")

    game = tr.load("llama", players=2, variants=[Motto], options={"motto.text": motto})
    html = MarkdownIt().render(game.how_to_play()).replace("<code>", "").replace("</code>", "")
    assert f"Say {motto} first.".replace("\n", " ") in html
