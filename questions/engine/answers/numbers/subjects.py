"""Only the last side of a chain is read as the number, so refuse a chain that is about something else."""

import re
from collections.abc import Iterable
from contextlib import suppress

from questions.engine.errors import InputError
from questions.engine.expressions.syntax.prose.prose import sides
from questions.engine.expressions.syntax.spelling.characters import check_length, plain_text
from questions.engine.expressions.syntax.spelling.vocabulary import spellings_of, split_name
from questions.engine.expressions.syntax.wording import quote

# What a name may carry and still be that name: `p_1`, `p^*`, `p^{(2)}`, `p^{new}` and `p'`, but no power.
_MARKS = r"(?:_(?:\w+|\{[^{}]*\}))?(?:\^?\*|\^(?:\{\([^()]*\)\}|\([01a-z]\)|\{?[*+]\}?|\{?[a-z]{3,}\}?))?'*"
_ARGUMENTS = r"(?: ?\((?P<arguments>.*)\))?"
_LABEL = re.compile(rf"\\?(?P<stem>[^\W\d_]+)(?:_\{{?(?P<index>[0-9]+)\}}?)?(?P<rest>{_MARKS}{_ARGUMENTS})")
_FUNCTION = r"(?:(?:\w+\.|\\)?(?:ln|log[0-9]*|logit|exp|sqrt|abs|sin|cos|tanh?|sigmoid|sigma)|[√σ]|e\^|1/)"
_NAME_STARTS = r"(?:(?<![^\W\d])(?<!\\)(?<!_\{)|(?<=\b[d∂]))"
_PLAIN_SIGNS = re.compile(r"[-0-9./]*")
_TIMES = re.compile(r"(?<=[0-9)]) ?x ?(?=[-0-9.(])")


def check_subject(text: str, label: str, weights: Iterable[str]) -> None:
    """Refuses `1 - p = 0.4` and `ln(p) = 0.4` in a box whose `label`, in LaTeX, is p.

    A weight's name may stand for its value before the update, as in `w - 0.4 = 2.6`, and its power for a step. So
    only a function of it alone is refused, as it is for a label with more to it than a name, such as `L(w_1)`.
    """
    labelled = _LABEL.fullmatch(re.sub(r"\\hat\{(\w)\}", r"\1hat", label))
    if not labelled or not (earlier := _earlier_sides(text)):
        return
    stem = split_name(labelled["stem"])[0]
    name = f"{stem}_{labelled['index']}" if labelled["index"] else stem
    is_fixed = not labelled["rest"] and all(split_name(weight)[0] != stem for weight in weights)
    mention = re.compile(rf"{_NAME_STARTS}{_spelt(name)}(?![\w\u0302])")
    for side in earlier:
        itself = re.fullmatch(
            rf"(?:\\(?:hat|bar|tilde) ?)?[({{]?{_spelt(name)}[)}}]?{_MARKS}{_ARGUMENTS}", side
        )
        if itself and not mention.search(itself["arguments"] or ""):
            return
    for side in earlier:
        is_function = re.fullmatch(rf"{_FUNCTION} ?[({{]?{_spelt(stem)}[0-9]*{_MARKS}[)}}]?", side)
        if is_function or (is_fixed and mention.search(_TIMES.sub("*", side))):
            raise InputError(f"This gives {quote(side)}. Give {quote(name)} itself.")


def _spelt(name: str) -> str:
    return f"(?:{'|'.join(map(re.escape, spellings_of(name)))})"


def _earlier_sides(text: str) -> list[str]:
    """None where the text can't be read as a chain. Reading it as a number then says why."""
    with suppress(InputError):
        check_length(text)
        if not _PLAIN_SIGNS.fullmatch(text):
            return sides(re.sub(r"[^\S\n]+", " ", plain_text(text)))[:-1]
    return []
