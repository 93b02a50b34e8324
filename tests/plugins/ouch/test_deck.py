"""The deck file as people save it, and the option that holds its cards."""

import contextlib
import gettext
import json
import pickle
import subprocess
import sys
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_ouch import COLOURS, EDGES, read_deck
from tests.plugins.ouch.staging import row

HEADER = "colour,shown,flowers,thorns,animal,count\n"
CLEAN = HEADER + "red,1,1,top,,3\nblue,2,2,top bottom,,12\nblue,3,1,left,fennec,1\n"
DECK = [row("red", 1, 1, "t", count=3), row("blue", 2, 2, "tb", count=12)]
DECK += [row("blue", 3, 1, "l", "fennec")]
GERMAN = """Farbe;Gezeigt;Blüten;Stacheln;Tier;Anzahl
rot;1;1;oben;;3
blau;2;2;oben unten;;12
blau;3;1;links;Fennek;1
"""
UKRAINIAN = """Колір;Видно;Квітки;Колючки;Тварина;Кількість
червоний;1;1;верх;;3
синій;2;2;верх низ;;12
синій;3;1;ліво;фенек;1
"""

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("deck") / "deck.csv"

    def save(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def load(deck, **options):
    return tr.load("ouch", players=2, options={"deck": deck, **options})


def with_column(heading, *cells, text=CLEAN):
    lines = zip(text.splitlines(), [heading, *cells], strict=True)
    return "".join(f"{line},{cell}\n" for line, cell in lines)


SAME = {
    "clean": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    **{name: CLEAN.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")},
    "big-endian with a mark": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "old code page": with_column("notes", "usée", "", "").encode("cp1252"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "upper case": CLEAN.upper(),
    "stray spaces": CLEAN.replace(",", " \xa0, ").replace("p b", "p   b"),
    "invisible marks": CLEAN.replace("red", "\u200bred"),
    "full-width digits": CLEAN.replace("2", "\uff12"),
    "quoted": "".join('"' + line.replace(",", '" , "') + '"\n' for line in CLEAN.splitlines()),
    "color": CLEAN.replace("colour", "Color"),
    "singular and plural": CLEAN.replace("thorns", "thorn").replace("animal", "animals"),
    "columns reversed": "\n".join(",".join(x.split(",")[::-1]) for x in CLEAN.splitlines()),
    "rows reversed": HEADER + "\n".join(CLEAN.splitlines()[:0:-1]),
    "notes": with_column("notes", '"bent, a bit"', '"two\nlines"', "a snake?"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,,,\n  \n"),
    "title": 'Our 5" cacti; colour, flowers and so on,,,,,\n\n' + CLEAN,
    "header again": CLEAN.replace("blue,3", HEADER + "blue,3"),
    "decimal point": CLEAN.replace("2,", "2.0,").replace("12", "12.00"),
    "decimal comma": CLEAN.replace(",", ";").replace("2;", "2,0;"),
    "initials": CLEAN.replace("top bottom", "BT").replace("left", "l"),
    "edges with a comma": CLEAN.replace("top bottom", '"bottom, top"'),
    "edges with and": CLEAN.replace("top bottom", "top and bottom"),
    "empty count": CLEAN.replace("fennec,1", "fennec,"),
    "short row": CLEAN.replace("fennec,1", "fennec"),
    "no animal in words": CLEAN.replace(",,", ",None,"),
    "a card on two rows": CLEAN.replace(",,3", ",,2") + "red,1,1,t\n",
    "a count of none": CLEAN + "white,1,1,t,,0\n",
    **{f"German, {code}": GERMAN.encode(code) for code in ("utf-8", "cp1252", "utf-16")},
    **{f"Ukrainian, {code}": UKRAINIAN.encode(code) for code in ("utf-8", "cp1251", "utf-16-le")},
    "German forms": GERMAN.replace("ü", "ue").replace("oben unten", "oberer und unterer Rand"),
    "Ukrainian forms": UKRAINIAN.replace("синій", "Синя").replace("верх низ", "знизу і вгорі"),
    "a Latin i in Ukrainian": UKRAINIAN.replace("і", "i").encode("cp1251"),
    "no animal in German": GERMAN.replace(";;", ";kein;"),
    "one German column": CLEAN.replace("animal", "Tier").replace("fennec", "Fennek"),
    "a unit in the heading": CLEAN.replace("count", "Кількість (шт.)"),
    "copies": CLEAN.replace("count", "copies"),
    "units": CLEAN.replace(",,3", ",,x3").replace("12", "12 шт.").replace("c,1", "c,1 Stück"),
    "a German header as a title": "Farbe,Gezeigt,Blüten,Stacheln\n" + CLEAN,
    "a German tally as a title": "rot,3,1\n" + CLEAN,
    "header again in German": CLEAN + GERMAN.splitlines()[0].replace(";", ","),
    "German notes": with_column("Bemerkungen", "größer", "à 2 €", "").encode("cp1252"),
    "Ukrainian notes": with_column("Примітка", "стара", "-", "2019").encode("cp1251"),
    "a lone accent": with_column("notes", "à", "", "").replace("2,2", "²,2").encode("cp1252"),
    "a full stop": CLEAN.replace("fennec", "fennec.").replace("bottom", "bottom."),
    "an empty column": with_column("price", "", "", ""),
    "prices": with_column("price", "3", "5", "2.50"),
    "prices beside an empty count": with_column("price", "3", "5", "2").replace("c,1", "c,"),
    "unknown text": with_column("artist", "Ana", "Bo", "Ana"),
    "row numbers with no heading": with_column("", "0", "1", "2"),
    "a hundred more columns": CLEAN.replace("\n", ",x" * 100 + "\n"),
    "a heading in another sense": with_column("Tier", "gold", "gold", "silver"),
    "a second column that agrees": with_column("Anzahl", "3", "-", "1"),
    "a second column that adds no edge": with_column("thorns 2", "none", "b", ""),
    "notes that repeat the card": with_column("notes", "top", "x12", "Fennec!"),
    "a note on a card that is left out": with_column("notes", "", "", "") + "red,1,1,t,,0,left",
    "control characters in a note": with_column("notes", "\x1b[1mnew\x1b[0m", "a\vb", "\x01"),
    "a title like the start of an image": "GIF89a cacti\n" + CLEAN,
    "a mark before a quotation mark": CLEAN.replace("colour", '"colour"').encode("utf-16"),
    "an accent far down": ("x" * 300_000 + "\n" + GERMAN).encode(),
    "a total": CLEAN + "Total:,6,4,,,16\n",
    "a total in German": GERMAN + ";;;;Summe;16\n",
    "a total in Ukrainian": UKRAINIAN + "Разом;;;;;16\n",
    "a pasted block": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("form", SAME)
def test_a_file_from_a_spreadsheet_gives_the_same_deck(saved, form):
    assert read_deck(saved(SAME[form])) == DECK


def test_animal_and_count_may_be_absent_and_rows_may_be_numbered(saved):
    text = "notes,colour,shown,flowers,thorns\n1,red,1,1,t\n2,red,1,1,t\n3,white,3,0,none\n"
    deck = read_deck(saved(text))
    assert deck == [row("red", 1, 1, "t", count=2), row("white", 3, 0, "none")]


def test_counts_may_look_like_row_numbers(saved):
    text = "colour,shown,flowers,thorns,Number of cards\nred,1,1,t,1\nred,1,1,r,2\nred,1,1,b,3"
    assert [entry["count"] for entry in read_deck(saved(text))] == [1, 2, 3]


@pytest.mark.parametrize("language", ["de", "uk"])
def test_the_words_that_the_game_shows_are_read(saved, language):
    shown = gettext.translation("tabletop_ouch", files("tabletop_ouch") / "locale", [language])
    cards = list(zip(COLOURS, EDGES, ["fennec", "snake"] * 2, strict=True))
    lines = [",".join(shown.pgettext("word", word) for word in card) for card in cards]
    text = "shown,flowers,colour,thorns,animal\n" + "".join(f"1,1,{line}\n" for line in lines)
    assert "red" not in text
    assert read_deck(saved(text)) == [row(c, 1, 1, edge[0], animal) for c, edge, animal in cards]


BARE = "colour,shown,flowers,thorns\nred,1,1,t\nblue,2,2,top\n"
BARE_DECK = [row("red", 1, 1, "t"), row("blue", 2, 2, "t")]
A_COUNT = "might be a count: head the column count, or notes if it is not"
AN_ANIMAL = "might be an animal: head the column animal, or notes if it is not"
AN_EDGE = "might be an edge: move it to the column thorns, or reword the cell"
SLIPPED = "might be a count: move it to the column count, or reword the cell"
SECOND = "is in a second column for the {}: move it to the first, or head this one notes"


@pytest.mark.parametrize(
    ("heading", "cell", "doubt"),
    [
        *[("cuont", cell, A_COUNT) for cell in ("7", "0", "x3", "5?", "ca. 5", "2-3", "7.000")],
        *[("creature", cell, AN_ANIMAL) for cell in ("snaek", "🐍")],
        ("snake", "1", AN_ANIMAL),
        *[(heading, "left", AN_EDGE) for heading in ("", "more", "notes")],
        ("Notizen", "(unten)", AN_EDGE),
        ("notes", "Snake?", "might be an animal: move it to the column animal, or reword the cell"),
        ("comment", "x2", SLIPPED),
        *[("thorns 2", cell, SECOND.format("thorns")) for cell in ("b", "botom")],
        ("Farbe", "rot", SECOND.format("colour")),
    ],
)
def test_a_cell_that_might_change_the_deck_is_refused_with_its_fix(saved, heading, cell, doubt):
    path = saved(with_column(heading, "", cell, text=BARE))
    with pytest.raises(tr.SetupError) as refused:
        read_deck(path)
    column = repr(heading) if heading else "no heading"
    assert str(refused.value) == f"{path}: line 3, column 5 ({column}): {cell!r} {doubt}"


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [
        ("notes", "7", "snaek"),
        ("notes 2", "7", "gold"),
        ("price", "2.50", "3 €"),
        ("printed", "2019", "2021-03-04"),
        ("cuont", "1", "1"),
        ("creature", "none", "-"),
    ],
)
def test_a_column_that_is_no_missing_count_or_animal_is_ignored(saved, heading, first, second):
    assert read_deck(saved(with_column(heading, first, second, text=BARE))) == BARE_DECK


def test_of_two_headings_for_one_thing_the_one_with_such_cells_is_read(saved):
    text = with_column("copies", "2", "3", text=with_column("amount", "2.50", "3.50", text=BARE))
    assert [entry["count"] for entry in read_deck(saved(text))] == [2, 3]


def test_a_lone_umlaut_in_an_old_code_page_is_not_taken_for_cyrillic(saved):
    cards = "red,top, red,top,snake red,tb,snake red,tb,snake blue,tb,snake blue,tb,snake "
    cards += "blue,top, red,top,snake blue,tb, blue,tb,"
    rows = "".join("{};1;1;{};{};3\r\n".format(*card.split(",")) for card in cards.split())
    deck = read_deck(saved(f"Farbe;gezeigt;Blüten;Stacheln;Tier;Anzahl\r\n{rows}".encode("cp1252")))
    assert [entry["count"] for entry in deck] == [3, 6, 6, 3, 6, 6]


def test_chardet_is_imported_only_to_read_a_file():
    code = "import sys, tabletop_rules as tr; tr.load('ouch', players=2); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tabletop_ouch.deck_option" in loaded
    assert "chardet" not in loaded


WRONG = [
    (CLEAN.replace("red", "green"), "line 2, column colour: expected red, .* not 'green'"),
    (CLEAN.replace("red", ""), "line 2, column colour: .* but it is empty"),
    (CLEAN.replace("red,1", "red,4"), "line 2, column shown: expected 1, 2 or 3, not '4'"),
    (CLEAN.replace("red,1", "red,0"), "line 2, column shown: .* not '0'"),
    (CLEAN.replace("2,2", "2,2.5"), "line 3, column flowers: .* not '2.5'"),
    (CLEAN.replace("2,2", "2,nan"), "line 3, column flowers: .* not 'nan'"),
    (CLEAN.replace("left", "lft"), "line 4, column thorns: .* not 'lft'"),
    (CLEAN.replace("left", "left l"), "line 4, column thorns: .* each once"),
    (CLEAN.replace("left", "1"), "line 4, column thorns: .* not '1'"),
    (CLEAN.replace("fennec", "fox"), "line 4, column animal: expected fennec, snake .* 'fox'"),
    (CLEAN.replace("12", "-1"), "line 3, column count: .* not '-1'"),
    (CLEAN.replace("12", "1.000"), "line 3, column count: .* not '1.000'"),
    (CLEAN.replace("12", "9" * 5000), r"line 3, column count: .* not '9{40}\.\.\.'"),
    (CLEAN.replace("12", "998"), "line 3, column count: .* past 1,000 cards"),
    (CLEAN + "blue,2,1,l,fennec\n", "line 5, column shown: .* shows 2 here and 3 at line 4"),
    ("Title\r\n\r\n" + with_column("n", '"a\nb"', "", "") + "The end", "line 8, column colour"),
    (CLEAN.replace("thorns", "spikes"), "line 1: the header has no column thorns"),
    (with_column("color", "", "", ""), "line 1, column colour: columns 1 and 7 both"),
    (CLEAN.replace("12", "1,2"), "line 3, column 7: '2' is under no heading"),
    (BARE.replace("top", "top,left"), "line 3, column 5: 'left' is under no heading"),
    (CLEAN.replace("left", ""), "line 4, column thorns: expected 'none', .* it is empty"),
    (GERMAN.replace("oben unten", "o u"), "line 3, column thorns: .* English initials .* 'o u'"),
    (UKRAINIAN.replace("верх;", "в;"), "line 2, column thorns: .* English initials .* not 'в'"),
    (GERMAN.replace("Fennek", "Fuchs"), "line 4, column animal: .* not 'Fuchs'"),
    (GERMAN.replace("12", "12 Dutzend"), "line 3, column count: .* not '12 Dutzend'"),
    (CLEAN.replace("12", "1.000 pcs"), "line 3, column count: .* not '1.000 pcs'"),
    (GERMAN.replace("rot", "grün").encode("cp1252"), "line 2, column colour: .* not 'grün'"),
    (CLEAN.replace("red", "зелений").encode("cp1251"), "line 2, column colour: .* not 'зелений'"),
    (UKRAINIAN.replace("Колючки", "Голки").encode("cp1251"), "no column thorns: .* use 'Голки'"),
    ("Масть;Бал\n".encode("cp1251"), "there is no header: .* not 'Масть;Бал'"),
    ("colour,shown,flowers,thorns,stock\nred,1,1,t,9", "line 2, .*'stock'.: '9' might be a count"),
    (with_column("Tier", "Fennek", "Schlage", text=BARE), "line 3, column animal: .* 'Schlage'"),
    (with_column("Tier", "gold", "", text=BARE), "line 2, .* 'gold': .* notes instead of 'Tier'"),
    (with_column("Menge", "2", "viele", text=BARE), "line 3, column count: .* not 'viele'"),
    (with_column("Tier", "Schlage", "", ""), "line 2, column 7 .* second column for the animal"),
    (with_column("Anzahl", "3", "8", "1"), "line 3, column 7 .* second column for the count"),
    (with_column("art", "snake", "", ""), "line 2, column 7 .* 'snake' might be an animal"),
    (with_column("notes", "", "", "4").replace("c,1", "c,"), f"line 4, column 7 .* '4' {SLIPPED}"),
    (with_column("notes", "", "", "").replace("count", 'count,"x') + '"', "line 1: a quotation"),
    (CLEAN + ",,,,,16", "line 5, column colour: .* delete the row if it is no card"),
    (CLEAN + "Total,1,1,t,,1", "line 5, column colour: .* not 'Total'"),
    (GERMAN.replace("rot", "grün").encode("cp1252"), "read as Windows-1252: .* CSV UTF-8"),
    ("weiß;1;1;oben;;1\n" + GERMAN, "line 1: this card is above the header"),
    ("white,1,1,t,,1\n" + CLEAN, "line 1: this card is above the header"),
    (with_column("notes", '"', '"', ""), "line 2: a quotation mark is left open"),
    (with_column("notes", "", '"bent', ""), "line 3: a quotation mark is left open"),
    (with_column("notes", "x" * 200_000, "", ""), "line 2: this is not CSV"),
    (CLEAN.removeprefix(HEADER), "there is no header"),
    ("", "there is no header"),
    (HEADER, "too small to play: it has 0 cards"),
    (b"PK\x03\x04...", "save the sheet as CSV"),
    (CLEAN + " " * 1_000_000, "over 1 MB"),
    (CLEAN + "red,1,1,t,,0\n" * 3000, "line 2002: a deck file has at most 2,000 rows"),
    (HEADER + "red,1,1,t\n" * 1001, "line 1002, column count: .* past 1,000 cards"),
]


@pytest.mark.parametrize(("content", "message"), WRONG, ids=[message for _, message in WRONG])
def test_a_wrong_or_ambiguous_file_is_refused_with_its_place_and_cause(saved, content, message):
    with pytest.raises(tr.SetupError, match=rf"deck\.csv: .*{message}"):
        read_deck(saved(content))


@pytest.mark.parametrize("name", ["missing.csv", ".", "nul\0"])
def test_a_file_that_cannot_be_read_is_refused(tmp_path, name):
    with pytest.raises(tr.SetupError, match="cannot read the deck file"):
        read_deck(tmp_path / name)


def test_a_number_is_not_taken_for_a_file_descriptor():
    with pytest.raises(tr.SetupError, match="takes the path of a file"):
        read_deck(0)


@settings(max_examples=150)
@given(st.integers(0, len(CLEAN)), st.integers(0, 9), st.binary(max_size=4) | st.text(',;"\n 1t'))
def test_a_damaged_file_gives_a_deck_that_loads_or_a_setup_error(saved, at, cut, put):
    data, deck = CLEAN.encode(), DECK
    with contextlib.suppress(tr.SetupError):
        put = put.encode() if isinstance(put, str) else put
        deck = read_deck(saved(data[:at] + put + data[at + cut :]))
    assert len(load(deck, table_size=1).deck) == sum(entry["count"] for entry in deck)


def test_a_thousand_cards_are_allowed(saved):
    assert len(load(read_deck(saved(HEADER + "red,1,1,t\n" * 1000))).deck) == 1000


def test_the_deck_must_fill_the_table_and_leave_a_draw_pile():
    assert len(load([row("red", 1, 1, "t", count=7)]).start(0).draw_pile) == 1
    with pytest.raises(tr.SetupError, match=r"too small to play: .* 6 cards .* need 7"):
        load([row("red", 1, 1, "t", count=6)])


def test_the_default_deck_is_the_shipped_file():
    shipped = read_deck(files("tabletop_ouch") / "deck.csv")
    assert load(shipped) == load(shipped[::-1]) == tr.load("ouch", players=2)


def test_the_order_that_saved_games_shuffle_from_stays_as_it_is():
    cards = load(None).deck.cards
    assert " ".join(card.name.removeprefix("red-") for card in cards[:11]) == (
        "1-t 1-r 1-b 2-tr 2-tb 2-bl 3-trb 3-trl 3-tbl 1-l-fennec 1-l-snake"
    )
    assert [card.colour for card in cards[::11]] == ["red", "blue", "purple", "white"]


def test_a_saved_game_holds_the_cards_and_opens_without_the_file(saved):
    path = saved(CLEAN)
    match = tr.Match.start(load(read_deck(path)), 1).play("flip 1 top")
    path.unlink()
    assert json.loads(match.dumps())["options"]["deck"] == DECK
    assert tr.Match.loads(match.dumps()).state == match.state
    assert pickle.loads(pickle.dumps(match.game)).deck == match.game.deck


def test_a_path_given_to_load_or_found_in_a_record_is_never_opened(saved, monkeypatch):
    path, record = saved(CLEAN), json.loads(tr.Match.start(load(DECK), 1).dumps())
    record["options"]["deck"] = str(path)
    opened, real_open = [], open
    monkeypatch.setattr(
        "builtins.open", lambda f, *a, **k: opened.append(f) or real_open(f, *a, **k)
    )
    for given_path in (path, str(path)):
        with pytest.raises(tr.SetupError, match=r"pass tabletop_ouch\.read_deck"):
            load(given_path)
    with pytest.raises(tr.RecordError, match="never opened"):
        tr.Match.loads(json.dumps(record))
    assert str(path) not in map(str, opened)


@pytest.mark.parametrize(
    ("deck", "message"),
    [
        (["blue-1-t"], "entry 1: .* it is no mapping"),
        ([DECK[0], {**DECK[1], "cuont": 2}], "entry 2: .* the key 'cuont'"),
        ([{"colour": "red"}], "entry 1, column shown: .* empty"),
        ([row("red", True, 1, "t")], "entry 1, column shown: .* not 'True'"),
        ([row("red", 1, 1, "t", count=10**15)], "entry 1, column count"),
        ([DECK[0]] * 1001, "limit of 1,000 cards"),
        ([], "too small to play"),
        (7, "expected a list of cards"),
    ],
)
def test_a_wrong_value_of_the_option_is_refused(deck, message):
    with pytest.raises(tr.SetupError, match=f"option deck: .*{message}"):
        load(deck)


def test_a_note_with_a_line_break_may_stand_left_of_the_card(tmp_path):
    header, first, *others = CLEAN.splitlines()
    noted = [f"notes,{header}", f'"bent corner\nreplace it",{first}', *[f",{r}" for r in others]]
    (tmp_path / "noted.csv").write_text("\n".join(noted))
    (tmp_path / "clean.csv").write_text(CLEAN)
    assert read_deck(tmp_path / "noted.csv") == read_deck(tmp_path / "clean.csv")
