"""Markdown in a terminal."""

from rich.console import Console

_WIDEST = 100


def show_markdown(console: Console, text: str) -> None:
    """Print it with plain headings, in lines that are short enough to read."""
    from rich.markdown import Markdown
    from rich.theme import Theme

    theme = Theme({"markdown.code": "cyan", "markdown.h1": "bold", "markdown.h2": "bold"})
    with console.use_theme(theme):
        console.print(Markdown(text, hyperlinks=False), width=min(console.width, _WIDEST))
    console.print()
