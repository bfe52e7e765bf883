"""Read a number as people type one, and mark it."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from questions.engine.answers.numbers.tolerance import Tolerance
from questions.engine.answers.results import BLANK, Reading, Result, Status
from questions.engine.arithmetic.number_types.balls import UndefinedError
from questions.engine.arithmetic.number_types.decimals import to_decimal
from questions.engine.arithmetic.number_types.fractions import evaluate_exact
from questions.engine.arithmetic.numerals import to_fraction
from questions.engine.arithmetic.symbolic.closed_forms import is_rational
from questions.engine.errors import InputError, QuestionError
from questions.engine.expressions import (
    Divide,
    Expression,
    Multiply,
    Negate,
    Number,
    Power,
    Scope,
    parse,
    to_latex,
)
from questions.engine.expressions.syntax.prose.prose import sides
from questions.engine.expressions.syntax.prose.surroundings import without_part_label
from questions.engine.expressions.syntax.spelling.characters import (
    VULGAR_FRACTIONS,
    check_length,
    is_blank,
    plain_text,
)
from questions.engine.expressions.syntax.spelling.digits import read_numeral
from questions.engine.expressions.syntax.spelling.rewrites import apply_rewrites, rewrite_table
from questions.engine.expressions.syntax.wording import quote

Setting = str | int | float | Fraction | Decimal

_MAX_DIGITS = 20_000
_LEAST_POWER = 1000  # a smaller power, such as 3^2, is arithmetic left undone

_PLAIN = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]{1,20})?")  # nearly every answer, so it skips the rest
_DIGITS = r"(?:[0-9]++(?:[.,][0-9]++)*+\.?|[.,][0-9]++)"
_POWER = r"\s*(?:\^|\*\*)\s*(?:(?P<bare>[-+]?\s*[0-9]+)|[({]\s*(?P<held>[-+]?\s*[0-9]+)\s*[)}])"
_DECIMAL = re.compile(rf"(?P<digits>{_DIGITS})(?:\s*[eE](?P<bare>[-+]?[0-9]+)|…)?")
_SCIENTIFIC = re.compile(rf"(?:(?P<digits>{_DIGITS})\s*(?:[*xX]|\\times|\\cdot)\s*)?10{_POWER}")
_WHOLE_POWER = re.compile(rf"(?P<base>[0-9]+){_POWER}")
_PART = rf"[-+]?\s*{_DIGITS}"
_FRACTIONS = (
    re.compile(rf"(?:(?P<whole>[0-9]+)\s+)?(?P<above>{_DIGITS})\s*/\s*(?P<below>{_PART})"),
    re.compile(
        rf"(?P<whole>)(\()?\s*(?P<above>{_PART})\s*(?(2)\))\s*/\s*(\()?\s*(?P<below>{_PART})\s*(?(4)\))"
    ),
    re.compile(
        rf"(?P<whole>[0-9]+)?\s*\\[dt]?frac\s*\{{\s*(?P<above>{_PART})\s*\}}\s*\{{\s*(?P<below>{_PART})\s*\}}"
    ),
    re.compile(r"(?P<whole>[0-9]+)?\s*\\[dt]?frac\s*(?P<above>[0-9])\s*(?P<below>[0-9])"),
)
_VULGAR = re.compile(f"([0-9]*)\\s*([{VULGAR_FRACTIONS}])")
_SPACED_GROUPS = re.compile(r"(?:[1-9][0-9]{0,2}(?:[ '][0-9]{3})+|[0-9]+)(?:[.,](?:[0-9]{3} )*[0-9]+)?")
_BRACKETED = re.compile(r"\(([^()]*)\)|\{([^{}]*)\}")
_RAISED_POINT = re.compile("[0-9]·[0-9]")
# Nobody multiplies by 0 or by 05, so here a raised dot is a decimal point.
_SURELY_A_POINT = re.compile(r"(?<=(?<![0-9.,])0)·(?=[0-9])|(?<=[0-9])·(?=0[0-9])")
_RECURRING = re.compile(r"([0-9]{0,20})[.,]([0-9]{0,20})\\(?:overline|bar|dot)\s*\{?([0-9]{1,20})\}?")
_STEPS = "(?:update|step|iteration|epoch)s?"
# How programs and people dress one number, and what to read in its place.
_PRINTED = rewrite_table(
    (r"<?tf\.Tensor: .*numpy=([^<>]+)>$|tf\.Tensor\(([^,]+), shape=.*\)$", r"\1\2"),
    (r", ?(?:grad_fn=<\w+>|(?:dtype|requires_grad|device|weak_type)=[\w.:']+)", ""),
    (r"\b(?:\w+\.)?(?:Fraction|Rational)[(\[](-?[0-9]+), ?([0-9]+)[)\]]", r"\1/\2"),
    (
        r"\b(?:\w+\.)?(?:[Ff]loat|int|[Tt]ensor|[Aa]rray|Matrix|Decimal|mpf)[0-9]*\('?([^(),']+)'?\)",
        r"\1",
    ),
    (r"^\[?\{+'?\w+'? ?(?:->|:) ?([^{},]+)\}+\]?$", r"\1"),
    (r"^\(([^(),]+),\)$", r"\1"),
    (r"^\((0 < \w+)\) & \((\w+ <=? .+)\)$", r"\1 & \2"),
    (rf"(?i)\bat least (?=[0-9]+ {_STEPS})|^[knt] ?>= ?(?=[0-9]+$)", ""),
    (rf"(?<=[0-9])(?:st|nd|rd|th)(?= {_STEPS}\.?$)", ""),
    (r"(?m)^\[1\] (?=[-0-9])", ""),
    (r"(?<![^\s=])(?<![0-9)] )\[+ ?([^\[\], ]+) ?\]+(?=\.?$)", r"\1"),
    (r"(?<=[0-9.])(?:(?:`[0-9.]*)?\*\^|f(?=-?[0-9]+$))", "e"),
    (r"(?<=[0-9.])(?:`[0-9.]*|f)$", ""),
    (r"(?<=[0-9])(?:\.\.\.| ?\\l?dots)", "…"),
    (r"(?i)(?<![0-9)] )\b(?:minus|negative) (?=[0-9.]+(?:$|,| [a-z]))", "-"),
)
_RATE = r"(?:\\?(?:eta|alpha|gamma)|[ηαγ]|lr|(?:the )?(?:learning[ _])?rate|step size)"
_BELOW = (
    r"(?:<=?|\\l(?:t|eq?)\b|(?:strictly )?(?:(?:less|smaller|lower) than|below|under|up to|at most"
    r"|(?:can)?not exceed|no (?:more|larger|greater) than))"
)
_ABOVE = r"(?:>=?|(?:greater|larger|bigger|more) than|above|over|beyond|exceeds)"
# Each way to state a bound on the rate, up to the bound itself.
_BOUND = re.compile(
    rf"(?:^|(?<=[a-z]{{2}} )|(?<=[,:.⇒→] )|(?<=\{{)|(?<==> )|(?<=\n))(?:(?:for|if|when|any|all) )*"
    rf"(?:(?:0 ?{_BELOW} ?(?:{_RATE} (?:&&?|and) )?)?(?:{_RATE}s?|anything)"
    r"(?: (?:must|should|can|only|has|needs|to|is|be|stays?))*"
    rf" ?(?:{_BELOW}|between 0 and)"
    rf"|(?:{_RATE} ?(?:∈|\\in|in) ?|^(?:Interval\.\w+)?)[(\]] ?0 ?(?:, |;|,(?=[0-9]+[./]|\\))(?P<within>[^<>]+)[)\[])"
    rf"|^(?P<before>[^<>=]+)>=? ?{_RATE}(?: ?>=? ?0)?$"
    rf"|\bconverges (?:is just )?{_BELOW}"
    rf"|\b(?:diverges|unstable) (?:(?:for|if|when|once) {_RATE}s? (?:is )?)?{_ABOVE}"
    rf"|\b(?:{_RATE}s?|anything) {_ABOVE}(?= \S+ (?:will )?diverge)",
    re.IGNORECASE,
)
# `less than 0.2` doesn't name the rate, so it is a bound only where the question asks for one.
_BARE_BOUND = re.compile(rf"^\s*(?:(?:it |must |should |be |is )*{_BELOW}|≤)(?![-=]|.*[<>≤≥])", re.IGNORECASE)
# Each of these says something else: that small rates diverge, or that the range starts above 0.
_NOT_THE_BOUND = re.compile(
    rf"{_BELOW} ?[^\s,;]*[0-9)}}] (?:will )?diverges?\.?$"
    rf"|\bdiverges (?:for|if|when) {_RATE} ?{_BELOW}"
    rf"|[0-9] and (?:{_RATE} ?)?{_ABOVE} ?[0.]*+[1-9][0-9./]*$"
    rf"|^{_RATE} ?{_ABOVE} ?[0.]*+[1-9][0-9./]* and {_RATE} ?{_BELOW}",
    re.IGNORECASE,
)
_LAST_SETTING = re.compile(
    rf"(?<=[0-9]),? (?:when |at |if |\((?=.*\)))(?P<name>(?P<rate>{_RATE})|\w+) ?= ?[-−]?[0-9.]+\)?\.?$"
)
_CONCLUSION = re.compile(r"[0-9][,.]? (?:so|hence|therefore) ((?P<name>\w+) ?= ?[-−]?[0-9.]+)$")
_SPACED_EXPONENT = re.compile(r"(?<![0-9])[0-9]++(?: ?[eE] |\.[0-9]+ ?[eE](?: [-+]? ?|[-+] ))[0-9]+")
_TWO_FORMS = re.compile(
    r"(?<!\S)(?<![-+*/^] )([-0-9./]+),? (?:or ([-0-9./]*[0-9])|\(([-0-9./]+)\))(?=$|[.,]? [a-z]|\.$)"
)
_E_OR_EXPONENT = re.compile(r"([0-9.]+)e([-+][0-9]+)")
_IRRATIONAL = "sqrt|√|exp|ln|log|pi|π"
_SHORT = "stops short: something is missing at its end."
_UNDONE = "is not worked out. Give the one number that it comes to."
_REFUSALS = (
    (r"^[-+]?\s*(?:nan|inf|infinity|∞|\\infty|undefined)$", "is not a number. Give a finite value."),
    (
        r"[0-9]\s*(?:or|and|to|[;&±]|\+/?-|, )\s*[-+]?[.0-9]|^(?:±|\+/?-)",
        "gives more than one value. Give just one.",
    ),
    (r"[<>]|\\[lg]eq?\b", "is a range of values. Give just one number."),
    (r"%", "is a percentage. Write it as a decimal."),
    (r"^[-+]?[0-9.,]+(?:\s+[0-9.,/]+)+$", "has a space among its digits. Give one number."),
    (r"[-+*/^(,]$|[0-9.]e$", _SHORT),
    (rf"[0-9)]\s*[-+*/^(=]|{_IRRATIONAL}|^e\b|^[-+]\s*[-+]", _UNDONE),
)


def read_number(text: str, *, bound: bool = False, exact: bool = False) -> Fraction:
    """The exact value of a typed number. Raises InputError, which names the cause.

    Where a `bound` on the learning rate may be wanted, `0 < η < 2/3` is read as 2/3. Where the answer has to be
    `exact`, any arithmetic is read, and not only a closed form such as 2√2.
    """
    if not is_plain(text):
        return _read(text, bound, exact)[1]
    whole, _, places = text.partition(".")
    return Fraction(int(whole + places), 10 ** len(places))


def is_plain(text: str) -> bool:
    """Whether it is only digits, perhaps with a minus sign and a point."""
    return bool(_PLAIN.fullmatch(text))


def bound_in(text: str) -> str:
    """The text with `rate = 2/3` in place of `0 < η < 2/3`. Any other text stays as it is."""
    plain = _spaced(plain_text(text))
    stated, count = _BOUND.subn(lambda found: f"rate = {found['within'] or found['before'] or ''}", plain)
    return stated if count and not _NOT_THE_BOUND.search(plain) else text


def with_rate_named(text: str) -> str:
    """`rate < 0.2` for `< 0.2`. Any other text stays as it is."""
    return _BARE_BOUND.sub("rate < ", text)


def without_others(text: str, wanted: str, weights: Sequence[str]) -> str:
    """`w = 2.4` for `g = 6, so w = 2.4 when η = 0.1`, in a box that wants w and so neither g nor the rate."""
    text = text.strip()
    setting = _LAST_SETTING.search(text)
    if setting and setting["name"] != wanted and (setting["rate"] or setting["name"] in weights):
        text = text[: setting.start()]
    concluded = _CONCLUSION.search(text)
    return concluded[1] if concluded and concluded["name"] == wanted else text


def _spaced(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", text)


def number_reading(text: str, *, bound: bool = False, exact: bool = False) -> Reading:
    if is_blank(text):
        return Reading(blank=True)
    try:
        return Reading(latex=number_latex(text, bound=bound, exact=exact))
    except InputError as error:
        return Reading(problem=str(error))


def number_latex(text: str, *, bound: bool = False, exact: bool = False) -> str:
    """The number as it was read. Raises InputError."""
    return to_latex((is_plain(text) and _signed(text)) or _read(text, bound, exact)[0])


def check_number(
    text: str,
    reference: Setting | None = None,
    *,
    decimals: int | None = None,
    figures: int | None = None,
    absolute: Setting | None = None,
    relative: Setting | None = None,
    range: Sequence[Setting] | None = None,
) -> Result:
    """Mark a typed number under one tolerance: 2 decimal places, if none is given. A `range` needs no reference."""
    if (decimals, figures, absolute, relative, range).count(None) == 5:
        decimals = 2
    if range is not None and len(range) != 2:
        raise QuestionError("range", "Give its two ends, as [low, high].")
    settings = (
        None if absolute is None else exact_setting("absolute", absolute),
        None if relative is None else exact_setting("relative", relative),
        None if range is None else (exact_setting("range", range[0]), exact_setting("range", range[1])),
    )
    try:
        tolerance = Tolerance(decimals, figures, *settings)
    except ValueError as error:
        raise QuestionError("tolerance", str(error)) from None
    if reference is None and range is None:
        raise QuestionError("reference", "Give the right answer, or a range.")
    exact = exact_setting("reference", reference or 0)
    if is_blank(text):
        return BLANK
    try:
        value = read_number(text, bound=True)
    except InputError as error:
        return Result(Status.INVALID, str(error))
    return Result(Status.CORRECT if tolerance.accepts(value, exact) else Status.INCORRECT)


@lru_cache(maxsize=1024, typed=True)
def exact_setting(key: str, setting: Setting) -> Fraction:
    if isinstance(setting, int | Fraction):
        return Fraction(setting)
    try:
        value = evaluate_exact(parse(str(setting), Scope(author=True)), {})
    except (InputError, UndefinedError) as error:
        raise QuestionError(key, f"This is not a number: {error}") from None
    # 8.315000000000001 is what float64 makes of 8.315, and its noise must not break the tie.
    figures = len(re.sub(r"[eE].*|\D", "", str(setting)).strip("0"))
    short = Tolerance(figures=11).round(value)
    noisy = 15 <= figures <= 17 and value.denominator > 1 and abs(value - short) <= abs(value) / 10**14
    return short if noisy else value


def _read(typed: str, bound: bool, exact: bool) -> tuple[Expression, Fraction]:
    """The number in the shape that it was typed in, and its value."""
    check_length(typed)
    text = _spaced(plain_text(_SURELY_A_POINT.sub(".", typed)))
    if exact and re.search("[0-9]{21}", text):
        raise InputError("This has too many digits for an exact answer. Write it as in `2/15` or `1/(2e)`.")
    if exact and (either := _E_OR_EXPONENT.search(text)):
        digits, rest = either.groups()
        ways = f"`{digits}*e{rest}` or `{digits}*10^({rest})`"
        raise InputError(f"{quote(either[0])} has two readings here. Write {ways}.")
    if spaced := _SPACED_EXPONENT.search(text):
        raise InputError(
            f"{quote(spaced[0])} has two readings. Leave out the spaces for a power of 10, or multiply with `*`."
        )
    if (found := _signed(text)) is not None:
        return found, evaluate_exact(found, {})
    text = apply_rewrites(_PRINTED, text)
    text = _TWO_FORMS.sub(_said_once, without_part_label(text))
    *earlier, text = sides(bound_in(text) if bound else text)
    if earlier and re.search("[<>]", earlier[0]):
        text = earlier[0]
    elif exact and earlier and _DECIMAL.fullmatch(text.strip(" -")) and not re.search("[<>]", earlier[-1]):
        # In `√2 ≈ 1.41`, the answer is the closed form.
        with suppress(InputError):
            if closed := _closed(earlier[-1], exact=False):
                return closed
    if not text:
        raise InputError("There is no number here.")
    if (found := _signed(text)) is not None:
        return found, evaluate_exact(found, {})
    if _RAISED_POINT.search(typed):
        raise InputError(f"The dot in {quote(typed)} has two readings. For a decimal point, write `.`.")
    cause = next((cause for pattern, cause in _REFUSALS if re.search(pattern, text, re.IGNORECASE)), None)
    if (cause in (None, _UNDONE) or (exact and cause == _SHORT)) and (closed := _closed(text, exact)):
        return closed
    raise InputError(
        f"{quote(text)} {cause or 'is not a number. Write one such as `0.7`, `-31.5` or `2/15`.'}"
    )


def _closed(text: str, exact: bool) -> tuple[Expression, Fraction] | None:
    """A closed form. One that comes to a fraction, as `10 - 0.1*10` does, is only arithmetic left undone."""
    try:
        found = parse(text, Scope())
        # To as many figures as a key has, so that the two are equal if they are the same number.
        value = to_fraction(to_decimal(evaluate_exact(found, {})))
    except (InputError, UndefinedError) as error:
        if not exact and not re.search(_IRRATIONAL, text):
            return None
        if isinstance(error, InputError):
            raise
        raise InputError(f"{quote(text)} has no value, because {error}.") from None
    return (found, value) if exact or not is_rational(value) else None


def _said_once(forms: re.Match[str]) -> str:
    """The fraction of `3/4 or 0.75` or `0.67 (2/3)`. Two different values stay as they are."""
    decimal, fraction = sorted((forms[1], forms[2] or forms[3]), key=lambda form: "/" in form)
    if not _PLAIN.fullmatch(decimal) or "/" not in fraction or not (exact := _signed(fraction)):
        return forms[0]
    rounding = Tolerance(decimals=max(len(decimal.partition(".")[2]), 2))
    return fraction if rounding.accepts(Fraction(decimal), evaluate_exact(exact, {})) else forms[0]


def _signed(text: str) -> Expression | None:
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[bracketed.lastindex or 0].strip()
    negative = text.startswith("-")
    if text.startswith(("-", "+")):
        text = text[1:].lstrip()
    if bracketed := _BRACKETED.fullmatch(text):
        text = bracketed[bracketed.lastindex or 0].strip()
    size = None if text.startswith(("-", "+")) else _unsigned(text)
    return Negate(size) if negative and size is not None else size


def _unsigned(text: str) -> Expression | None:
    if found := _DECIMAL.fullmatch(text) or _SCIENTIFIC.fullmatch(text):
        digits = None if found["digits"] is None else Number(read_numeral(found["digits"].rstrip(".")))
        if digits is not None and not (found["bare"] or found.groupdict().get("held")):
            return digits
        scale = _power(10, found)
        return scale if digits is None else Multiply((digits, scale))
    if _SPACED_GROUPS.fullmatch(text):
        return Number(read_numeral(re.sub("[ ']", "", text).replace(",", ".")))
    if found := _WHOLE_POWER.fullmatch(text):
        power = _power(int(found["base"]), found)
        value = evaluate_exact(power, {}) if int(found["base"]) else Fraction(1)
        return power if max(value.numerator, value.denominator) >= _LEAST_POWER else None
    if found := _RECURRING.fullmatch(text):
        start, recurring = found[1] + found[2], found[3]
        above = int(start + recurring) - int(start or 0)
        return Number(Fraction(above, (10 ** len(recurring) - 1) * 10 ** len(found[2])))
    if found := _VULGAR.fullmatch(text):
        return _fraction(text, found[1], *unicodedata.normalize("NFKC", found[2]).split("⁄"))
    for pattern in _FRACTIONS:
        if found := pattern.fullmatch(text):
            return _fraction(text, found["whole"], found["above"], found["below"])
    return None


def _power(base: int, found: re.Match[str]) -> Expression:
    exponent = int("".join((found["bare"] or found["held"]).split()))
    if abs(exponent) * len(str(max(base - 1, 0))) > _MAX_DIGITS:
        raise InputError(f"The power in {quote(found.string)} is too large to work with.")
    return Power(Number(Fraction(base)), Number(Fraction(exponent)))


def _fraction(text: str, whole: str | None, above: str, below: str) -> Expression | None:
    top, bottom = (
        read_numeral(part.lstrip("+-").strip()) * (-1 if part[0] == "-" else 1) for part in (above, below)
    )
    if not bottom:
        raise InputError(f"{quote(text)} divides by 0, so it has no value.")
    if not whole:
        return Divide(Number(top), Number(bottom))
    # `1 234/567` may be a mixed number, or have its thousands spaced.
    mixed = above.isdigit() and below.isdigit() and top < bottom and len(above) < 3
    return Divide(Number(int(whole) * bottom + top), Number(bottom)) if mixed else None
