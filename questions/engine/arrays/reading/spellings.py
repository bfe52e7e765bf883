"""Bring the many spellings of matrix notation down to one each, before the text is split into tokens."""

import re
from functools import lru_cache

from questions.engine.errors import InputError
from questions.engine.expressions import Scope
from questions.engine.expressions.scope import Shape
from questions.engine.expressions.syntax.spelling.characters import check_length, plain_text
from questions.engine.expressions.syntax.spelling.rewrites import Rewrites, apply_rewrites, rewrite_table
from questions.engine.expressions.syntax.spelling.vocabulary import spellings_of, split_name

# What a message shows for each mark that is put in here.
AS_TYPED = str.maketrans({"†": "^T", "⋄": "·", "⦀": "‖₁", "⥠": "1", "⇂": "", "◰": "_i", "◱": "_j"})

_ROW_MARKS = {"i": "◰", "j": "◱"}
_TOP = r"(?:⊤|\\top|\\intercal)"
_MATRIX = re.compile(r"\\begin\{(?:[pbB]?matrix|smallmatrix|array\}\s*\{[lcr |]+)\}([^<>]*?)\\end\{\w+\}")
_INNERMOST = re.compile(r"\[((?:[^\[\]<>]|(?<=\w)\[[0-9, ]+\])*+)\]")  # but for indexes
_TRANSPOSE_IN_WORDS = re.compile(r"\b(\w+) transposed?\b(?![(\[]| \(\w+\))(?=( [(\[])?)")
_AXIS = re.compile(r"\b(?:axis|dim)\s*=")
_MAY_HAVE_ROWS = re.compile(r"[_^\[][{( ]*[ij]|[xy]i\b")
_NUMBERS = re.compile(r"[-+\s0-9./eE]*")
_PRINTED_ROW = r"[-0-9.]++(?:[ \t]+[-0-9.]++)++"
# In MATLAB, `[a -b]` has two entries and `[a - b]` has one.
_GAP = re.compile(r"(?<=[\w.)}\]])\s+(?=[\w.(\\]|[-+]\S)")


def _latex_matrix(found: re.Match[str]) -> str:
    rows = [row.replace("&", ", ") for row in found[1].split(";") if row.strip()]
    return " [" + ", ".join(f"[{row}]" for row in rows) + "]"


def _printed_matrix(found: re.Match[str]) -> str:
    """Rows on lines, as MATLAB and SymPy print them. A wide gap parts two entries."""
    rows = filter(None, (line.strip(" \r⎡⎢⎣⎤⎥⎦") for line in found[0].split("\n")))
    return "[" + "; ".join(re.sub(r"  +|\t|(?<=[0-9.]) (?=-?[0-9])", ", ", row) for row in rows) + "]"


# These would not survive `plain_text`.
_BEFORE = rewrite_table(
    (r"\\\\(?:\[[0-9.]+[a-z]{2}\])?", " ; "),
    ("⁻ᵀ", "†^(-1)"),
    ("ᵀ", "†"),
    (r"(?<![0-9])[·⋅∙•]|[·⋅∙•](?![0-9])|\\cdot(?![a-z])", "⋄"),
    (r"\\(?:left|right)\s*(?=\\\||\\[lr]?Vert)|\\(?:mathbf|boldsymbol|bm|bf|vec)\s+(?=[A-Za-z\\])", " "),
    (r"\\\||\\[lr]?Vert|∥", "‖"),
    (r"(?:\\(?:mathbf|mathbb|boldsymbol|bm|vec)\s*(?:\{1\}|1)|[𝟏𝟙])(?!.*[<>≤≥]|.*\\[lg][et])", "⥠"),
    (r"\\math(?:sf|tt|bb)(?=\{[A-Z]\})", r"\\mathrm"),
)
_AFTER = rewrite_table(
    (r"\\odot|\\circ|∘|\.\*", "⊙"),
    (r"\^\{\s*⊙", "**{"),
    (r"\.\^", "**"),
    (r"\.(?=[/'])|(?<= )\.(?=[-+])", ""),
    ("%\\*%", "@"),
    (r"\bcrossprod\((\w+)\)", r"(\1†@\1)"),
    (r"\bcrossprod\((\w+), ?", r"\1†@("),
    (r"(?<![\w.])t\((?=[A-Za-z]\))", "transpose("),
    (r"\{\{[^{}]+\}(?:, ?\{[^{}]+\})+\}", lambda found: found[0].replace("{", "[").replace("}", "]")),
    (r"^\{(?!.*\b(?:if|when|for|else|otherwise)\b)([^{}<>=:]+, [^{}<>=:]+)\}$", r"[\1]"),  # Wolfram's vector
    (r"⊤|\.T\b|\.mT\b|\.(?:t|transpose)\(\)|\.transpose\((?:0, ?1|1, ?0)\)", "†"),
    (r"\.(?:matmul|mm|mv)\(", ".dot("),
    (r"\^\{?\\prime\}?", "'"),
    (r"\b(?:linalg|functional)\.|,\s*dtype=[\w.]+", ""),
    (r"\|\|(?=[^|]*(?:\|\|[^|]*)*$)", "‖"),
    (
        r"‖\s*(\^(?:[0-9]|[{(][0-9][})]))?_(?:([12F])|\{([12F])\})",
        lambda found: _closing_norm(*found.groups("")),
    ),
    (r"(?<=\w)\[([0-9]+)\]\[([0-9]+)\]", r"[\1,\2]"),
    (_MATRIX.pattern, _latex_matrix),
    (r"[(\[]■\((.*)\)\s*[)\]]", lambda found: f"[{found[1].replace('&', ', ').replace('@', '; ')}]"),  # Word
    (rf"⎡[^⎦]*⎦|(?:^|(?<==))\s*{_PRINTED_ROW}(?:\s*\n\s*{_PRINTED_ROW})+$", _printed_matrix),
    (
        r"^\[[^\n;]*,[^\n;]*\](?:\s*\n\s*\[[^\n;]*,[^\n;]*\])+$",
        lambda found: "[" + found[0].replace("\n", ",") + "]",
    ),
    (r"\[:, ?None\] ?[*@] ?(\w+)\[None(?:, ?:)?\]", r"@\1†"),
    (r"\]\s+\[(?=[^\[\]]*\](?:\s*\[[^\[\]]*\])*\s*\])", "], ["),
    (_INNERMOST.pattern, lambda found: _matlab_matrix(found[1])),
)


def _closing_norm(power: str, bare: str, braced: str) -> str:
    return ("⦀" if "1" in (bare, braced) else "‖") + power


def _transposed(found: re.Match[str], shapes: dict[str, Shape]) -> str:
    """Before a bracket, the word may be the function, unless it follows a matrix that is not square."""
    name, bracket = found.groups()
    shape = shapes.get(name, ())
    return f"{name}†" if shape and (bracket is None or len(set(shape)) == 2) else found[0]


def _matlab_matrix(inside: str) -> str:
    """`1 2; 3 4` as nested lists. Without a semicolon, spaces part only numbers, as `[X w - y]` is a bracket."""
    if ";" not in inside and not (_NUMBERS.fullmatch(inside) and _GAP.search(inside)):
        return f"[{inside}]"
    rows = [row.strip() for row in re.split(";" if ";" in inside else "\n", inside) if row.strip()]
    return "[" + ", ".join(f"[{row if ',' in row else _GAP.sub(', ', row)}]" for row in rows) + "]"


@lru_cache(maxsize=256)
def _by_names(declared: tuple[str, ...], arrays: tuple[tuple[str, Shape], ...]) -> Rewrites:
    """The spellings that give way to a question's own names."""
    top = "|".join([_TOP, *(letter for letter in "Tt" if letter not in declared)])
    rewrites = rewrite_table(
        (rf"\^\s*(?:[({{]\s*(?:{top})\s*[)}}]|{_TOP}|(?!t[a-z]{{2}})(?:{top}))", "†"),
        (rf"\^\s*(?:[({{]\s*-\s*(?:{top})\s*[)}}]|-(?:{top}))", "†^(-1)"),
    )
    if "I" not in declared:
        rewrites += rewrite_table((r"I_(?:(\w)|\{(\w+)\})", r" eye(\1\2)"))
    if array := "|".join(name for name, _ in arrays):  # Wolfram's Transpose[X].y
        rewrites += rewrite_table(
            (rf"Transpose\[({array})\]", r"\1†"),
            (rf"(\b(?:{array})|[†)\]])\.(?=(?:{array})\b|\()(?!T\b|t\()", r"\1@"),
        )
    layers = {stem for stem, subscript in map(split_name, declared) if subscript}
    for name, shape in arrays:
        counts = [
            (rf"len\({name}\)|Length\[{name}\]", shape[0]),
            *(
                (rf"{name}\.shape\[{axis}\]|{name}\.size\({axis}\)|(?<!\.)size\({name}, ?{axis + 1}\)", size)
                for axis, size in enumerate(shape)
            ),
        ]
        if len(shape) == 1:
            counts += [(rf"(?:length|numel)\({name}\)|{name}\.(?:numel\(\)|size\b(?!\())", shape[0])]
        rewrites += rewrite_table(*[(count, f"({size})") for count, size in counts])
        stem, subscript = split_name(name)
        if subscript.isdigit():
            owner = "|".join(map(re.escape, spellings_of(stem)))
            layer = rf"\^(?:\{{[(\[]{subscript}[)\]]\}}|\(\({subscript}\)\)|\[{subscript}\])"
            rewrites += rewrite_table((rf"({owner}){layer}", rf"\1_{{{subscript}}}"))
        elif stem not in layers:
            owner = "|".join(map(re.escape, spellings_of(name)))
            if len(shape) == 1:
                # MATLAB's x(2) is an entry only in a matrix; elsewhere it may be a product.
                rewrites += rewrite_table((rf"\b({owner})\(([0-9])\)(?=[^\[]*\];?$)", r"\1[\2]"))
                rewrites += rewrite_table((rf"(?:⊗|\\otimes)\s*({owner})(?![\w†\[^])", r"@\1†"))
                rewrites += rewrite_table((rf"(?<!ex)({owner})(?:_?([0-9]+)|_\{{([0-9]+)\}})", r"\1[\2\3]"))
            else:
                rewrites += rewrite_table(
                    (rf"({owner})(?:_?([0-9])([0-9])|_\{{([0-9]+?),?([0-9]+)\}})", r"\1[\2\4,\3\5]")
                )
    # Angle brackets hold a vector's entries, unless an array in them makes it an inner product.
    whole = "|".join(re.escape(text) for name, _ in arrays for text in spellings_of(name)) or "⟨"
    entries = rf"(?:(?>\\frac|exp|(?!(?:{whole})(?!\[))[^⟨⟩]))+"
    product = r"\s*[a-z], ?[a-z]\s*(?:⟩|\\rangle)[^.]"  # of two numbers, as in σ(⟨w, x⟩)
    return rewrites + rewrite_table((rf"(?:⟨|\\langle)(?!{product})({entries})(?:⟩|\\rangle)", r"[\1]"))


@lru_cache(maxsize=256)
def _by_rows(declared: tuple[str, ...], arrays: tuple[tuple[str, Shape], ...]) -> Rewrites:
    """A mark for the index of xᵢ, x⁽ⁱ⁾ or X[i, :]. The `⇂` before it says that the row stands as a column."""
    if any(re.search("^[ij]$|_[ij]", name) for name in declared):
        return []

    def marks(found: re.Match[str]) -> str:
        return found["sum"] or "".join(_ROW_MARKS.get(letter, "") for letter in found[0])

    sizes = "|".join({str(size) for _, shape in arrays for size in shape} | {"n"})
    mark = f"[{''.join(_ROW_MARKS.values())}]"
    index = r"[ij](?:,? ?[ij]|, ?:)?"
    return rewrite_table(
        (rf"_[{{(]?([ij]) ?= ?1[}})]?\s*\^(?:\{{(?:{sizes})\}}|\((?:{sizes})\)|{sizes})", r"_\1 "),
        (rf"\sfor [ij] in range\((?:{sizes}|\((?:{sizes})\))\)", ""),
        (rf"\^\{{\(([ij])\)\s*(?:T|{_TOP})\}}", r"_\1†"),
        (r"(?<![A-Za-z]{2})(?<!\\)([xy])i\b", r"\1_i"),
        (
            rf"(?P<sum>(?:Σ|[Ss]um|Sigma)\s*_\s*[{{(]?\s*[ij])|_(?:[ij]{{1,2}}|\{{{index}\}}|\({index}\))|\[{index}\]"
            r"|\^(?:\([ij]\)|\{\([ij]\)\}|\(\([ij]\)\))",
            marks,
        ),
        (rf"(?<=\w)†({mark})", r"\1†"),
        *[
            (rf"{name.lower()}(?={mark})", f"{name}⇂")
            for name, shape in arrays
            if len(shape) == 2 and name.lower() not in declared
        ],
    )


def plain_array_text(text: str) -> str:
    """As `plain_text`, but it keeps the signs that only arrays have."""
    check_length(text)
    if not text.isascii() or "\\" in text:
        text = apply_rewrites(_BEFORE, text)
    return plain_text(text)


def in_one_spelling(text: str, scope: Scope) -> str:
    text = plain_array_text(text)
    if _AXIS.search(text):
        raise InputError(
            "`axis` can't be used here. To add up along one axis, multiply by ones, as in `X^T ones(n)`."
        )
    arrays = tuple((name, shape) for name, shape in scope.shapes if shape)
    if not scope.author:
        text = _TRANSPOSE_IN_WORDS.sub(lambda found: _transposed(found, dict(arrays)), text)
    rows = _by_rows(scope.declared, arrays) if not scope.columns and _MAY_HAVE_ROWS.search(text) else []
    return apply_rewrites((*_by_names(scope.declared, arrays), *rows, *_AFTER), text)
