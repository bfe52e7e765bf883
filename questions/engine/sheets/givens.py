"""The facts that a sheet states by itself, drawn from the same spec that marks the answer."""

from collections.abc import Collection, Iterator, Mapping

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.descent.method import EXACT, UPDATES_MADE, Method
from questions.engine.descent.optimizers import BACKTRACK
from questions.engine.expressions import Expression, Name, Piecewise, name_to_latex, names, to_latex
from questions.engine.expressions.syntax.wording import listed
from questions.engine.expressions.tree import ROW_COUNT, contains
from questions.engine.sheets.notation.matrices import equations
from questions.engine.sheets.notation.notation import Notation, exactly, in_closed_form, numbers_in
from questions.engine.sheets.notation.rule_notation import RuleNotation
from questions.engine.sheets.sheet import Given, Table


def maths(pieces: Collection[str]) -> str:
    return ", ".join(f"${piece}$" for piece in pieces)


def model_givens(notation: Notation, hidden: Collection[str], variant: BatchVariant) -> list[Given]:
    model = notation.model
    numbers = (
        Name(name) for formula in model.written.values() for name in names(formula) & notation.numbered
    )
    givens = variant.shared("formulas", numbers, lambda: list(_formulas(notation, hidden, variant)))
    return [*givens, *domain_givens(notation, variant), *start_givens(notation, variant)]


def start_givens(notation: Notation, variant: BatchVariant) -> list[Given]:
    starts = notation.model.starts or notation.model.starts_in_letters
    return variant.shared((id(starts), "starts"), starts.values(), lambda: [*_start(notation, variant)])


def _start(notation: Notation, variant: BatchVariant) -> Iterator[Given]:
    model = notation.model
    if model.arrays and model.starts:
        starts = {name: variant.number(start) for name, start in model.starts.items()}
        yield Given("Start", maths(equations(starts, lambda name: notation.weight(name, 0))))
    elif stated := model.starts or model.starts_in_letters:
        letters = variant.shared("starts", (), lambda: [notation.weight(name, 0) for name in stated])
        pairs = zip(letters, stated.values(), strict=True)
        yield Given("Start", maths([_stating(letter, start, notation, variant) for letter, start in pairs]))


def _stating(letter: str, formula: Expression, notation: Notation, variant: BatchVariant) -> str:
    """`η = 0.1`, `η = 2√2` or `w_0 = 2a`; or just `α`, for a symbol that is the letter itself."""
    if not notation.model.symbols or not notation.model.lacks_values(formula):
        return f"{letter} {exactly(variant.number(formula))}"
    right = _in_letters(formula, notation, variant, {})
    return letter if right == letter else f"{letter} = {right}"


def domain_givens(notation: Notation, variant: BatchVariant) -> Iterator[Given]:
    found = []
    for name, stated in notation.model.domains.items():
        letter = notation.latex(Name(name))
        own = stated.mapped(lambda each: in_closed_form(variant.number(each)))
        if own.values:
            found.append(rf"{letter} \in \{{{', '.join(own.values)}\}}")
        elif own.below is None:
            found.append(f"{letter} > {own.above}")
        else:
            found.append(" < ".join(filter(None, (own.above, letter, own.below))))
    if found:
        yield Given("Domain", maths(found))


def _formulas(notation: Notation, hidden: Collection[str], variant: BatchVariant) -> Iterator[Given]:
    model = notation.model

    def line(left: str, name: str) -> str:
        return f"{left} = {notation.latex(notation.as_shown(model.written[name], variant))}"

    if "loss" not in hidden:
        if model.loss is not None:
            yield Given("Loss", maths([line(notation.loss(), "L")]))
        elif model.gradients:
            yield Given("Gradient", maths([line(notation.slope(name), name) for name in model.weights]))
        if model.definitions:
            yield Given(
                "Where", maths([line(notation.latex(Name(name)), name) for name in model.definitions])
            )
        if model.loss and contains(model.loss, Piecewise):
            yield Given("At a joint", "The slope is that of the case that holds")
    if model.columns and not model.data:
        columns = maths([notation.latex(Name(name)) for name in model.columns])
        yield Given("Data", f"{columns}, for rows $i = 1$ to ${notation.row_count}$")


def data_table(notation: Notation, variant: BatchVariant) -> Table | None:
    columns = notation.model.data
    if not columns:
        return None
    header = variant.shared(
        "header", (), lambda: ("Row $i$", *(f"${notation.latex(Name(name))}$" for name in columns))
    )
    rows = enumerate(zip(*variant.columns.values(), strict=True), 1)
    return Table(
        header, tuple((str(row), *[f"${in_closed_form(cell)}$" for cell in cells]) for row, cells in rows)
    )


def method_givens(
    method: Method, notation: Notation, hidden: Collection[str], variant: BatchVariant
) -> list[Given]:
    rule = variant.shared(
        (id(method), "rule"), method.starts, lambda: _rule(method, notation, "rule" in hidden, variant)
    )
    return [
        rule,
        *variant.shared(
            (id(method), "settings"),
            method.settings.values(),
            lambda: list(_settings(method, notation, variant)),
        ),
    ]


def _rule(method: Method, notation: Notation, hidden: bool, variant: BatchVariant) -> Given:
    title = " ".join(filter(None, (method.optimizer.title, method.form.note)))
    starts, weights = _starts(method, notation, variant), notation.model.weights
    if hidden:
        text = title or "As the question describes"
        return Given("Optimizer", f"{text}, starting from {starts}" if starts else text)
    text = ": ".join(filter(None, (title, maths(RuleNotation(notation, method).lines()))))
    if starts:
        text += f", starting from {starts}"
    wholes = notation.model.shaped.weights
    if len(wholes) > 1 or (len(weights) > 1 and method.optimizer.one_at_a_time):
        letter = RuleNotation(notation, method).whole
        listing = wholes if len(wholes) > 1 else weights
        text += rf". Here ${name_to_latex(letter)} = ({', '.join(map(name_to_latex, listing))})$, "
        if method.optimizer.one_at_a_time:
            order = ", then ".join(f"${name_to_latex(weight)}$" for weight in weights)
            text += f"but each update changes just one weight: {order}, and then round again"
        else:
            text += "and each line is worked for every weight at once"
    return Given("Update rule", text)


def _starts(method: Method, notation: Notation, variant: BatchVariant) -> str:
    """Of the optimizer's state. Those that start alike are given together."""
    letters: dict[str, list[str]] = {}
    for name in method.optimizer.state:
        starts = [method.start(name, weight) for weight in notation.model.weights or ("",)]
        values = [_number_or_earlier(start, notation, variant) for start in starts]
        value = values[0] if len(set(values)) == 1 else f"({', '.join(values)})"
        letters.setdefault(value, []).append(RuleNotation(notation, method).letter(name, "0"))
    return maths([" = ".join([*group, value]) for value, group in letters.items()])


def _number_or_earlier(formula: Expression, notation: Notation, variant: BatchVariant) -> str:
    if _earlier(formula, notation) or notation.model.lacks_values(formula):
        return _in_letters(formula, notation, variant, {})
    return in_closed_form(variant.number(formula))


def _settings(method: Method, notation: Notation, variant: BatchVariant) -> Iterator[Given]:
    plain = {
        name: formula
        for name, formula in method.settings.items()
        if "." not in name and formula != method.search
    }
    stated = (_setting(name, formula, notation, variant) for name, formula in plain.items())
    if settings := [each for each in stated if "=" in each or r"\approx" in each]:
        counts = method.rate_varies and not method.search
        yield Given(
            "Settings",
            maths(settings) + (", where $t$ is the number of updates made so far" if counts else ""),
        )
    if method.search:
        yield Given("Line search", _search(method, notation, variant))
    if method.batches:
        yield Given("Batches", _batches(method, notation))


def _search(method: Method, notation: Notation, variant: BatchVariant) -> str:
    written = RuleNotation(notation, method)
    rate = written.symbols()["lr"]
    if method.search == EXACT:
        after = f"{notation.loss_letter}({written.letter('w', 't+1')})"
        return f"Exact: ${rate}$ is the rate above 0 that makes ${after}$ least"
    first, shrink, share = (
        _number_or_earlier(method.settings[f"lr.{name}"], notation, variant) for name in BACKTRACK
    )
    return (
        f"Backtracking: in each update, ${rate}$ starts at ${first}$ and is multiplied by ${shrink}$ "
        f"until ${written.armijo(share)}$"
    )


def _setting(name: str, formula: Expression, notation: Notation, variant: BatchVariant) -> str:
    letter = notation.setting(name)
    moving = {UPDATES_MADE: "t"} | {weight: notation.weight(weight, "t") for weight in notation.model.weights}
    varies = not names(formula).isdisjoint(moving)
    if not varies and not _earlier(formula, notation):
        return _stating(letter, formula, notation, variant)
    return f"{letter}{'_t' if varies else ''} = {_in_letters(formula, notation, variant, moving)}"


def _earlier(formula: Expression, notation: Notation) -> frozenset[str]:
    return names(formula) - {
        *notation.model.parameters,
        *notation.model.symbols,
        *notation.model.columns,
        ROW_COUNT,
    }


def _in_letters(
    formula: Expression, notation: Notation, variant: BatchVariant, moving: Mapping[str, str]
) -> str:
    fields = dict.fromkeys(_earlier(formula, notation), r"\text{(your earlier answer)}")
    shown = numbers_in(formula, notation.model.parameters, variant)
    return to_latex(shown, notation.model.columns, {**fields, **moving})


def rows_in_words(rows: Collection[int]) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {listed([str(row + 1) for row in rows])}"


def _batches(method: Method, notation: Notation) -> str:
    if len(method.batches) == 1:
        order = f"Every update uses only {rows_in_words(method.batches[0])}"
    else:
        order = f"The updates use {', then '.join(map(rows_in_words, method.batches))}, and then start again"
    return (
        f"{order}. For a gradient, each sum runs over the batch alone, and ${notation.row_count}$ is the batch's size. "
        "A loss is taken over every row"
    )
