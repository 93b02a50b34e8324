"""Tells a module's constants from its caches, counters and clocks, by its source."""

import ast
import inspect
import sys
from collections import Counter
from collections.abc import Iterator
from importlib.util import resolve_name
from typing import Final

_BUILDERS: Final = {
    *("abs", "dict", "enumerate", "float", "int", "len", "list", "max", "min", "range", "sorted"),
    *("str", "sum", "tuple", "zip", "fromkeys", "items", "keys", "split", "values"),
    *("Counter", "Decimal", "Fraction", "MappingProxyType", "SimpleNamespace"),
}
_CHANGERS: Final = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "insert", "pop", "popitem"),
    *("popleft", "remove", "reverse", "setdefault", "sort", "subtract", "update"),
}


def is_constant(module: str, name: str) -> bool:
    """Whether every import gives this name the same value, and its module never changes that.

    The name of a class's attribute is dotted. In doubt, the answer is no.
    """
    try:
        return _Source(module).is_constant(name)
    except (LookupError, OSError, TypeError, SyntaxError, ImportError, RecursionError):
        return False


class _Source:
    def __init__(self, module: str) -> None:
        self._module = sys.modules[module]
        tree = ast.parse(inspect.getsource(self._module))
        body = [each for each in tree.body if not _is_main_guard(each)]
        bindings = [*_bindings(body, "")]
        times = Counter([name for name, _, _ in bindings])
        self._statements = {name: statement for name, statement, _ in bindings if times[name] == 1}
        targets = {target for _, _, target in bindings}
        nodes = [node for each in body for node in ast.walk(each) if node not in targets]
        self._changed = {name for node in nodes for name in _changed_by(node)}

    def is_constant(self, name: str) -> bool:
        if name.rpartition(".")[2] in self._changed:
            return False
        match self._statements.get(name):
            case ast.Assign(value=value) | ast.AnnAssign(value=ast.expr() as value):
                return not _is_empty(value) and self._is_plain(value)
            case ast.FunctionDef(decorator_list=[]):
                return True
            case ast.ImportFrom(module=module, names=names, level=level):
                origin = resolve_name("." * level + (module or ""), self._module.__package__)
                own = next(each.name for each in names if name == (each.asname or each.name))
                return _Source(origin).is_constant(own)
        return False

    def _is_plain(self, value: ast.expr) -> bool:
        """Whether it is made of literals and constants alone, and takes no order from a set."""
        match value:
            case ast.Call(func=ast.Name(id="set" | "frozenset"), args=[inner]):
                return self._is_plain(inner)
        nodes = [*ast.walk(value)]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        calls = [node.func for node in nodes if isinstance(node, ast.Call)]
        known = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        return (
            not any(isinstance(node, ast.Set | ast.SetComp) for node in nodes[1:])
            and all(_last(call) in _BUILDERS or self._is_record(_last(call)) for call in calls)
            and all(n in calls or n.id in known or self._is_ordered(n.id) for n in names)
        )

    def _is_ordered(self, name: str) -> bool:
        value = getattr(self._module, name, None)
        return not isinstance(value, set | frozenset) and self.is_constant(name)

    def _is_record(self, name: str) -> bool:
        """Whether this names a class that has fields with plain defaults, and no methods."""
        cls = self._statements.get(name)
        return isinstance(cls, ast.ClassDef) and all(
            isinstance(each, ast.Expr | ast.Assign | ast.AnnAssign)
            and (each.value is None or self._is_plain(each.value))
            for each in cls.body
        )


def _bindings(body: list[ast.stmt], prefix: str) -> Iterator[tuple[str, ast.stmt, ast.AST]]:
    """Each name that a body always binds, with the statement and the node that does so."""
    for statement in body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name() as target])
                | ast.AnnAssign(target=ast.Name() as target)
            ):
                yield prefix + target.id, statement, target
            case ast.Assign(targets=[ast.Tuple(elts=parts)], value=ast.Tuple(elts=values)):
                pairs = zip(parts, values, strict=False)
                yield from _bindings([ast.Assign([part], value) for part, value in pairs], prefix)
            case ast.ImportFrom(names=aliases) if not prefix:
                yield from [(each.asname or each.name, statement, each) for each in aliases]
            case ast.FunctionDef(name=name):
                yield prefix + name, statement, statement
            case ast.ClassDef(name=name, body=inner):
                yield prefix + name, statement, statement
                yield from _bindings(inner, f"{prefix}{name}.")


def _changed_by(node: ast.AST) -> Iterator[str]:
    """The names whose values this node may replace or alter."""
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()) | ast.FunctionDef(name=name):
            yield name
        case ast.alias(name=name, asname=other):
            yield other or name
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            yield from _path(node)
        case ast.Attribute(attr=method, value=holder) if method in _CHANGERS:
            yield from _path(holder)


def _path(node: ast.AST) -> Iterator[str]:
    """The names in an expression such as ``a.b[key].c``."""
    yield _last(node)
    if isinstance(node, ast.Attribute | ast.Subscript):
        yield from _path(node.value)


def _last(node: ast.AST) -> str:
    return str(getattr(node, "id", None) or getattr(node, "attr", ""))


def _is_empty(value: ast.expr) -> bool:
    """Whether it is a container that waits to be filled, or a place for what is loaded later."""
    return ast.unparse(value) in ("{}", "[]", "None") or (
        isinstance(value, ast.Call) and ast.unparse(value) in [f"{each}()" for each in _BUILDERS]
    )


def _is_main_guard(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"
