"""Rewrite the syntax of other programs in ours. Their names for functions are in `shorthands`."""

import re

from questions.engine.expressions.scope import Scope
from questions.engine.expressions.syntax.spelling.characters import plain_text
from questions.engine.expressions.syntax.spelling.rewrites import apply_rewrites, rewrite_table

_ROWS = r"(?:[nNmM]|len\(\w+\))"
_CASE = r"((?:[^()<>]*[<>])+[^()<>]*|otherwise|else)"
_BEFORE_A_CASE = r"(?= (?:if|when|otherwise)\b)"
_IN_BRACES = r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+"
# These would not survive `plain_text`.
_AS_TYPED = rewrite_table(
    (r"\\\\(?:\[[0-9.]+[a-z]{2}\])?", " ; "),  # a new row in LaTeX
    (r"(?<=\S) ([\u0302\u0304\u0305])", r"\1"),  # Word's y ̂
    (r"\\(?:tag\*?|label)\{[^{}]*\}|\\(?:nonumber|notag)\b", ""),
    # A colour's braces can't be seen, so they group nothing.
    (rf"\\(?:text)?color\{{#?\w+\}}(?:\{{({_IN_BRACES})\}})?", r" \1 "),
    (rf"\\(?:under|over)brace(\{{(?!\s*[-+]){_IN_BRACES}\}})[_^](?:\{{{_IN_BRACES}\}}|\w)", r"\1"),
    ("~=", "!="),
    (
        r"—(?= ?(?:the |[A-Za-z]{2,} [a-z]{2}))(?! ?(?:ln|log|sin|cos|exp|eta|lambda)\b)|–(?= ?(?:[A-Za-z]{2,} ){3})",
        ", ",
    ),
    ("ᵀ", "^T "),
    (r"\\fbox\b", r"\\boxed"),
    (r"\\widehat", r"\\hat"),
)
_PLAIN = rewrite_table(
    # LaTeX
    (r"(?:\\\{\s*)?\\begin\{(?:d?cases\*?|matrix|array\}\s*\{[lcr ]+)\}", "("),
    (r"\\end\{(?:d?cases\*?|matrix|array)\}", ")"),
    (r"(?<![&)])&(?=\s*(?:if|for|when|otherwise|else))|(?<=,)\s*&", " "),
    (r"\\_", "_"),
    (
        r"(?<![\w.])(?:1|I|\\mathbb\{[1I]\})_\{?\(0, ?\+?(?:\\infty|∞)\)\}?\((\w+)\)",
        r"(\1 > 0)",
    ),
    (r"(?<![\w.])(?:1|I)_(?=[{(\[])", " indicator"),
    (r"\{((?:[^{}]|\{[^{}]*\})+)\\over\b((?:[^{}]|\{[^{}]*\})+)\}", r"\\frac{\1}{\2}"),
    (r"\\langle([^,]{1,40}),([^,]{1,40}?)\\rangle|⟨([^,]{1,40}),([^,]{1,40}?)⟩", r"dot(\1\3, \2\4)"),
    # Word
    (r"\(((?:sin|cos|tan|sec)h?|ln|log|σ)\)(?=\^)", r"\1"),
    (r"√\(([0-9]+)&", r"\\sqrt[\1]("),
    ("@(?=.*┤)", " ; "),
    (r"\{\s*[█■]\((.*)\)\s*┤", r"(\1)"),
    (r"\b(otherwise|else)\s*\.(?![0-9])|\.(?=\s*\)$)(?<![0-9]\.)", r"\1"),
    (r"(?<=\s)times(?=\s)(?!(?<=[a-z]{4} times) (?:the )?[a-z]{4,}\b[^(])", "*"),
    (r"(?<=\s)divided by(?=\s)", "/"),
    (r"(?<=[\w)])(?<![A-Za-z]{2}) plus(?=\s)(?! (?:an?|the) [a-z]{2})", " +"),
    (r"(?<=[\w)])(?<![A-Za-z]{2}) minus(?=\s)(?! (?:an?|the) [a-z]{2})", " -"),
    (r"(?<=\)) squared\b", "^2"),
    (rf"\b(?:the )?sum (?:from|over|for) ([ijk]) ?= ?1 to ({_ROWS})(?: of)?(?= )", r"Σ_{\1=1}^{\2}"),
    (r"\bthe sum of\b(?! [a-z]{3,} )", "Σ"),
    (r"\bthe (?:mean|average) of\b(?! [a-z]{3,} )", "(1/n) Σ"),
    # Cases in words
    (r"\b(?:is )?(?:greater|more|bigger|larger) than\b|\bis above\b", ">"),
    (r"\b(?:is )?(?:less|smaller) than\b|\bis below\b", "<"),
    (r"\b(if|when) the [a-z]{4,} (?=[^\s<>]+ ?[<>])", r"\1 "),
    (r"(?<=[<>]) or equal to\b", "="),
    (r"\b(if|for|when) (\w+) ?(?:∈|\\in|in) ?\[([^\[\],]+),([^\[\],]+)\]", r"\1 \3 <= \2 <= \4"),
    (rf"(?i)(?:^|(?<=[,;] )|(?<=and ))one{_BEFORE_A_CASE}", "1"),
    (rf"(?i)(?:^|(?<=[,;] )|(?<=and ))zero{_BEFORE_A_CASE}", "0"),
    (r"(?<=[<>=]) zero\b", " 0"),
    (r"\bif not\.?$", "otherwise"),
    (r"\b(?!it )(\w{1,2}) is positive(?! def| semi)|(?<=for )positive (\w{1,2})\b", r"\1\2 > 0"),
    (r"\b(?!it )(\w{1,2}) is negative(?! def| semi)|(?<=for )negative (\w{1,2})\b", r"\1\2 < 0"),
    (
        r"[,;]\s*(?:and )?(?:undefined|not defined|DNE) (?:at|if|for|when) \w+ ?==? ?[-\w.]+$"
        r"|,\s*(?:Indeterminate|\(nan, True\))",
        "",
    ),
    (rf"^([^<>]+)\s\({_CASE}\)\s*[,;]([^<>]+)\s\({_CASE}\)$", r"\1 if \2; \3 if \4"),
    (r"^if\s*(\([^()]*[<>][^(),]*\))(?=.*\belse\b)", r"if \1 then "),
    (r"([<>]=?[^<>,;→]{1,24})(?:→|⇒|=>|->)", r"\1 then "),
    (r"^(([^=<>]{1,16}=)[^<>]*[<>].*[,;])\s*\2", r"\1"),  # a label before each case
    (r"\((?=[^()]{1,40}\botherwise\)$)(?<=[\w)] \()(.*)\)$", r", \1"),
    (r"(?:(?<=[,;:] )|(?<=otherwise )|(?<=then )|(?<=else ))it(?: is|'s)\b", ""),
    (r"([<>]=? ?[-\w.]+) (?:it is|it's|we get)\b", r"\1,"),
    (r"(?<=\s)where(?=\s(?![a-z]{3} )[^,=]{1,24}[<>])", "if"),
    (r"(?<![\w)\]}] )(?<![\w)\]}])(?:if|IF)(?=\([^()]*[<>=][^()]*,)|\bIf(?=\[)|\bIF(?=\()", "ifelse"),
    (r"^([^{}]*)\{([^{}]*[<>][^{}]*)$", r"\1(\2)"),  # a brace on the left only
    # A sum whose rows are numbered by n
    (r"(?<=_)(\{?)n(?==1\}?\^\{?N)|(?<=[xy]_)(\{?)n", r"\1\2i"),
    # MATLAB and Julia
    (r"(?<![0-9.])\.(?=[-+*/^])|(?<=[a-z]{3})\.(?=\()", ""),
    # Wolfram and SymPy
    (rf",\s*[({{][ijk],\s*(?:1,\s*{_ROWS}|0,\s*{_ROWS}\s*-\s*1)[)}}]", ""),
    (r"Clip\[([^\[\]{}]+),\s*\{([^{}]+)\}\]", r"clip(\1, \2)"),
    (r"\bAbs'", "Sign"),
    (r"Clip\[([^\[\],]+)\]", r"clip(\1, -1, 1)"),
    (r"\bS\.Half\b", "(1/2)"),
    (r"(?<=Which\[)(.*)True,", r"\1"),
    # NumPy, PyTorch and R
    (r"(?m)^( *(?:(?:el)?if .*[<>].*|else)):\s+(?:\w+ = |return )", r"\1 then "),
    (r"\bas\.(?:numeric|integer|double)\b", "float"),
    (r"piecewise\(\w+,\s*\[([^,]+),([^,]+)\],\s*\[([^,]+),([^,]+)\]\)", r"where(\1, \3, \2, \4)"),
    (
        rf"\s+for\s+(?:[ijk]\s+in\s+range\({_ROWS}\)|\(?([a-z])_?i?,\s*([a-z])_?i?\)?\s+in\s+zip\(\1,\s*\2\))",
        "",
    ),
    (r"\.(?:astype|to|type)\([\w.'\"]+\)|\.(?:item|detach)\(\)|,\s*(?:axis|dim)=0", ""),
    (r"\b(?:a_)?min=([^(),]+)(?:(,)\s*(?:a_)?max=|,\s*None(?=\))|(?=\)))", r"\1\2 "),
    (r",\s*None\)", ")"),
    (r"\b(Sigmoid|ReLU|Tanh|Softplus)\(\)(?=\()", r"\1"),
    (r"\bself\.|(?<=\w)\.data\b", ""),
    (r"(?<=\))\s*\|\|?(?=\s*\([^()|]*[<>])", " or "),
    (r"\b(?:lambda_|lamda|lambd)(?!\w)", "lambda"),
)
# In a question without arrays, matrix notation is read as the same sums and products of numbers.
_AS_NUMBERS = rewrite_table(
    (r"\\(?:left|right)?\\?\|(?<=\\\|)|\\[lr]?Vert|[‖∥]", "|"),
    (r"(?<=[a-z)])['′’]\s*\*", " @ "),
    (r"(?<=[)\]])(?:[⁺₊]|[_^](?:\+(?![\w(])|\{\+\}))", ".relu()"),  # the positive part
    ("[⊙∘]|\\\\odot", "*"),
)
# One number is its own transpose.
_TRANSPOSE = re.compile(r"\^\s*(?:[({]\s*(?:T|⊤|\\top|\\intercal)\s*[)}]|T|⊤|\\top|\\intercal)|\.T\b")
_THE_INPUT = re.compile(r"(?<=tive )(?:input|value)s?\b|\b(?:the )?input(?= is\b| ?[<>])")
_HYPOTHESIS = re.compile(  # as in h_θ(x⁽ⁱ⁾)
    r"(?<![^\W\d])[hf](?:_(?:\{[^{}]+\}|\\?[^\W\d_]+))?\s*\(\s*x(?:_?i|_\{i\}|\^\{\(i\)\}|\^\(\(?i\)?\))?\s*\)"
)
_CASES_ON_LINES = re.compile(r"(?:(?<=otherwise)|[<>]=?[^\n<>]{1,40}?)[ \t\r]*(?=\n)")


def translated(text: str, scope: Scope) -> str:
    """The text in plain characters and in our own syntax."""
    text = apply_rewrites(_AS_TYPED if scope.arrays else _AS_TYPED + _AS_NUMBERS, text)
    text = plain_text(text)
    if scope.prediction is not None and not {"h", "f"} & set(scope.declared):
        text = _HYPOTHESIS.sub(" y_hat ", text)
    if scope.rows:
        text = re.sub(rf"(= ?1[)}}]?\s*\^)(?:[({{]{scope.rows}[)}}]|{scope.rows}(?![0-9.]))", r"\1{n}", text)
    if len(scope.declared) == 1:
        text = _THE_INPUT.sub(scope.declared[0], text)
    text = apply_rewrites(_PLAIN, text)
    if "\n" in text and "(" not in text[:1]:
        text = _CASES_ON_LINES.sub(r"\g<0> ;", text)
    return text if scope.arrays or "T" in scope.declared else _TRANSPOSE.sub(" ", text)
