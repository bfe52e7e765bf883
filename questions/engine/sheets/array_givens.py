"""What a sheet states of a model that has vectors or matrices."""

from collections.abc import Collection, Iterator
from functools import partial

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arrays.tree import is_a, leaves, size_of
from questions.engine.expressions import Name, name_to_latex
from questions.engine.sheets.givens import domain_givens, maths, start_givens
from questions.engine.sheets.notation.matrices import equations
from questions.engine.sheets.notation.notation import Notation
from questions.engine.sheets.sheet import Given


def array_givens(notation: Notation, hidden: Collection[str], variant: BatchVariant) -> list[Given]:
    written = notation.model.shaped.written
    numbers = (Name(name) for formula in written for name in formula.names & notation.numbered)
    formulas = (
        []
        if "loss" in hidden
        else variant.shared("formulas", numbers, lambda: [*_formulas(notation, variant)])
    )
    return [
        *formulas,
        *variant.shared("letters", (), lambda: [*_letters(notation)]),
        *(() if "loss" in hidden else _numbers(notation, variant)),
        *domain_givens(notation, variant),
        *start_givens(notation, variant),
    ]


def _formulas(notation: Notation, variant: BatchVariant) -> Iterator[Given]:
    shaped = notation.model.shaped

    def given(label: str, formulas: dict[str, str]) -> Given:
        return Given(label, maths([f"{left} = {right}" for left, right in formulas.items()]))

    if shaped.loss:
        yield given("Loss", {notation.loss(): notation.shown_latex(shaped.loss, variant)})
    elif shaped.given:
        found = shaped.given.items()
        yield given(
            "Gradient", {notation.slope(name): notation.shown_latex(each, variant) for name, each in found}
        )
    if found := shaped.defined.items():
        yield given(
            "Where", {notation.latex(Name(name)): notation.shown_latex(each, variant) for name, each in found}
        )
    parts = (part for formula in shaped.written for part in leaves(formula.tree))
    if any(is_a("softmax", part) and 1 not in size_of(part) for part in parts):
        yield Given("Softmax", "It is taken along each row")


def _letters(notation: Notation) -> Iterator[Given]:
    """The shapes of the arrays that are letters, and the starts that are."""
    model, shaped = notation.model, notation.model.shaped
    free = {*model.symbols, *(() if model.starts else model.weights)}
    letters = [name for name, shape in shaped.shapes.items() if shape and shaped.entries(name)[0] in free]
    if letters:
        sizes = {
            name: r" \times ".join(name_to_latex(str(size)) for size in shaped.shapes[name])
            for name in letters
        }
        text = ", ".join(
            rf"${name_to_latex(name)} \in \mathbb{{R}}^{{{size}}}$" for name, size in sizes.items()
        )
        for name in filter(shaped.labels.__contains__, letters):
            whose = "of" if 1 in size_of(shaped.named(name).tree) else "in each row of"
            text += f". The entries {whose} ${name_to_latex(name)}$ add up to 1"
        for name in filter(shaped.symmetric.__contains__, letters):
            text += f". ${name_to_latex(name)}$ is symmetric"
        yield Given("Shapes", text)
    if starts := model.symbols_as_starts.items():
        yield Given(
            "Start", maths([f"{notation.weight(name, 0)} = {name_to_latex(start)}" for name, start in starts])
        )


def _numbers(notation: Notation, variant: BatchVariant) -> Iterator[Given]:
    """The arrays in the loss that are shown as numbers."""
    model = notation.model

    def entries(name: str) -> Iterator[Name]:
        yield from map(Name, model.shaped.entries(name))

    def equation(name: str) -> list[str]:
        return equations({each.name: variant.number(each) for each in entries(name)}, name_to_latex)

    if stated := [name for name in model.arrays_in_loss if name not in model.lettered]:
        found = (variant.shared(("array", name), entries(name), partial(equation, name)) for name in stated)
        yield Given("Given", maths([text for texts in found for text in texts]))
