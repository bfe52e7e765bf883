"""Maths as plain characters, for places that can't typeset it: a window's title, a menu, an SVG or a spreadsheet."""

import re
from collections.abc import Collection

from questions.engine.expressions.syntax.spelling.characters import GREEK
from questions.engine.expressions.syntax.spelling.vocabulary import split_name

SIGNS = GREEK | {
    "varepsilon": "ε", "varphi": "φ", "Sigma": "Σ", "Pi": "Π", "ell": "ℓ", "nabla": "∇", "partial": "∂",
    "sum": "Σ", "prod": "Π", "infty": "∞", "top": "T", "prime": "′", "star": "*", "cdot": "·", "times": "×",
    "odot": "⊙", "pm": "±", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "approx": "≈",
    "in": "∈", "to": "→", "rightarrow": "→", "leftarrow": "←", "dots": "…", "ldots": "…", "cdots": "…",
    "|": "‖", "lVert": "‖", "rVert": "‖", "lvert": "|", "rvert": "|", "mid": "|", "langle": "⟨", "rangle": "⟩",
    ",": " ", ";": " ", "quad": " ", "!": "", "left": "", "right": "", "big": "", "Big": "", "displaystyle": "",
}  # fmt: skip
ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "vec": "\u20d7"}
SCRIPTS = {
    "^": dict(zip("0123456789+-()inktT*′", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁱⁿᵏᵗᵀ*′", strict=True)),
    "_": dict(zip("0123456789+-()ijknt", "₀₁₂₃₄₅₆₇₈₉₊₋₍₎ᵢⱼₖₙₜ", strict=True)),
}
FONT = re.compile(r"text[a-z]*|math[a-z]+|operatorname|boldsymbol|bm")
TOKEN = re.compile(r"\\[A-Za-z]+|\\?.", re.DOTALL)
LONGEST = 200  # tokens. No title or label has more, and each may be one level of recursion


def latex_to_unicode(latex: str) -> str:
    """`\\eta_0^2` as η₀². An unknown command, such as `\\max`, becomes its name."""
    tokens = TOKEN.findall(latex)[:LONGEST][::-1]
    text = ""
    while tokens:
        text += _next(tokens)
    return " ".join(text.split())


def _next(tokens: list[str]) -> str:
    """Take one sign, one {group}, or one command with its arguments, from the end of the list."""
    token = tokens.pop() if tokens else ""
    command = token[1:] if token.startswith("\\") else ""
    if token == "{":
        text = ""
        while tokens and tokens[-1] != "}":
            text += _next(tokens)
        del tokens[-1:]
        return text
    if token in SCRIPTS:
        text, small = _argument(tokens), SCRIPTS[token]
        return "".join(map(small.__getitem__, text)) if set(text) <= set(small) else token + _grouped(text)
    if command in ("frac", "dfrac", "tfrac"):
        return f"{_grouped(_argument(tokens))}/{_grouped(_argument(tokens))}"
    if command == "sqrt":
        return f"√{_grouped(_argument(tokens))}"
    if command in ACCENTS:
        return _argument(tokens) + ACCENTS[command]
    return _argument(tokens) if FONT.fullmatch(command) else SIGNS.get(command, command or token)


def _argument(tokens: list[str]) -> str:
    while tokens and tokens[-1].isspace():
        tokens.pop()
    return _next(tokens)


def _grouped(text: str) -> str:
    is_one = len(text) == 1 or re.fullmatch(r"[0-9.]+|∂?\s*[^\W\d]\w*", text)
    return text if is_one else f"({text})"


def name_to_unicode(name: str) -> str:
    """`theta_1` as θ₁, `lam` as λ and `w1` as w₁."""
    stem, subscript = split_name(name)
    if subscript.isdigit():
        return GREEK.get(stem, stem) + latex_to_unicode(f"_{{{subscript}}}")
    return "_".join(filter(None, (GREEK[stem], subscript))) if stem in GREEK else name


def with_greek(text: str, names: Collection[str]) -> str:
    """Plain words, with those of the question's `names` that stand for Greek letters written as the letters."""
    greek = "|".join(re.escape(name) for name in names if split_name(name)[0] in GREEK)
    if not greek:
        return text
    return re.sub(rf"(?:(?<![\w\\])|(?<=d/d))(?:{greek})\b", lambda found: name_to_unicode(found[0]), text)
