"""Take away the markup and the labels around a pasted answer. Words around it are left for `prose`."""

import re

from questions.engine.errors import InputError
from questions.engine.expressions.syntax.spelling.rewrites import rewrite_table
from questions.engine.expressions.syntax.wording import quote

_SCRIPT = r"(?:\s?[_^](?:\{[^{}=]{1,16}\}|\(\(?[^()=]{1,8}\)?\)|\*|\w{1,12}+))"
_WORD = rf"(?:\\?[^\W\d_][^\W_]{{0,15}}+|\\hat\s?\{{\w\}})\u0302?{_SCRIPT}{{0,2}}\*?"
_AT = r"(?:\s?\(-?[\w\s,.\\{}]{1,24}\))?"
_D = r"(?:d|∂|δ|\\partial)\s*"
NAMES_A_DERIVATIVE = re.compile(r"[/'∇]|frac|nabla")
_LABEL_MARK = re.compile(r"[=≈←<:]|\\(?:approx|leftarrow|gets)")
_LABEL = re.compile(
    rf"""\s*(?:
        \(?{_D}(?:{_WORD}{_AT})?\)?\s*/\s*\(?{_D}{_WORD}\)?(?:\s*[A-Z]|\s*[(\[][A-Z]{_AT}[)\]])?{_AT}
      | \\[dt]?frac\s*\{{\s*{_D}(?:{_WORD}{_AT})?\s*\}}\s*\{{\s*{_D}{_WORD}\s*\}}(?:\s*[A-Z])?{_AT}
      | (?:∇|∂|\\nabla|\\partial|\\Delta|grad\b|gradient\b){_SCRIPT}?\s*(?:{_WORD})?{_AT}
      | (?:[A-Za-z]{{3,12}}\s){{0,2}}{_WORD}(?:'{{1,2}}|\^\{{?\\prime\}}?)?{_AT}
    )?\s*(?::=|=|≈|←|<-(?=\s)|\\approx|\\leftarrow|\\gets|(?<!\s):(?=\s))(?!=)""",
    re.VERBOSE,
)
_PART_LABEL = re.compile(r"\s*(?:\(([a-d])\)|[a-d]\))\s+(?![+*/^·×]|[-−]\s)(?=\S)")
_DASH = re.compile(r"[A-Za-z ]*[Aa]ns(?:wer)? ?- ")  # a minus sign, or only punctuation
_MARKUP = rewrite_table(
    # Markdown
    (r"```(?:[a-z]+(?=\n)|python|latex|matlab)?|`|\A(?:python|latex|matlab)\s", " "),
    (r"^ *(?:[-*]|[0-9]\.) (?=\*\*[A-Za-z ]+(?::\*\*|\*\*:)|[A-Z][a-z ]{4,}: )", ""),
    (r"(?:^ *|(?<=[A-Za-z]{2} )|(?<=[:=≈,.] ))(\*{1,3}|__?)(?!\*)(.+?)(?<![*_])\1(?=$|[.,:;!]| )", r"\2"),
    (r"(?<!\S)[\"“](.+)[\"”]|\A'(.+)'\Z", r"\1\2"),
    (r"[✓✔✅∎☺❤\U0001f300-\U0001faff]|\\checkmark|\s[:;]-?[)D](?!\S)", " "),
    # A console's prompt, with what was typed at it if the result follows. In `> 0.2` the sign may mean "more than".
    (
        r"^ *(?:>>>?|julia>|In ?\[[0-9]+\]:=?"
        r"|>(?= (?:[A-Za-z].*\n|[^\W\d][\w/]* ?(?:[=:]|<-)|[A-Z][a-z]* [a-z]{2})))"
        r"(?:.*\n(?=\s*[^\s>]))?",
        "",
    ),
    (
        r"^ *(?:#+(?= ?\w.*\Z)|•|\(%o[0-9]+\)|Out ?\[[0-9]+\](?://\w+)?[:=]|(?i:ans(?:wer)?|q?[0-9]|[iv]+)\)(?= ))",
        "",
    ),
    # Code
    (
        r"(?:^|(?<=\s))(?:#|%(?= ?[a-z]))[^\n]*|(?<=\s)// [a-z]{3}.*|^(?:import|from \w+ import|syms) .*",
        "",
    ),
    (
        r"\blambda \w+(?:, ?\w+)*:|\bdef \w+\([\w, ]+\):|\breturn\b"
        r"|(?:(?<![\w)] )(?<![\w)])@|\bfunction ?)\([\w, ]+\)",
        " ",
    ),
    (
        r"^ *(?:\w+\.)?(?:print|diff|expand|simplify|factor|solve)\(.+\)\n|^ *print(?:ln)? ?\((.+)\)$",
        r"\1",
    ),
    # The signs in `w*=3` and `w^+=3` belong to the name.
    (r"\b(\w+) ?((?<![_^])[-+/]|(?<= )\*)= ?([^\n;]+)", r"\1 \2 (\3)"),
    # LaTeX, with all that is left of `\boxed{g = 2w}`
    (r"\\(?:begin|end)\{(?:equation|align|aligned|gather)\*?\}|(?:;\s*)?&(?==)|\\sim\b|[~∼]", " "),
    (
        r"(?:^|(?<=[a-z:]{2} ) *)\{([^{}]*(?:\{(?:[^{}]|\{[^{}]*\})*\}[^{}=]*)*"
        r"=(?:[^{}<>]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}(?=\s*\.?$)",
        r"\1",
    ),
    # Punctuation that looks like maths
    (
        r"\s(?:<-+|←|-+(?= (?:this|that|it|i|I|so|which|since|because|hope|by|using|see|just)\b))"
        r" (?=[A-Za-z]{2,} [a-z]|I )",
        ", ",
    ),
    (r"(?<=[0-9])(?=(?:dp|sf|d\.p|s\.f)\b|\([0-9] ?[ds]\.?[pf])", " "),
    (r"(?<=[0-9}]) \( ?(?:[≈=]|\\approx)[^()]{1,24}\)", ""),
    flags=re.MULTILINE,
)


def label_end(text: str) -> int:
    """Where a leading label such as `dL/dw =` or `w₁ ≈` ends in plain text, or 0 if there is none."""
    found = _LABEL_MARK.search(text) and _LABEL.match(text)
    if not found:
        return 0
    # As in `g = L'(w) = …`. A second plain word would be part of the answer.
    second = _LABEL.match(text, found.end())
    return second.end() if second and NAMES_A_DERIVATIVE.search(second[0]) else found.end()


def without_part_label(text: str, declared: tuple[str, ...] = ()) -> str:
    """`2x` for `(a) 2x`, unless the question has an a."""
    label = _PART_LABEL.match(text)
    if label and label[1] in declared:
        raise InputError(
            f"`({label[1]})` has two readings here. Leave out the part's label, or write `{label[1]}*` to multiply."
        )
    return text[label.end() :] if label else text


def without_markup(text: str) -> str:
    if _DASH.match(text):
        raise InputError(f"The dash in {quote(text)} has two readings. Give the answer without the word.")
    for pattern, replacement in _MARKUP:
        text = pattern.sub(replacement, text).strip()
    return text
