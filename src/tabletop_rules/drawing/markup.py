"""Builds HTML in which all that is not an element is text."""

from collections.abc import Iterable
from html import escape
from typing import Final, TypeAlias

_EMPTY: Final = frozenset({"input", "br"})


class Html(str):
    """Markup that has been built here. Any other string is escaped."""

    __slots__ = ()


Content: TypeAlias = str | int | Iterable["Content"] | None


def tag(element: str, classes: str = "", /, *content: Content, **attributes: object) -> Html:
    """An element. An attribute's ``_`` is a ``-``, and ``None`` or ``False`` leaves it out."""
    start = f'<{element} class="{escape(classes)}"' if classes else f"<{element}"
    for name, value in attributes.items():
        if value is not None and value is not False:
            written = "" if value is True else f'="{escape(str(value))}"'
            start += f" {name.rstrip('_').replace('_', '-')}{written}"
    return Html(f"{start}>" if element in _EMPTY else f"{start}>{joined(content)}</{element}>")


def joined(content: Content) -> Html:
    """Text and elements, one after the other."""
    if isinstance(content, Html):
        return content
    if content is None or isinstance(content, str | int):
        return Html("" if content is None else escape(str(content), quote=False))
    return Html("".join([each if type(each) is Html else joined(each) for each in content]))
