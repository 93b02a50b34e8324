import json
import sys
from importlib.resources import files

import fastjsonschema
import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tabletop_rules as tr
from tabletop_rules.records import record
from tests.records.bidding import Bidding, bidding
from tests.records.stacks import STACKS, in_format_2, load, played, short_game

MATCH = played(load("llama+party"), "hush-hush", 12)
TEXT = MATCH.dumps()
GOOD = json.loads(TEXT)
SCHEMA = json.loads((files("tabletop_rules.records") / "record.schema.json").read_text())
FITS = jsonschema.Draft202012Validator(SCHEMA).is_valid
OURS = {"distribution": "tabletop-rules", "revision": 1}
GONE = object()


def changed(path, value, text=TEXT):
    """A record with the value at a path changed, added or, for `GONE`, taken out."""
    data = holder = json.loads(text)
    *steps, last = path.split("/") if isinstance(path, str) else path
    for step in steps:
        holder = holder[step]
    last = int(last) if isinstance(holder, list) else last
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return json.dumps(data)


def refusal(text, **arguments):
    with pytest.raises(tr.RecordError) as caught:
        tr.Match.loads(text, **arguments)
    return str(caught.value)


def test_a_record_has_these_fields():
    game = load("llama+party", 2, end_score=30)
    assert json.loads(tr.Match.start(game, 2**100).play("DRAW").dumps()) == {
        "format": 3,
        "game": "llama",
        "players": 2,
        "variants": ["party"],
        "options": {
            "hand_size": 6,
            "end_score": 30,
            "must_play": False,
            "last_seat_may_draw": False,
            "party.optional_extra_turn": False,
        },
        "plugins": {"game": OURS, "variants": {"party": OURS}},
        "seed": "1267650600228229401496703205376",
        "script": None,
        "actions": ["draw"],
        "digests": ["63e7bf6d", "a8a17bf7"],
        "scores": [0, 0],
        "meta": {},
    }


def test_the_schema_is_one():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("stack", STACKS)
def test_real_records_fit_the_schema(stack):
    assert FITS(json.loads(played(short_game(stack), 3).dumps()))


def test_a_scripted_record_fits_the_schema():
    data = json.loads(tr.Match.start(bidding(), script=tr.Script(rolls=[[1, "x"]])).dumps())
    assert data["script"] == {"rolls": [["1", "x"]]}
    assert FITS(data)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("\n", "\r\n"),
        json.dumps(GOOD, indent="\t", sort_keys=True),
        json.dumps(dict(reversed(GOOD.items())), separators=(",", ":")),
        changed("actions", [f" {action.upper()}  " for action in GOOD["actions"]]),
    ],
    ids=["mark", "mark in bytes", "utf-16", "crlf", "sorted", "reversed", "capitals"],
)
def test_a_record_saved_again_by_an_editor_loads_the_same(text):
    assert tr.Match.loads(text) == MATCH


def test_the_order_of_the_variants_does_not_matter():
    match = played(load("llama+no-drama+party"), 1, 5)
    assert tr.Match.loads(changed("variants", match.game.variants[::-1], match.dumps())) == match


@pytest.mark.parametrize("field", GOOD)
def test_a_missing_field_is_named(field):
    text = changed(field, GONE)
    assert f"field '{field}' of the record: it is missing" in refusal(text)
    assert not FITS(json.loads(text))


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("format", 4, "'format' of the record: format 4 is newer than format 3"),
        ("format", 0, "'format' of the record: expected 1 or more, not 0"),
        ("format", True, "'format' of the record: expected a whole number, not true"),
        ("game", None, "'game' of the record: expected text, not null"),
        ("players", "3", "'players' of the record: expected a whole number, not text"),
        ("variants", "party", "'variants' of the record: expected a list, not text"),
        ("variants", ["party", "party"], "'variants' of the record: an entry is listed twice"),
        ("options", [], "'options' of the record: expected an object, not a list"),
        ("plugins/game/revision", "1", "'plugins.game.revision' of the record: expected a whole"),
        ("plugins/game/module", "os", "'plugins.game.module' of the record: unknown field"),
        ("seed", 7, "'seed' of the record: expected text, not a whole number"),
        pytest.param("seed", "7" * 1001, "'seed' of the record: 1,001 is past the", id="long seed"),
        ("script", [], "'script' of the record: expected an object"),
        ("script", {"shuffles": [[1]]}, "'script.shuffles[0][0]' of the record: expected text"),
        ("actions/2", 3, "'actions[2]' of the record: expected text or an object"),
        ("format", 2, "'digests' of the record: unknown field"),
        ("digests", [], "'digests' of the record: it must contain at least 1"),
        ("digests/1", 12345678, "'digests[1]' of the record: expected text"),
        ("digests/1", "", "'digests[1]' of the record: expected 8 hex digits"),
        ("scores/1", 0.5, "'scores[1]' of the record: expected a whole number, not 0.5"),
        ("score", [], "unknown field 'score' (did you mean 'scores'?)"),
    ],
)
def test_the_reader_and_the_schema_refuse_a_wrong_shape(path, value, words):
    assert words in refusal(changed(path, value))
    assert not FITS(json.loads(changed(path, value)))


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("game", "chess", "'plugins' of the record: the game 'chess' comes from the plugin"),
        ("players", 9, "'players' of the record: llama is for 2 to 6 players, not 9"),
        ("variants", [], "'plugins.variants.party' of the record: unknown field"),
        ("variants", ["party", "x"], "'plugins.variants.x' of the record: it is missing"),
        ("options/hand_size", 40, "'options' of the record: option hand_size"),
        ("options/speed", 1, "'options' of the record: unknown"),
        ("plugins/variants/party/distribution", "acme", "plugin 'acme', which is not installed"),
        ("plugins/game/revision", 99, "'plugins' of the record: the game 'llama' is needed in rev"),
        ("script", {"shuffles": [["1"]]}, "'script' of the record: entry 1 of the script's"),
        ("actions/4", "dance", "move 5 of the record's actions, 'dance': unknown action"),
        ("actions/11", GONE, "'digests' of the record: it has 13, but"),
        ("digests/12", "00000000", "move 12 of the record's actions"),
        ("seed", "other", "the record's deal: it now gives other cards"),
        ("scores", [1, 2, 3], "'scores' of the record: the moves give ["),
        ("scores", GOOD["scores"][:2], "'scores' of the record: the moves give ["),
    ],
)
def test_a_record_that_is_not_true_is_refused_by_its_field_or_move(path, value, words):
    message = refusal(changed(path, value))
    assert words in message
    assert GOOD["seed"] not in message


def test_an_illegal_move_is_named_with_the_reason():
    text = changed("actions", ["quit", "quit", "draw"], in_format_2(TEXT))
    assert refusal(text).startswith("move 3 of the record's actions, 'draw': the only seat still")


def test_a_move_after_the_end_is_refused():
    match = played(short_game("llama"), 1)
    text = changed("actions", [*map(str, match.actions), "quit"], in_format_2(match.dumps()))
    assert f"move {match.move_count + 1} of the record's actions, 'quit': the game" in refusal(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (" \n", "is empty"),
        ("llama", "is not JSON: Expecting value at line 1, column 1"),
        (TEXT + TEXT, "is not JSON: Extra data"),
        (b"\x89PNG\r\n", "is not JSON: byte 0 is not valid UTF-8"),
        ("[]", "a record is a JSON object, not a list"),
        (GOOD, "a record is JSON text, not a dict"),
        (TEXT.replace("{", '{"seed": "1",', 1), "has the field 'seed' twice"),
        (changed("options/end_score", float("nan")), "NaN is no JSON number"),
        (TEXT.replace('"end_score": 40', '"end_score": 1e999'), "option end_score"),
        ('{"format": ' + "1" * 5000 + "}", "too many digits"),
        ("[" * 1_000_000, "nested too deeply"),
        (TEXT.replace('"end_score": 40', f'"end_score": {"[" * 700}{"]" * 700}'), "too deeply"),
        (TEXT.replace('"end_score": 40', f'"end_score": {"[" * 40}{"]" * 40}'), "end_score"),
        (TEXT + " " * 5_000_000, "larger than the limit of 5 MB"),
        (TEXT.replace("hush-hush", "é" * 2_500_000), "larger than the limit of 5 MB"),
        (changed("actions", ["quit"] * 100_001), "100,001 is past the limit of 100,000 actions"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_is_no_record_is_refused(text, words):
    assert words in refusal(text)


def test_a_record_cut_at_any_point_is_refused():
    messages = [refusal(TEXT[:end]) for end in range(1, len(TEXT.rstrip()))]
    assert all(message.startswith("the record is cut short") for message in messages)


def test_a_huge_name_does_not_make_a_huge_message():
    assert len(refusal(changed("game", "x" * 100_000))) < 1100


@pytest.mark.parametrize("seed", ["[" * 99, '\\"{' * 99, "", "\ud800", "лама 🦙"], ids=ascii)
def test_any_seed_is_kept(seed):
    match = tr.Match.start(load("llama"), seed)
    assert tr.Match.loads(match.dumps().encode()).state == match.state


@pytest.mark.parametrize(
    ("seed", "words"),
    [
        ("x" * 1001, "limit of 1,000 characters"),
        (chr(0xD83E) + chr(0xDD99), "would change its seed"),
    ],
    ids=["long", "two halves of one character"],
)
def test_a_record_that_would_not_open_is_not_written(seed, words):
    with pytest.raises(tr.RecordError, match=f"would not open again once saved: .*{words}"):
        tr.Match.start(bidding(), seed).dumps()


def test_a_record_past_the_limit_of_size_is_not_written():
    match = tr.Match.start(bidding(), script=tr.Script(rolls=[["x" * 5_000_000]]))
    with pytest.raises(tr.RecordError, match=r"would not open again.*limit of 5 MB"):
        match.dumps()


def test_the_limit_of_actions_is_the_same_for_writing_and_reading(monkeypatch):
    schema = json.loads(json.dumps(SCHEMA).replace("100000", str(MATCH.move_count - 1)))
    monkeypatch.setattr(record, "_validator", lambda: fastjsonschema.compile(schema))
    assert tr.Match.loads(MATCH.undo().dumps()) == MATCH.undo()
    with pytest.raises(tr.RecordError, match=r"would not open again.*past the limit"):
        MATCH.dumps()


def test_a_game_that_is_not_installed_is_passed_in_again():
    match = played(bidding(), 1)
    assert tr.Match.loads(match.dumps(), plugins=[Bidding]) == match
    assert "the game 'bidding' is not installed" in refusal(match.dumps())
    assert "pass it in plugins=" in refusal(match.dumps())


def test_a_variant_may_have_the_name_of_its_game():
    variant = tr.Variant("bidding", game="bidding", summary="", changes=[], revision=3)
    match = played(bidding(variants=[variant]), 1)
    assert tr.Match.loads(match.dumps(), plugins=[Bidding, variant]) == match


def test_a_record_imports_no_module_that_it_names():
    assert "'antigravity'" in refusal(changed("plugins/game/distribution", "antigravity"))
    assert "antigravity" not in sys.modules


def test_a_record_opens_with_the_revision_that_it_was_played_with():
    class Doubled(Bidding):
        revision = 2

        def scores(self, state):
            return tuple([2 * score for score in super().scores(state)])

    match = played(bidding(), 1)
    assert tr.Match.loads(match.dumps(), plugins=[Doubled, Bidding]) == match
    assert "revision 1 of its rules, but local offers revision 2" in refusal(
        match.dumps(), plugins=[Doubled]
    )


def test_an_option_added_since_a_record_was_made_takes_its_default():
    class Later(Bidding):
        tip = tr.setting(0, "Added to each score.")

    match = tr.Match.loads(played(bidding(), 1).dumps(), plugins=[Later])
    assert dict(match.game.options) == {"turns": 2, "tip": 0}


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("check_setup", "'plugins'"),
        ("set_up", "'options'"),
        ("bid", "move 1"),
        ("scores", "deal"),
    ],
)
def test_a_fault_in_the_rules_is_a_record_error_too(rule, words):
    def fail(self, state=None, amount=None):
        return 1 / 0

    broken = type("Broken", (Bidding,), {rule: fail})
    message = refusal(played(bidding(), 1).dumps(), plugins=[broken])
    assert words in message
    assert "ZeroDivisionError" in message


def paths(value, path=()):
    children = value.items() if isinstance(value, dict) else ()
    for key, child in enumerate(value[:3]) if isinstance(value, list) else children:
        yield (*path, key)
        yield from paths(child, (*path, key))


def opens_soundly_or_is_refused(text):
    try:
        match = tr.Match.loads(text)
    except tr.RecordError as error:
        message = str(error)
    else:
        return tr.Match.loads(match.dumps()) == match
    return "record" in message and "raised" not in message


@pytest.mark.slow
@pytest.mark.parametrize("stack", STACKS)
def test_huge_numbers_in_the_options_do_not_make_loading_hang(stack):
    text = played(load(stack), 1, 8).dumps()
    options = json.loads(text)["options"]
    for path in paths(options, ("options",)):
        for number in (10**7, 2**53 - 1, 10**400):
            assert opens_soundly_or_is_refused(changed(path, number, text))


RECORDS = st.sampled_from([played(short_game(stack), 2, 10).dumps() for stack in STACKS])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@pytest.mark.slow
@settings(max_examples=150)
@given(RECORDS, st.data())
def test_a_record_with_any_value_damaged_opens_soundly_or_is_refused(text, data):
    path = data.draw(st.sampled_from(list(paths(json.loads(text)))))
    assert opens_soundly_or_is_refused(changed(path, data.draw(st.just(GONE) | VALUES), text))


@settings(max_examples=150)
@given(RECORDS, st.randoms(use_true_random=True), st.integers(0, 9), st.binary(max_size=4))
def test_a_record_with_any_bytes_damaged_opens_soundly_or_is_refused(text, random, lost, added):
    at, data = random.randrange(len(text)), text.encode()
    assert opens_soundly_or_is_refused(data[:at] + added + data[at + lost :])


@settings(max_examples=100)
@given(st.integers(0, MATCH.move_count - 1), st.integers(0, 8), st.integers(0, 2), st.text())
def test_damaged_notation_is_refused_at_its_move_unless_the_rules_allow_it(n, at, lost, added):
    before, action = MATCH.at(n), GOOD["actions"][n]
    damaged = action[:at] + added + action[at + lost :]
    text = changed("actions", [*GOOD["actions"][:n], damaged], in_format_2(TEXT))
    if MATCH.game.explain(before.state, damaged):
        assert refusal(text).startswith(f"move {n + 1} of the record's actions")
    else:
        after = before.play(damaged)
        assert tr.Match.loads(changed("scores", MATCH.game.scores(after.state), text)) == after


@pytest.mark.parametrize("path", ["format", "players", "plugins/game/revision", "scores/0"])
def test_a_whole_number_may_be_written_with_a_point_as_the_schema_allows(path):
    value = json.loads(TEXT)
    for step in path.split("/"):
        value = value[int(step) if step.isdigit() else step]
    whole, broken = changed(path, float(value)), changed(path, value + 0.5)
    assert (FITS(json.loads(whole)), FITS(json.loads(broken))) == (True, False)
    assert tr.Match.loads(whole).dumps() == TEXT
    assert "expected a whole number" in refusal(broken)


def test_an_option_that_is_a_whole_number_may_be_written_with_a_point():
    assert tr.Match.loads(changed("options/hand_size", 6.0)).dumps() == TEXT
    assert "option hand_size" in refusal(changed("options/hand_size", 6.5))
