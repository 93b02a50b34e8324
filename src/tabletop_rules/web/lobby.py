"""The lobby: the reader's tables, the games, and for each game the form that makes a table.

A form is drawn once, with all that it may come to need, and with no game loaded. After that only
its slots change, which ``checking`` fills. So no answer can undo what has been typed.
"""

import base64
import json
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from html import escape
from pathlib import Path
from typing import Any, Final
from urllib.parse import quote

from tabletop_rules.description.recipe import Source
from tabletop_rules.display.docstrings import title_of
from tabletop_rules.display.markup import Content, Html, joined, options, tag
from tabletop_rules.display.overview import option
from tabletop_rules.display.speaker import Speaker
from tabletop_rules.engine.game import description_of
from tabletop_rules.errors import IllegalAction
from tabletop_rules.hosting import Host
from tabletop_rules.registry.discovery import Catalog, usual_bot
from tabletop_rules.registry.offers import LOCAL, Offer, summary_of
from tabletop_rules.rules.settings import Setting
from tabletop_rules.variants.stacking import Stack
from tabletop_rules.web.orders import LARGEST_FILE, USUAL_SEATS, bounds
from tabletop_rules.web.reading import SHORT_SEARCH, bot_label, speaker_for, title, worded

_CLOCKS: Final = (15, 30, 60, 120, 300)
_LONGEST_TYPED: Final = 40


def lobby(offers: Catalog, language: str, tables: Content) -> Html:
    """The page, and a ``template`` for each form. The one with no game starts from a record."""
    say, tiles, forms = speaker_for(None, language), [], []
    for name, game in named(offers.games).items():
        own = speaker_for(Stack(game.item, ()), language)
        about = _about(game, Stack(game.item, ()), own)
        words = tag("b", "", own.say(game.title)), about, _counts(game.item.player_counts, say)
        tiles.append(tag("button", "game", picture(game), tag("span", "", words), data_game=name))
        forms.append(tag("template", "", _set_up(name, game, offers, language), data_game=name))
    saved = tag("button", "", say.text("Start from a saved game"), data_game="")
    shelf = tables, tag("h1", "", say.text("Choose a game")), tag("div", "games", tiles), saved
    forms.append(tag("template", "", _saved_game(say), data_game=""))
    return joined([tag("div", "", shelf, id="shelf"), tag("div", "", id="form"), forms])


def named(offers: Sequence[Offer]) -> dict[str, Offer]:
    """Offers by the name that loads each: with its distribution, if two have one name.

    The server's own plugins come first, and then those that ship with the library.
    """
    offers = sorted(
        offers, key=lambda o: (o.distribution != LOCAL, o.distribution != "tabletop-rules", o.title)
    )
    names = [offer.name for offer in offers]
    return {f"{o.distribution}:{o.name}" if names.count(o.name) > 1 else o.name: o for o in offers}


def first_choice(offers: Catalog) -> dict[str, object] | None:
    """Whoever has started the server with a plugin wants to try that."""
    newest = offers.games + offers.variants
    for each in offers.offers:
        if each.distribution == LOCAL and each in newest:
            rivals = [o for o in newest if o.game == each.game]
            name = next(key for key, offer in named(rivals).items() if offer is each)
            return {"game": each.game or name, "variant": each.game and name}
    return None


def own_tables(host: Host, tokens: Sequence[object], language: str) -> Content:
    """The unfinished tables at which these tokens have a seat, the latest first.

    A row has only its token's position, since the size of a compressed answer can tell of a secret.
    """
    found, say = [], speaker_for(None, language)
    for token, at in {each: at for at, each in enumerate(tokens) if isinstance(each, str)}.items():
        with suppress(IllegalAction):  # not through update, which counts as coming to the table
            table = host._tables.find(token).status.table
            if (seat := table.saved.reader(token)) is not None and not table.saved.over:
                found.append((table, seat, at))
    rows = []
    for table, seat, at in sorted(found, key=lambda each: -each[0].saved.changed):
        game, saved = table.game, table.saved
        own = speaker_for(description_of(game).stack, language)
        is_awaited = saved.has_started and seat in table.story.seen[seat].view.movers
        status = say.text("In play") if saved.has_started else say.text("Waiting for players")
        who = filter(None, [s.name or (s.bot and bot_label(s.bot, say)) for s in saved.seats])
        words = tag("b", "", title(game, own)), tag("span", "", ", ".join(who))
        state = tag("em", "", say.text("Your move.") if is_awaited else status)
        inside = picture(description_of(game).recipe.game), tag("span", "", words, state)
        rows.append(tag("button", "game" + " awaited" * is_awaited, inside, data_table=at))
    return rows and [tag("h2", "", say.text("Your tables")), tag("div", "games tables", rows)]


def picture(game: Offer | Source) -> Html:
    """Each is fetched by itself, so that one game which is slow to load holds up no other."""
    name = quote(f"{game.distribution}:{game.name}")
    return tag("img", "cover", src=f"picture?game={name}", alt="")


def plain_picture(game_title: str) -> str:
    """For a game with no picture: three cards in a colour of its own, with its initial."""
    ink = f"hsl({zlib.crc32(game_title.encode()) % 360} 55% 36%)"
    card = '<rect x="30" y="17" width="40" height="58" rx="5" stroke="#fffaf0" stroke-width="2"'
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">'
        f'{card} fill="{ink}" transform="rotate(-20 50 105)"/>'
        f'{card} fill="{ink}" transform="rotate(20 50 105)"/>{card} fill="#fffaf0"/>'
        f'<text x="50" y="57" fill="{ink}" font-family="Georgia, serif" font-size="32" '
        f'font-weight="700" text-anchor="middle">{escape(game_title[:1])}</text></svg>'
    )


def levels(offers: Catalog, game: str) -> list[str]:
    """The easy, the medium and the hard bot, and then any others."""
    medium = "heuristic" if usual_bot(offers, game) == "heuristic" else SHORT_SEARCH
    others = named([bot for bot in offers.bots if bot.game in (None, game)])
    return list(dict.fromkeys(["random", medium, "ismcts", *others]))


def _about(offer: Offer, stack: Stack, say: Speaker) -> Html:
    return tag("span", "about", worded(say.say(summary_of(offer.item)), stack, say))


def _counts(counts: Sequence[int], say: Speaker) -> Html:
    *fewer, most = sorted(counts)
    is_range = fewer and len(fewer) == most - fewer[0]
    start = f"{fewer[0]}–" if is_range else "".join([f"{count}, " for count in fewer])
    return tag("em", "", start, say.text("{count:player|players}", count=most))


def _form(head: Content, fields: Content, say: Speaker) -> Html:
    back = tag("button", "back", "← ", say.text("All games"), type="button", data_back=True)
    rules = tag("button", "", say.text("Rules"), type="button", data_rules=True)
    close = tag("button", "primary", say.text("Close"), type="button", data_close=True)
    dialog = tag("dialog", "", tag("div", "prose", data_slot="rules", tabindex=0), close)
    send = tag("div", "send", _problem(""), tag("button", "primary", say.text("Open the table")))
    parts = back, tag("div", "head", head, rules), tag("div", "choices", fields, send), dialog
    return tag("form", "set-up", parts, novalidate=True)


def _set_up(name: str, game: Offer, offers: Catalog, language: str) -> Html:
    stack = Stack(game.item, ())
    say, counts = speaker_for(stack, language), game.item.player_counts
    fields, variants = list(_options(stack, say)), []
    for key, offer in named([each for each in offers.variants if each.game == game.name]).items():
        both = Stack(game.item, (offer.item,))
        own = speaker_for(both, language)
        box = tag("input", type="checkbox", name=f"variant:{key}")
        words = tag("b", "", own.say(offer.title)), _about(offer, both, own)
        variants.append(tag("label", "variant", box, words))
        fields.append(tag("div", "", _options(both, own), data_variant=key))
    clocks = {0: say.text("no limit")} | {s: say.text("{n:second|seconds}", n=s) for s in _CLOCKS}
    clock = _field("clock", say.text("Time for a move"), "", "select", options(clocks))
    usual = min(counts, key=lambda count: abs(count - USUAL_SEATS))
    players = _pills("players", say.text("Number of players"), {n: str(n) for n in counts}, usual)
    return _form(
        [picture(game), tag("h1", "", say.say(game.title), tabindex=-1), _about(game, stack, say)],
        [
            _name(say),
            players,
            seat_rows(max(counts), levels(offers, game.name), say),
            variants and _group("variants", say.text("Variants"), tag("div", "variants", variants)),
            tag("details", "", tag("summary", "", say.text("Options")), clock, fields),
        ],
        say,
    )


def _saved_game(say: Speaker) -> Html:
    about = tag("span", "about", say.text("Everyone is told that the deal was chosen."))
    head = tag("h1", "", say.text("Start from a saved game"), tabindex=-1), about
    record = _upload("record", say.text("Its record"), "", None, say)
    return _form(head, [record, _name(say), tag("div", "choices", data_slot="seating")], say)


def seating(players: int, bots: Sequence[str], say: Speaker) -> Html:
    """What there is to choose once a record has been read."""
    moves = _field(
        "moves", say.text("Moves to keep"), say.text("0 is the deal."), inputmode="numeric"
    )
    own = _pills("seat", say.text("Your seat"), {at: str(at + 1) for at in range(players)}, 0)
    return joined([moves, own, seat_rows(players, bots, say)])


def seat_rows(players: int, bots: Sequence[str], say: Speaker) -> Iterator[Html]:
    """Who takes each seat. The page hides the reader's own, and those past the last."""
    takers = {"": say.text("a friend")} | {bot: bot_label(bot, say) for bot in bots}
    for seat in range(players):
        label = say.text("Seat {seat}", seat=seat + 1), tag("small", data_slot=f"seat:{seat}")
        usual = "" if seat == 1 else bots[1]
        yield tag("div", "", _pills(f"seat:{seat}", label, takers, usual), data_seat=seat)


def _name(say: Speaker) -> Html:
    return _field("name", say.text("Your name"), "", autocomplete="nickname")


def _problem(key: str) -> Html:
    return tag("p", "problem", id=f"problem:{key}", data_slot=f"problem:{key}", role="status")


def _group(key: str, label: Content, content: Content) -> Html:
    return tag("fieldset", "", tag("legend", "", label), content, _problem(key))


def _pills(key: str, label: Content, labels: Mapping[Any, str], usual: object) -> Html:
    pills = [
        tag("label", "", tag("input", type="radio", name=key, value=v, checked=v == usual), text)
        for v, text in labels.items()
    ]
    return _group(key, label, tag("div", "pills", pills))


def _field(
    key: str, label: str, about: str, element: str = "input", *inside: Content, **more: object
) -> Html:
    described = f"about:{key} problem:{key}"
    control = tag(
        element, "", inside, name=key, id=f"field:{key}", aria_describedby=described, **more
    )
    note = tag("small", "", about, id=f"about:{key}")
    return tag(
        "div", "field", tag("label", "", label, for_=f"field:{key}"), control, note, _problem(key)
    )


def _upload(key: str, label: str, about: str, example: Content, say: Speaker) -> Html:
    """The page keeps the file, since a browser empties the input if its picker is cancelled."""
    choose = tag("button", "", say.text("Choose a file"), type="button", data_choose=key)
    remove = tag("button", "", say.text("Remove"), type="button", data_remove=key)
    picker = tag("input", type="file", name=key, hidden=True, data_most=LARGEST_FILE)
    row = tag("div", "file", picker, choose, tag("bdi", data_file=key), remove)
    read = tag("div", data_slot=f"read:{key}", role="status")
    return _group(key, label, [tag("small", "", about), example, row, read])


def _options(stack: Stack, say: Speaker) -> Iterator[Html]:
    """Those of the last variant, or with none the game's."""
    for name, setting in stack.settings().items():
        if ("." in name) == bool(stack.variants):
            with suppress(Exception):  # a fault in a plugin's default, which the check will tell
                yield _option(stack, name, setting, say)


def _option(stack: Stack, name: str, setting: Setting[Any], say: Speaker) -> Html:
    facts, key = option(stack, name, setting, setting.default, say), f"option:{name}"
    label = facts["label"] + "".join([f" ({say.say(title_of(v))})" for v in stack.variants])
    about, usual = worded(facts["doc"], stack, say), as_typed(facts["default"])
    if setting._from_file or (len(usual) >= _LONGEST_TYPED and facts["type"] != "string"):
        return _upload(key, label, about, _example(name, setting, facts["default"], say), say)
    if facts["type"] == "boolean":
        return _field(key, label, about, type="checkbox", checked=facts["default"])
    if choices := facts["choices"]:
        labels = {as_typed(each): say.say(each) for each in choices}
        blank = {} if usual in labels else {"": say.text("none")}
        return _field(key, label, about, "select", options(blank | labels, usual))
    # Not type="number", which hands over nothing for a typing mistake.
    keys = {"integer": "numeric", "number": "decimal"}.get(facts["type"])
    return _field(key, label, about, value=usual, inputmode=bounds(facts)[0] >= 0 and keys)


def as_typed(value: object) -> str:
    """An option's value as its field shows it."""
    if isinstance(value, list) and all(type(each) in (int, float) for each in value):
        return ", ".join(map(str, value))
    return value if isinstance(value, str) else "" if value is None else json.dumps(value)


def _example(name: str, setting: Setting[Any], default: object, say: Speaker) -> Content:
    if setting._example_file:
        file, content = (path := Path(setting._example_file)).name, path.read_bytes()
    elif setting._from_file:
        return None
    else:
        file, content = f"{name}.json", json.dumps(default, indent=1, ensure_ascii=False).encode()
    link = f"data:application/octet-stream;base64,{base64.b64encode(content).decode()}"
    return tag("a", "", say.text("Download the usual one, to edit"), href=link, download=file)
