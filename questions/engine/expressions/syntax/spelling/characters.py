"""Bring pasted Unicode and LaTeX decoration down to one plain spelling, before any reading starts."""

import re
import unicodedata
from functools import lru_cache

from questions.engine.errors import InputError

MAX_LENGTH = 2500

GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "zeta": "ζ", "eta": "η",
    "theta": "θ", "iota": "ι", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "pi": "π",
    "rho": "ρ", "sigma": "σ", "tau": "τ", "upsilon": "υ", "phi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω",
    "Gamma": "Γ", "Delta": "Δ", "Theta": "Θ", "Lambda": "Λ", "Phi": "Φ", "Psi": "Ψ", "Omega": "Ω",
}  # fmt: skip
VULGAR_FRACTIONS = "½⅓⅔¼¾⅕⅖⅗⅘⅙⅚⅐⅛⅜⅝⅞⅑⅒"

_LOOKALIKES = {
    "-": "−‐‑‒–—―﹘﹣－➖˗⁃⁒",
    "+": "➕",
    "*": "·⋅∙•×✕✖⨯∗⋆・⸱",
    "/": "÷∕⧸➗ᐟ",
    "^": "ˆ",
    "|": "∣│ǀ",
    "'": "′’‘ʹ",
    ".": "٫",
    "Σ": "∑",
    "Δ": "∆",
    **dict(zip("acepxy", "асерху", strict=True)),  # Cyrillic
    "(": "〖",
    ")": "〗",
    " ": "▒",
    "<=": "≤⩽≦",
    ">=": "≥⩾≧",
    "!=": "≠",
}
_PLAIN = {letter: plain for plain, letters in _LOOKALIKES.items() for letter in letters}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴺᐟ"
_STACKED_FRACTION = re.compile("([⁰¹²³⁴⁵⁶⁷⁸⁹]{1,4})[⁄/]([₀-₉]{1,4})")
_RAISED = re.compile(f"[{_SUPERSCRIPTS}]+(?:[.·˙][⁰¹²³⁴⁵⁶⁷⁸⁹]+)?")
_LOWERED = re.compile("[₀-₎ₐ-ₜᵢ-ᵥⱼ]+")
_FONT = re.compile(
    r"\\(?:math(?:rm|it|bf|sf|cal)|text(?:rm|it|bf)?|operatorname\*?|boldsymbol|bm|vec|mbox)\s*\{\s*([^{}]*)\}"
)
_DECORATION = re.compile(
    r"\\(?:left|right)\.|\\(?:left|right)(?![a-z|])|\\[bB]igg?[lr]?(?![a-z])"
    r"|\\(?:q?quad|displaystyle|textstyle|boxed|(?:no)?limits)(?![a-z])|\\[,;:! ()\[\]]|\\hspace\{[^{}]{1,9}\}|[$~]"
)
_SUBSCRIPT = re.compile(r"(?<![ ]) *_ *\{[^{}]{1,24}\}")
_SUBSCRIPT_LAST = re.compile(r"(?<=[^\W\d_])(\^(?:[0-9]|[{(][0-9]{1,4}[})]))(_(?:\w|\{\w{1,8}\}))")
_WOLFRAM_LETTER = re.compile(r"\\\[([A-Z][a-z]+)\]")  # as in \[Eta]
_BRACED_DIFFERENTIAL = re.compile(r"\\partial\{(\w{1,8})\}")
# Without its font, the 1 of `2\mathbf{1}[z > 0]` would join the 2.
_INDICATOR = re.compile(
    r"(?:\\(?:math(?:bf|bbm?|ds)|boldsymbol|bm)\s*(?:\{[1I]\}|1)|[𝟙𝕀]|(?<![𝟎-𝟗])𝟏)\s*_?"
    r"(?=(?:\\left|\\[bB]igl?)?\\?[\[({].{0,200}?(?:[<>=≤≥≠]|\\[lgn][eqt]))"
)
_MEAN = re.compile("([a-z])[\u0304\u0305]")
_BAR = re.compile(r"\\(left|right)\s*(?:\||\\[lr]?vert)|\\([lr])vert")


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise InputError(f"This is too long to read: the limit is {MAX_LENGTH:,} characters.")


def plain_text(text: str) -> str:
    """The text in plain characters. Raises InputError if it is too long to be an answer."""
    check_length(text)
    if not text.isascii() or "\\m" in text or "\\b" in text:
        text = _INDICATOR.sub(" indicator", text)
    if not text.isascii():
        text = _STACKED_FRACTION.sub(lambda found: f"({_plain(found[1])}/{_plain(found[2])})", text)
        text = _RAISED.sub(_exponent, text)
        text = _LOWERED.sub(_subscript, text)
        text = _plain(_MEAN.sub(r"\\bar{\1}", text.replace("ȳ", "y\u0304")))
    if "\\" in text or "$" in text:
        text = _WOLFRAM_LETTER.sub(r" \1 ", text)
        text = _BRACED_DIFFERENTIAL.sub(r"\\partial \1", text)
        text = _BAR.sub(lambda found: "⟦" if (found[1] or found[2])[0] == "l" else "⟧", text)
        text = _DECORATION.sub(" ", _FONT.sub(_unwrapped, text))
    if "_" in text or "{,}" in text:
        text = _SUBSCRIPT.sub(lambda found: "".join(found[0].split()), text).replace("{,}", ",")
        text = _SUBSCRIPT_LAST.sub(r"\2\1", text)
    text = text.strip()
    if len(text) > 2 and text[0] == text[-1] == "`":
        return text.strip("` ")
    return text


def is_blank(text: str) -> bool:
    """Whether nothing can be seen in the text."""
    visible = text.strip()
    if visible[:1].isascii():
        return not visible
    return len(visible) <= MAX_LENGTH and not any(_plain_letter(letter).strip() for letter in visible)


def _unwrapped(found: re.Match[str]) -> str:
    # Without the space, `\eta\mathrm{e}` would run together as `\etae`.
    after_letter = found.string[found.start() - 1 : found.start()].isalpha()
    return " " * after_letter + found[1]


def _exponent(found: re.Match[str]) -> str:
    return "^(" + _plain(re.sub("[·˙]", ".", found[0])) + ")"


def _subscript(found: re.Match[str]) -> str:
    lowered = _plain(found[0])
    return f"_{lowered}" if len(lowered) == 1 else f"_{{{lowered}}}"


def _plain(text: str) -> str:
    return "".join(map(_plain_letter, text))


@lru_cache(maxsize=1024)
def _plain_letter(letter: str) -> str:
    if letter in _PLAIN:
        return _PLAIN[letter]
    if letter in VULGAR_FRACTIONS:
        return letter
    category = unicodedata.category(letter)
    if category == "Cf" or "\ufe00" <= letter <= "\ufe0f":
        return ""
    if category == "Nd":
        return str(unicodedata.digit(letter))
    # Only another font of the same letter is folded: ② is not 2, and ™ is not TM.
    if category[0] in "LZ" or unicodedata.decomposition(letter).startswith(
        ("<wide>", "<small>", "<font>", "<super>", "<sub>")
    ):
        folded = unicodedata.normalize("NFKC", letter)
        if len(folded) == 1:
            return _PLAIN.get(folded, folded)
    return "/" if letter == "⁄" else letter
