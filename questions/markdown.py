"""The Markdown that questions are written in: CommonMark with tables and $maths$, and without HTML."""

from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from questions.engine.expressions.printing.unicode import latex_to_unicode


def new_parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return parser.use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False, double_inline=True)


def alt_text(image: Token) -> str:
    """An image's description as plain words."""
    return "".join(" " if each.type == "softbreak" else each.content for each in image.children or ()).strip()


@lru_cache(4096)
def plain_text(line: str) -> str:
    """A title, for where nothing can be typeset: `The *best* $\\eta_0$` as `The best η₀`."""
    tokens = new_parser().parseInline(line)[0].children or ()
    pieces = (
        latex_to_unicode(each.content)
        if "math" in each.type
        else " "
        if "break" in each.type
        else each.content
        for each in tokens
    )
    return "".join(pieces) or line
