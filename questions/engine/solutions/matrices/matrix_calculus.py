"""A gradient in matrix form, derived as at a blackboard: name what is inside, and go backwards by the chain rule."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.arrays import Shaped
from questions.engine.arrays.tree import Node, is_a, leaves, rewritten
from questions.engine.expressions import Add, Call, Expression, Power, children, name_to_latex
from questions.engine.expressions.tree import contains
from questions.engine.sheets.givens import maths
from questions.engine.sheets.notation.notation import Notation
from questions.engine.solutions.arithmetic import display
from questions.engine.spec.model.shaped_model import ShapedModel

RESIDUALS, SCORES = "reuqs", "zuaqs"  # letters for what is squared, and for what a function is applied to
DIFF_OF_A_NAME = re.compile(r"diff\(\s*(\w+)\s*,\s*(\w+)\s*\)")
SLOPES = {
    ("sigmoid",): r"The sigmoid's slope is $\sigma'(u) = \sigma(u)(1 - \sigma(u))$.",
    ("tanh",): r"The slope of tanh is $\tanh'(u) = 1 - \tanh^2(u)$.",
    ("relu",): r"The slope $\operatorname{relu}'(u)$ is 1 where $u$ is positive, and 0 where it is negative.",
    ("softmax",): r"Softmax's outputs $p$ have the Jacobian $\operatorname{diag}(p) - pp^\top$.",
    ("softmax", "ln"): r"With labels $y$ that add up to 1, that Jacobian times $-y/p$ comes to $p - y$.",
}


def function_slopes(shaped: ShapedModel) -> Iterator[str]:
    """What is to be known of each function that a backward pass goes through."""
    formulas = " ".join(formula.text() for formula in shaped.written)
    return (slope for functions, slope in SLOPES.items() if all(f"{each}(" in formulas for each in functions))


def worked_jacobian(notation: Notation, answer: str, variant: BatchVariant) -> Iterator[str]:
    """For an answer such as `diff(h, x)` of a defined vector: link by link, if one chain of names leads to x."""
    shaped, asked = notation.model.shaped, DIFF_OF_A_NAME.fullmatch(answer.strip())
    if not asked or asked[1] not in shaped.defined or not shaped.shapes[asked[1]]:
        return
    name, weight = asked.groups()

    def label(above: str, below: str) -> str:
        return rf"\frac{{\partial {name_to_latex(above)}}}{{\partial {name_to_latex(below)}}}"

    def latex(formula: Shaped) -> str:
        return notation.shown_latex(formula, variant)

    yield f"Row $i$ of the Jacobian holds the derivatives of entry $i$ of ${name_to_latex(name)}$."
    path = [name]
    while path[-1] in shaped.defined and path[-1] != weight:
        inner = shaped.defined[path[-1]].names & {*shaped.defined, weight}
        if len(inner) != 1:
            return
        path += inner
    yield from function_slopes(shaped)
    for above, below in pairwise(path):
        formula = shaped.defined[above]
        link = formula.derivative(below, shaped.shapes[below])
        given = f"${name_to_latex(above)} = {latex(formula)}$"
        if link.has_matrix_form:
            yield f"From {given},"
            yield display(f"{label(above, below)} = {latex(link)}")
        else:
            yield f"Differentiate each entry of {given} by each entry of ${name_to_latex(below)}$ in turn."
    if path[2:]:
        yield "The chain rule multiplies these, with the outer one on the left."


def with_insides_named(shaped: ShapedModel) -> ShapedModel:
    """With a letter for each array that is squared or put through a function, and has none yet."""
    if not shaped.loss:
        return shaped
    found, moving = replace(shaped, defined={}), {*shaped.weights, *shaped.defined}
    letters: dict[Expression, Expression] = {}

    def name_inside(part: Expression) -> Expression:
        nonlocal found
        match part:
            case Node(operation="norm", operands=(inside,)) | Power(inside, _):
                choices = RESIDUALS
            case Node(operation="softmax", operands=(inside,)) | Call(_, (inside,)):
                choices = SCORES
            case _:
                return part
        has_product = any(is_a("product", leaf) for leaf in leaves(inside))
        has_product |= isinstance(inside, Add) and choices == RESIDUALS
        free = [letter for letter in choices if letter not in found.scope().declared]
        own = Shaped(inside)
        is_new = inside not in letters and not contains(inside, Call)
        if is_new and free and has_product and own.shape and own.names & moving:
            found = found.with_definition(free[0], own)
            moving.add(free[0])
            letters[inside] = found.named(free[0]).tree
        return rewritten(part, lambda each: letters.get(each, each))

    for name, formula in shaped.defined.items():
        named = Shaped(rewritten(formula.tree, name_inside))
        found = found.with_definition(name, named)
    loss = Shaped(rewritten(shaped.loss.tree, name_inside))
    return replace(found, loss=loss)


def derived_gradients(notation: Notation, weights: tuple[str, ...], variant: BatchVariant) -> Iterator[str]:
    own = notation.model.shaped
    shaped = with_insides_named(own)
    assert shaped.loss
    symbols = notation.step_symbols(shaped)

    def latex(formula: Shaped) -> str:
        return notation.shown_latex(shaped.using_constraints(formula), variant, symbols)

    loss = f"{notation.loss_letter} = {latex(shaped.loss)}"
    if shaped.defined and shaped.steps:
        added = {name: each for name, each in shaped.defined.items() if name not in own.defined}
        if letters := [f"{name_to_latex(name)} = {latex(each)}" for name, each in added.items()]:
            formulas = {**shaped.defined, "L": shaped.loss}
            shorter = [
                f"{name_to_latex(name)} = {latex(each)}"
                for name, each in formulas.items()
                if name not in added and each.names & added.keys()
            ]
            yield f"Write {maths(letters)}, so that {maths(shorter)}."
        yield from function_slopes(shaped)
        yield "Work backwards from the loss, by the chain rule:"
        for name in reversed(list(shaped.defined)):
            yield display(f"{notation.slope(name)} = {latex(shaped.steps[name])}")
    else:
        yield f"Differentiate ${loss}$, keeping the order of the factors in each product."
    for name in weights:
        stages = [shaped.steps[name]] if shaped.defined and shaped.steps else []
        if not stages and isinstance(shaped.loss.tree, Add):
            yield from _term_by_term(notation, shaped, name, variant)
        found = dict.fromkeys(map(latex, (*stages, own.gradients[name])))
        yield display(" = ".join([notation.slope(name), *found]))
    if any(is_a("product", leaf) for name in weights for leaf in leaves(own.gradients[name].tree)):
        yield "Check the shapes: a gradient has the shape of its weight, and that fixes where each transpose goes."


def _term_by_term(notation: Notation, shaped: ShapedModel, name: str, variant: BatchVariant) -> Iterator[str]:
    assert shaped.loss
    for term in map(Shaped, children(shaped.loss.tree)):
        slope = term.derivative(name, shaped.shapes[name])
        if name in term.names and slope.has_matrix_form:
            left, right = (notation.shown_latex(each, variant) for each in (term, slope))
            yield display(rf"\nabla_{{{name_to_latex(name)}}} \left({left}\right) = {right}")
