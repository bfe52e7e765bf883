"""Split a pasted vector or matrix of numbers into its cells."""

import re

from questions.engine.arrays.tree import MAX_ENTRIES
from questions.engine.errors import InputError
from questions.engine.expressions.syntax.prose.prose import sides
from questions.engine.expressions.syntax.prose.surroundings import label_end
from questions.engine.expressions.syntax.spelling.characters import MAX_LENGTH, plain_text
from questions.engine.expressions.syntax.spelling.rewrites import apply_rewrites, rewrite_table
from questions.engine.expressions.syntax.wording import listed

Cells = tuple[tuple[str, ...], ...]

_MAX_LENGTH = 40 * MAX_ENTRIES
_TRANSPOSED = re.compile(r"(?<=[\])}])\s*(?:['′ᵀ]|\.T|\^\s*\{?(?:T|⊤|\\top)\}?)\s*$")
_AMONG_WORDS = re.compile(r"(?:[A-Za-z]{2}|[=:*]|\\(?=\[))[\s*$]*[(\[]|[)\]][\s*$,]*(?:[a-z]{2}|\.\s*$)")
_SCALED = re.compile(r"\*\s*\n")
# What programs put around the entries.
_PRINTED = rewrite_table(
    (r"<tf\.Tensor: .*?numpy=\s*([^<>]+)>", r"\1"),
    (r",\s*(?:grad_fn=<\w+>|(?:dtype|requires_grad|device|weak_type)=[\w.:']+|shape=\([0-9, ]*\))", ""),
    (r"(?<![\w{])(?:[\w.]*(?:[Aa]rray|[Tt]ensor|[Mm]atrix)\s*|c)(?=\()", ""),
    (r"^[0-9]+(?:-element|×[0-9]+) \w+\{.*:$|^ *\[1\](?= +[-0-9])|^ *\[[0-9]+,\]|\[,[0-9]+\]", ""),
    (r"\\boxed\{((?s:.*))\}", r"\1"),
    (r"(?:\\left[(\[]\s*)?\\begin\{\w*(?:matrix|array)\}(?:\{[lcr |]+\})?|⟨|\\langle", "["),
    (r"\\end\{\w*(?:matrix|array)\}(?:\s*\\right[)\]])?|⟩|\\rangle", "]"),
    (r"\\(?:left|right)\b|\s#.*", ""),
    (r"\\\\|@", ";"),
    (r"(?<![^\s=])<([-−0-9., ]+)>", r"[\1]"),
    ("■", ""),  # Word's (■(1&2@3&4))
    flags=re.MULTILINE,
)
# In turn, these leave only cells, with a semicolon or a new line between rows.
_LAYERS = rewrite_table(
    (r"\]\s*,?\s*\[|\)\s*,\s*\(", ";"),
    (r"[\[\]]", ""),
)


def read_array(text: str) -> Cells:
    """The text of each cell, row by row, as NumPy, PyTorch, MATLAB, LaTeX or a spreadsheet gives it.

    A flat list is one row. Read each cell with `read_number`. Raises InputError.
    """
    if len(text) > _MAX_LENGTH:
        raise InputError(f"This is too long to read: an array may have at most {MAX_ENTRIES} entries.")
    if _SCALED.search(text):
        raise InputError("This has a factor in front of it. Multiply that into each entry.")
    text = apply_rewrites(_PRINTED, text)
    text = _without_words(text).strip(" \r\n$`;")
    text, transposed = _TRANSPOSED.subn("", text[label_end(text[:200]) :].strip(" \r\n"))
    if "]" in text and ";" not in text and text.count("[") > 1:
        text = text.replace("\n", " ")  # NumPy wraps a long row
    if text.startswith("{") and "\\" not in text:
        text = text.replace("{", "[").replace("}", "]")
    text = apply_rewrites(_LAYERS, text)
    rows = [_cells(row) for row in re.split(r"[;\n]", text) if row.strip("() \r\t")]
    lengths = [len(row) for row in rows]
    if not rows:
        raise InputError("There are no numbers here.")
    if len(set(lengths)) > 1:
        shown = listed([str(length) for length in lengths[:8]])
        raise InputError(f"A matrix's rows must be equally long, but these have {shown} entries.")
    if sum(lengths) > MAX_ENTRIES:
        raise InputError(f"An array may have at most {MAX_ENTRIES} entries.")
    return tuple(zip(*rows, strict=True)) if transposed else tuple(rows)


def _without_words(text: str) -> str:
    """Only brackets show where an array ends and a sentence begins."""
    if len(text) > MAX_LENGTH or not _AMONG_WORDS.search(text):
        return text
    return sides(plain_text(text.replace("ᵀ", "'")))[-1]


def _cells(row: str) -> tuple[str, ...]:
    """A comma parts cells only if nothing else does, so `0,5 1,5` has two."""
    row = row.strip("() \r,")
    between = next((mark for mark in ("\t", "&", r",\s", r"\s") if re.search(mark, row)), ",")
    cells = re.split({r",\s": r",\s+", r"\s": r"\s+"}.get(between, between), row)
    return tuple(plain_text(cell) for cell in cells)
