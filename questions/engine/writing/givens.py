"""The facts that a sheet states by itself, drawn from the same spec that marks the answer."""

from collections.abc import Collection, Iterator, Mapping

from questions.engine.batch import Lane
from questions.engine.descent.method import UPDATES_MADE, Method
from questions.engine.expressions import Expression, Name, name_to_latex, names, to_latex
from questions.engine.expressions.wording import listed
from questions.engine.sheet import Given, Table
from questions.engine.writing.notation import Notation, equals, numbers_in, numeral


def maths(pieces: Collection[str]) -> str:
    return ", ".join(f"${piece}$" for piece in pieces)


def model_givens(notation: Notation, hidden: Collection[str], lane: Lane) -> Iterator[Given]:
    model = notation.model

    def line(left: str, name: str) -> str:
        return f"{left} = {notation.latex(notation.as_shown(model.written[name], lane))}"

    if "loss" not in hidden:
        if model.loss is not None:
            yield Given("Loss", maths([line(notation.loss(), "L")]))
        elif model.gradients:
            yield Given("Gradient", maths([line(notation.slope(name), name) for name in model.weights]))
        if model.definitions:
            yield Given(
                "Where", maths([line(notation.latex(Name(name)), name) for name in model.definitions])
            )
    if model.columns and not model.data:
        columns = maths([notation.latex(Name(name)) for name in model.columns])
        yield Given("Data", f"{columns}, for rows $i = 1$ to $n$")
    if model.starts:
        starts = [
            f"{notation.weight(name, 0)} {equals(lane.number(start))}" for name, start in model.starts.items()
        ]
        yield Given("Start", maths(starts))


def data_table(notation: Notation, lane: Lane) -> Table | None:
    model = notation.model
    if not model.data:
        return None
    header = ("Row $i$", *(f"${notation.latex(Name(name))}$" for name in model.data))
    cells = zip(*model.data.values(), strict=True)
    rows = (
        (str(row), *(f"${numeral(lane.number(cell))}$" for cell in found))
        for row, found in enumerate(cells, 1)
    )
    return Table(header, tuple(rows))


def method_givens(
    method: Method, notation: Notation, hidden: Collection[str], fields: Mapping[str, str], lane: Lane
) -> Iterator[Given]:
    """`fields` has the LaTeX for each earlier answer that a setting may use."""
    title = " ".join(filter(None, (method.optimizer.title, method.form.note)))
    state = method.optimizer.state
    if "rule" in hidden:
        yield Given(
            "Optimizer",
            title + (f", with {listed([f'${name}$' for name in state])} starting at 0" if state else ""),
        )
    else:
        text = f"{title}: {maths(notation.rule(method))}"
        if state:
            text += f", starting from ${' = '.join(f'{name}_0' for name in state)} = 0$"
        if len(weights := notation.model.weights) > 1:
            letters = ", ".join(map(name_to_latex, weights))
            text += rf". Here $\theta = ({letters})$, and each line is worked for every weight at once"
        yield Given("Update rule", text)
    if method.settings:
        settings = [
            _setting(name, formula, notation, fields, lane) for name, formula in method.settings.items()
        ]

        yield Given(
            "Settings",
            maths(settings) + (", where $t$ is the number of updates made so far" if method.decays else ""),
        )
    if method.batches:
        yield Given("Batches", _batches(method))


def _setting(
    name: str, formula: Expression, notation: Notation, fields: Mapping[str, str], lane: Lane
) -> str:
    letter = notation.setting(name)
    decays = UPDATES_MADE in names(formula)
    if not decays and not names(formula) & fields.keys():
        return f"{letter} {equals(lane.number(formula))}"
    shown = numbers_in(formula, notation.model.parameters, lane)
    latex = to_latex(shown, notation.model.columns, {**fields, UPDATES_MADE: "t"})
    return f"{letter}{'_t' if decays else ''} = {latex}"


def rows_in_words(rows: Collection[int]) -> str:
    return f"{'row' if len(rows) == 1 else 'rows'} {listed([str(row + 1) for row in rows])}"


def _batches(method: Method) -> str:
    if len(method.batches) == 1:
        order = f"Every update uses only {rows_in_words(method.batches[0])}"
    else:
        order = f"The updates use {', then '.join(map(rows_in_words, method.batches))}, and then start again"
    return f"{order}. Each gradient uses only its batch, with $n$ the batch's size; a loss uses every row"
