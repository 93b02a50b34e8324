"""The checks and the order that let strangers' variants change one game together."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, TypeVar

import attrs

from tabletop_rules.errors import PluginError, SetupError, listing, quote, unknown
from tabletop_rules.rules.base import Rules
from tabletop_rules.rules.class_bodies import clash, latest, marked, rules_of
from tabletop_rules.rules.decorators import Rule
from tabletop_rules.rules.settings import Setting
from tabletop_rules.shapes.tree import signature
from tabletop_rules.variants.changes import NewValue, Override, Redeclaration, Refinement
from tabletop_rules.variants.variant import Variant, is_variant_class

T = TypeVar("T")


@attrs.frozen
class Stack:
    """A game's rules and its variants, in canonical order: a later one wraps an earlier one."""

    base: type[Rules[Any]]
    variants: tuple[Variant, ...]

    @classmethod
    def of(cls, base: type[Rules[Any]], variants: Sequence[Variant]) -> "Stack":
        """Order the variants, and refuse those that do not fit the game or each other."""
        _check_core_rules(base)
        names = {variant.name for variant in variants}
        for variant in sorted(variants, key=lambda variant: variant.name):
            _check_company(variant, names)
            for change in variant.changes:
                _check_change(base, variant, change)
        return cls(base, _ordered(variants))

    def changes(self, kind: type[T]) -> Iterator[tuple[Variant, T]]:
        """The changes of one kind, each with its variant, in order."""
        for variant in self.variants:
            for change in variant.changes:
                if isinstance(change, kind):
                    yield variant, change

    def additions(self) -> Iterator[tuple[str, "type[Rules[Any]] | Variant", Rule[..., Any]]]:
        """The actions and the parts of decisions, each with its owner in words and itself."""
        for owner, part in self.owners():
            rules = part.changes if isinstance(part, Variant) else rules_of(part).values()
            yield from [(owner, part, r) for r in rules if isinstance(r, Rule) and r._adds]

    def defines(self, name: str) -> bool:
        """Whether the game or a variant has changed one of the core's rules."""
        is_changed = any(change.rule._name == name for _, change in self.changes(Override))
        return is_changed or marked(self.base, object)[name] is not vars(Rules)[name]

    @property
    def is_zero_sum(self) -> bool:
        """Whether the game or a variant says that the payoffs sum to zero, and none denies it."""
        said = [variant.zero_sum for variant in self.variants]
        return False not in said and (True in said or self.base.zero_sum is True)

    def intends(self, note: str) -> bool:
        """Whether the game or a variant means this note, or all of its kind."""
        lists = [part.intends for _, part in self.owners()]
        names = [name for each in lists if isinstance(each, tuple | list) for name in each]
        return note in names or note.partition(":")[0] in names

    def owners(self) -> Iterator[tuple[str, type[Rules[Any]] | Variant]]:
        """The game and then each variant, with the words that name it in an error."""
        yield f"game {self.base.name!r}", self.base
        for variant in self.variants:
            yield label(variant), variant

    def settings(self) -> dict[str, Setting[Any]]:
        """Every setting, under the name that a caller uses."""
        own: dict[str, Setting[Any]] = marked(self.base, Setting)
        found = {each._option or name: each for name, each in own.items()}
        for variant in self.variants:
            found |= {f"{variant.name}.{name}": each for name, each in variant.settings.items()}
        return found

    def options(self, given: Mapping[str, object]) -> dict[str, Any]:
        """The value of every setting: the caller's, else a variant's, else the default."""
        settings = self.settings()
        for name in given:
            if name not in settings:
                raise SetupError(unknown("option", name, settings))
        return {
            name: setting._accept(name, given[name])
            if name in given
            else self.default(name, setting)
            for name, setting in settings.items()
        }

    def chosen(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Those of a game's options that a caller must give to load it again."""

        def is_usual(name: str, setting: Setting[Any]) -> bool:
            try:
                return bool(self.default(name, setting) == options[name])
            except PluginError:  # two variants differ on it, and the caller has settled it
                return False

        return {n: options[n] for n, each in self.settings().items() if not is_usual(n, each)}

    def default(self, name: str, setting: Setting[T]) -> T:
        """The value of a setting that the caller has not chosen."""
        owner, proposals = f"the default of {name}", []
        try:
            for variant, change in self.changes(NewValue):
                if self._applies(variant, change.setting, name):
                    owner = label(variant)
                    proposals.append((variant, setting._accept(name, change.value)))
            if not proposals:
                return setting._accept(name, setting.default)
        except SetupError as error:
            raise PluginError(f"{owner} gives a bad value: {error}") from None
        return sole(proposals, f"the setting {name}", f"or choose {name} yourself as an option")

    def _applies(self, variant: Variant, named: Setting[Any], option: str) -> bool:
        """Whether a variant's new value for a setting is one for this option."""
        if named in variant.settings.values():  # which a variant of one base class has too
            owner, _, name = option.partition(".")
            return owner == variant.name and variant.settings.get(name) is named
        # A subclass, such as an old revision of the game, may have declared the setting again.
        is_the_games = _has_setting(self.base, named)
        current = marked(self.base, Setting).get(named._name) if is_the_games else named
        return current is self.settings()[option]


def label(variant: Variant) -> str:
    """The words that name a variant in an error."""
    return f"variant {variant.name!r}"


def sole(proposals: Sequence[tuple[Variant, T]], what: str, fix: str) -> T:
    """The one replacement that these variants agree on."""
    first, value = proposals[0]
    for other, rival in proposals[1:]:
        if rival != value:
            raise PluginError(
                f"variants {first.name!r} and {other.name!r} both replace {what}, differently: "
                f"load only one of them, {fix}"
            )
    return value


def _has_setting(base: type, setting: Setting[Any]) -> bool:
    return any(vars(cls).get(setting._name) is setting for cls in base.__mro__)


def _check_core_rules(base: type[Rules[Any]]) -> None:
    """Refuse a member that has the name of a rule which the engine calls, and cannot be it."""
    members: dict[str, Any] = marked(base, object)
    for name in (*marked(Rules, Rule), "empty_table"):
        ours, theirs = vars(Rules)[name], members[name]
        if theirs is ours:
            continue
        where = f"game {base.name!r}: {base.__name__}.{name}"
        if problem := clash(name, theirs):
            raise PluginError(f"{where} {problem}")
        wanted = list(signature(getattr(ours, "_function", ours)).parameters)
        try:
            signature(getattr(theirs, "_function", theirs)).bind(*wanted)
        except TypeError:
            raise PluginError(
                f"{where} is a rule of every game, called as {name}({', '.join(wanted)}): take "
                "those parameters, or give your method another name"
            ) from None


def _check_company(variant: Variant, names: set[str]) -> None:
    if missing := [repr(name) for name in variant.requires if name not in names]:
        raise PluginError(f"{label(variant)} requires {listing(missing, 'and')}: load that too")
    if rivals := [repr(name) for name in variant.conflicts if name in names]:
        raise PluginError(
            f"{label(variant)} conflicts with {listing(rivals, 'and')}: leave one out"
        )


def _ordered(variants: Sequence[Variant]) -> tuple[Variant, ...]:
    """By name, except where ``before`` and ``after`` say otherwise."""
    named = {each.name: each for each in variants}
    sorter = TopologicalSorter[str]()
    for name, variant in sorted(named.items()):
        sorter.add(
            name, *[n for n in sorted(named) if n in variant.after or name in named[n].before]
        )
    try:
        sorter.prepare()
    except CycleError as error:
        raise PluginError(
            f"variants {listing(map(repr, sorted(set(error.args[1]))), 'and')} have no "
            "order: their `before` and `after` form a cycle, so take one of those out"
        ) from None
    ready: list[str] = []
    done: list[Variant] = []
    while ready := sorted([*ready[1:], *sorter.get_ready()]):
        done.append(named[ready[0]])
        sorter.done(ready[0])
    return tuple(done)


def _check_change(base: type[Rules[Any]], variant: Variant, change: object) -> None:
    if isinstance(change, Override):
        _check_function(base, variant, change)
    elif isinstance(change, NewValue):
        name = change.setting._name
        is_own = change.setting in variant.settings.values()
        if name and not is_own and not _has_setting(base, change.setting):
            raise PluginError(
                f"{label(variant)} replaces {name}, a setting of another game: "
                f"use one of {base.__name__}"
            )
    elif not (isinstance(change, Redeclaration) or (isinstance(change, Rule) and change._adds)):
        raise PluginError(
            f"{label(variant)} lists {quote(change)} among its changes: "
            "a change comes from refine, replace, redeclare, action or decision"
        )


def _check_function(base: type, variant: Variant, change: Override) -> None:
    if is_variant_class(change.rule._owner):
        raise PluginError(
            f"{label(variant)} changes {change.rule}, which is that variant's own: "
            f"only the rules of {base.__name__} are open"
        )
    if not issubclass(base, latest(change.rule._owner)):
        raise PluginError(
            f"{label(variant)} changes {change.rule}, a rule of another game: "
            f"use the rules of {base.__name__}"
        )
    if change.rule._name not in (rules := rules_of(base)):
        raise PluginError(
            f"{label(variant)} changes {change.rule}, but {base.__name__} uses that name for "
            "something else"
        )
    original = rules[change.rule._name]._function
    first = ["rules", "previous"] if isinstance(change, Refinement) else ["rules"]
    first = ["self"] if change.written_in else first
    parameters = list(signature(original).parameters.values())[1:]
    wanted = first + [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    named = [each.name for each in parameters if each.kind is each.KEYWORD_ONLY]
    check_parameters(change.function, wanted, f"{label(variant)} changes {change.rule}", named)


def check_parameters(
    function: Callable[..., Any], wanted: Sequence[str], context: str, named: Sequence[str] = ()
) -> None:
    """Refuse a function that could not be called with these arguments."""
    try:
        signature(function).bind(*wanted, **dict.fromkeys(named))
    except TypeError:
        name = getattr(function, "__name__", None) or quote(function)
        spelt = ", ".join([*wanted, "*", *named] if named else wanted)
        raise PluginError(f"{context} with {name}, which must be a function of ({spelt})") from None
