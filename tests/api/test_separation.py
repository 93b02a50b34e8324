"""What the import rules cannot see: names in text, and private attributes."""

import re
from pathlib import Path

import attrs
import pytest

import tabletop_rules as tr

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("src", r"llama|ouch|party|drama|kids"),
        ("plugins/tabletop_llama", r"party|drama|pink"),
        ("plugins/tabletop_llama_party", r"drama"),
        ("plugins/tabletop_llama_no_drama", r"party|pink"),
        ("plugins/tabletop_ouch", r"kids"),
    ],
)
def test_the_core_names_no_game_and_a_game_no_variant(folder, forbidden):
    files = [
        path for kind in ("py", "tmpl", "c", "h") for path in (ROOT / folder).rglob(f"*.{kind}")
    ]
    texts = {path: path.read_text(encoding="utf-8") for path in files}
    assert texts
    assert [path for path, text in texts.items() if re.search(rf"(?i)\b({forbidden})", text)] == []


@pytest.mark.parametrize("folder", ["plugins", "examples", "tests/hard_cases"])
def test_plugins_read_no_private_attribute_of_a_state_a_view_or_a_game(folder):
    texts = [path.read_text(encoding="utf-8") for path in (ROOT / folder).rglob("*.py")]
    assert texts
    assert re.findall(r"\b(?!self\b|rules\b)\w+\._[a-z]\w*", "\n".join(texts)) == []


def test_only_the_engine_reads_the_private_fields_of_a_game():
    private = "|".join(field.name for field in attrs.fields(tr.Game) if field.name[0] == "_")
    files = [path for folder in ("src", "docs") for path in (ROOT / folder).rglob("*.py")]
    texts = [path.read_text(encoding="utf-8") for path in files if path.parent.name != "engine"]
    assert private
    assert re.findall(rf"(?<!self)\.(?:{private})\b.*", "\n".join(texts)) == []
