"""Every spelling of a scope's names and functions, so that `2wx_1` is split by the question's own names."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache

from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.syntax.spelling.characters import GREEK
from questions.engine.expressions.syntax.spelling.shorthands import CODE_SPELLINGS
from questions.engine.expressions.tree import ROW_COUNT

Meaning = tuple[str, str]  # a token's kind and value
Vocabulary = Mapping[str, tuple[tuple[str, Meaning], ...]]  # by `initial`, longest spelling first

ROW_INDICES = "ijk"
_GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
_SHORT_GREEK = {"eps": "epsilon", "lam": "lambda", "lmbda": "lambda"}
_PARTS = re.compile(r"([^\W\d_]+)(?:_?([0-9]+)|_([^\W_]+))?")
_LATEX = {
    "\\cdot": ("*", "*"), "\\times": ("*", "*"), "\\ast": ("*", "*"), "\\div": ("/", "/"),
    "\\frac": ("frac", ""), "\\dfrac": ("frac", ""), "\\tfrac": ("frac", ""), "\\cfrac": ("frac", ""),
    "\\{": ("open", "{"), "\\}": ("close", "}"), "\\lbrack": ("open", "["), "\\rbrack": ("close", "]"),
    "\\vert": ("|", "|"), "\\mid": ("|", "|"), "\\sum": ("Σ", ""), "\\Sigma": ("Σ", ""), "Σ": ("Σ", ""),
    "\\bar": ("function", "mean"), "\\overline": ("function", "mean"),
}  # fmt: skip
_OTHER_FUNCTIONS = {
    "sum": "",
    "mean": "avg average",
    "max": "maximum",
    "min": "minimum",
    "pow": "",
    "log": "",
    "softplus": "",
    "heaviside": "step",
}
_CONDITION_WORDS = {
    "if": "if If IF for For when whenever elif elseif",
    "else": r"else Else ELSE otherwise Otherwise elsewhere o/w o.w. True true",
    "then": "then Then THEN ? : ;",
    "and": r"and AND & && ∧ \land \wedge",
    "or": r"or OR ∨ \lor \vee",
    "not": r"not ¬ \neg",
}
_RELATIONS = {
    "<": r"\lt", ">": r"\gt", "<=": r"\le \leq \leqslant", ">=": r"\ge \geq \geqslant", "!=": r"\ne \neq",
}  # fmt: skip
_LIBRARIES = "sp sym sympy jnp jax tf nn F functional scipy special linalg"
_INDEXED = ("_#", "_{#}", "_(#)", "[#]", "^(#)", "^{(#)}", "^((#))")
_ROW_COUNTS = (
    "len(#)",
    "length(#)",
    "Length[#]",
    "numel(#)",
    "#.size",
    "#.size(0)",
    "#.numel()",
    "#.shape[0]",
)
# Only a question with arrays has these. Each is followed by its other spellings.
ARRAY_FUNCTIONS = {
    "norm": "Norm", "trace": "Trace tr Tr \\tr", "diag": "Diag diagflat", "softmax": "Softmax SoftMax",
    "transpose": "Transpose", "inv": "inverse Inverse", "det": "Det \\det", "outer": "", "eye": "identity", "ones": "",
}  # fmt: skip
_ARRAY_SIGNS = {
    "@": ("*", "@"), "⊙": ("*", "⊙"), "⋄": ("*", "⋄"), "†": ("transpose", "†"), "'": ("transpose", "'"),
    "‖": ("|", "‖"), "⦀": ("close", "⦀"), "I": ("name", "[identity]"), "⥠": ("name", "[ones]"),
    "◰": ("row", "i"), "◱": ("row", "j"), "⇂◰": ("row", "column i"), "⇂◱": ("row", "column j"),
    "Matrix": ("call", "float"), "mm": ("call", "dot"), "mv": ("call", "dot"),
}  # fmt: skip
_STEP_INDICES = ("t", "k", "n", "old", "prev", "current")


def split_name(name: str) -> tuple[str, str]:
    """A name's stem and subscript, with a Greek stem spelt out: `beta1` and `β_1` give ("beta", "1")."""
    found = _PARTS.fullmatch(name)
    if found is None:
        return name, ""
    stem = found[1]
    return _GREEK_NAMES.get(stem) or _SHORT_GREEK.get(stem, stem), found[2] or found[3] or ""


@lru_cache(maxsize=512)
def vocabulary(
    names: tuple[str, ...],
    columns: tuple[str, ...],
    words: tuple[str, ...],
    author: bool,
    wide: bool,
    arrays: bool,
    aliases: tuple[tuple[str, Meaning], ...],
) -> Vocabulary:
    """`words` are the scope's own keywords, each a token of its own kind. `aliases` are a course's own letters.

    The `wide` vocabulary is for text that can't be read without it, so its words never hide a product of names.
    """
    meanings = _loose_meanings(names, columns) if wide and not author else {}
    if wide and arrays and not author and ROW_COUNT in names:
        meanings.setdefault("m", ("name", ROW_COUNT))
    meanings |= {word: (word, word) for word in words} | (_array_meanings() if arrays else {})
    meanings |= {spelling: meaning for letter, meaning in aliases for spelling in spellings_of(letter)}
    if "prediction" in words:
        meanings |= dict.fromkeys((*_column_spellings("y_hat"), "y_pred", "pred"), ("prediction", ""))
    for name in names:
        spellings = _column_spellings(name) if name in columns else spellings_of(name)
        meanings |= dict.fromkeys(spellings, ("name", name))
    meanings |= {name: ("name", name) for name in names}
    if "a" in names:
        meanings |= {f"a{name}": ("a-or-arc", name) for name in FUNCTIONS if f"arc{name}" in FUNCTIONS}
    return _indexed(meanings, _WIDE if wide else _COMMON if author and not arrays else _WITH_CODE)


def initial(text: str, position: int) -> str:
    """The character that a spelling is filed under: for a LaTeX command, its backslash and first letter."""
    first = text[position : position + 1]
    return text[position : position + 2] if first == "\\" else first


def _indexed(meanings: Mapping[str, Meaning], under: Vocabulary) -> Vocabulary:
    groups: dict[str, dict[str, Meaning]] = {}
    for spelling, meaning in meanings.items():
        first = initial(spelling, 0)
        if first not in groups:
            groups[first] = dict(under.get(first, ()))
        groups[first][spelling] = meaning
    ordered = {
        first: tuple(sorted(group.items(), key=lambda item: -len(item[0]))) for first, group in groups.items()
    }
    return {**under, **ordered}


def _stems(stem: str) -> Iterator[str]:
    yield stem
    if stem in GREEK:
        yield from (GREEK[stem], f"\\{stem}", f"\\var{stem}")
        yield from (short for short, full in _SHORT_GREEK.items() if full == stem)


def spellings_of(name: str) -> Iterator[str]:
    yield name
    stem, subscript = split_name(name)
    if subscript == "hat" or (len(stem) == 4 and stem.endswith("hat") and not subscript):
        letter = stem.removesuffix("hat")
        yield from (
            f"{letter}hat",
            f"{letter}_hat",
            f"\\hat{{{letter}}}",
            f"\\hat {letter}",
            f"{letter}\u0302",
        )
        yield unicodedata.normalize("NFC", f"{letter}\u0302")
        return
    endings = [f"_{subscript}", f"_{{{subscript}}}", f"_({subscript})"] if subscript else [""]
    if subscript.isdigit():
        endings.append(subscript)
    for start in _stems(stem):
        yield from (start + ending for ending in endings)


def _column_spellings(name: str) -> Iterator[str]:
    stem, subscript = split_name(name)
    for spelling in spellings_of(name):
        yield spelling
        yield f"{spelling}i"
        for row in ROW_INDICES:
            for ending in _INDEXED:
                yield spelling + ending.replace("#", row)
    if subscript:
        for pair in (f"{subscript}i", f"i{subscript}", f"{subscript},i", f"i,{subscript}"):
            yield from (f"{stem}_{pair}", f"{stem}_{{{pair}}}")


def _loose_meanings(names: tuple[str, ...], columns: tuple[str, ...]) -> dict[str, Meaning]:
    """What a student may call a name: `W`, `w_t`, `theta[0]`, `x(i)`, and `N` or `len(x)` for the row count."""
    meanings: dict[str, Meaning] = {"@": ("*", "@")}
    if "e" not in names:
        meanings["E"] = ("constant", "e")
    rates = [name for name in ("eta", "alpha") if name in names]
    if rates and "l" not in names:
        meanings |= dict.fromkeys(("lr", "learning_rate"), ("name", rates[0]))
    parts = set(map(split_name, names))
    for name in names:
        stem, subscript = split_name(name)
        spellings = list(_column_spellings(name) if name in columns else spellings_of(name))
        if stem not in ("e", "l"):  # E is also Euler's number, and L the loss
            spellings += [text[0].upper() + text[1:] for text in spellings if text[0].isascii()]
        if name in columns:
            endings = [
                f"{opening}{row}{closing}" for row in ROW_INDICES for opening, closing in ("()", ("[[", "]]"))
            ]
            counts = ("N", "m", "M", *(text.replace("#", name) for text in _ROW_COUNTS))
            meanings |= dict.fromkeys(counts, ("name", ROW_COUNT))
        else:
            endings = [ending.replace("#", step) for step in _STEP_INDICES for ending in _INDEXED[:3]]
            free = [step for step in "tk" if step not in names]
            endings += [ending.replace("#", step) for step in free for ending in (*_INDEXED[3:], "(#)")]
            endings += [ending.replace("#", f"{step}-1") for step in free for ending in _INDEXED[1:]]
        spellings += [text + ending for text in spellings for ending in endings]
        # Where the names start at 1, `w[1]` may be the first or the second.
        if subscript.isdigit() and (stem, "0") in parts:
            spellings += [f"{start}[{subscript}]" for start in _stems(stem)]
        meanings |= dict.fromkeys(spellings, ("name", name))
    return meanings


def _condition_meanings() -> dict[str, Meaning]:
    words = {word: (kind, word) for kind, spellings in _CONDITION_WORDS.items() for word in spellings.split()}
    return words | {
        word: ("relation", sign) for sign, spellings in _RELATIONS.items() for word in spellings.split()
    }


def _code_meanings() -> dict[str, Meaning]:
    """A "call" is a function only where a bracket follows it."""
    meanings = {f"{library}.": ("library", "") for library in _LIBRARIES.split()}
    for name, spellings in CODE_SPELLINGS.items():
        meanings |= dict.fromkeys(spellings.split(), ("call", name))
    return meanings


def _array_meanings() -> dict[str, Meaning]:
    words = {
        word: ("call", name) for name, others in ARRAY_FUNCTIONS.items() for word in (name, *others.split())
    }
    return words | _ARRAY_SIGNS


def _common_meanings() -> dict[str, Meaning]:
    # An undeclared `beta` is an unknown name, and never b times eta.
    meanings: dict[str, Meaning] = {name: ("unknown", name) for name in GREEK if len(name) > 2}
    aliases = {name: function.aliases for name, function in FUNCTIONS.items()} | _OTHER_FUNCTIONS
    for name, others in aliases.items():
        for word in (name, *others.split()):
            cases = (word, word.capitalize(), word.upper(), f"\\{word}") if word.isascii() else (word,)
            meanings |= dict.fromkeys(cases, ("function", name))
    meanings |= dict.fromkeys(("pi", "Pi", "PI", "π", "\\pi"), ("constant", "pi"))
    meanings |= dict.fromkeys(("np.", "numpy.", "math.", "Math.", "torch."), ("library", ""))
    return meanings | {"e": ("constant", "e"), "Sigma": ("Σ", "")} | _LATEX


_COMMON = _indexed(_common_meanings(), {})
_WITH_CODE = _indexed(_code_meanings(), _COMMON)
_WIDE = _indexed(_condition_meanings(), _WITH_CODE)
