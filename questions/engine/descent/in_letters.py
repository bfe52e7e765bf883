"""A run, a minimiser and a curvature as formulas, for a question whose letters have no values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from questions.engine.arithmetic.symbolic.polynomials import quotient, ring_of, with_atoms, written
from questions.engine.arrays import Shaped, entry_names
from questions.engine.descent.hessian import hessian, is_quadratic
from questions.engine.descent.method import UPDATES_MADE
from questions.engine.descent.step import Descent
from questions.engine.expressions import (
    Add,
    Call,
    Divide,
    Expression,
    Multiply,
    Name,
    Negate,
    Number,
    Power,
    children,
    names,
    product_of,
    simplify,
    substitute,
    sum_of,
    walk,
    write_out,
)
from questions.engine.expressions.syntax.spelling.shorthands import root
from questions.engine.expressions.tree import ONE, TWO, ZERO, E, minus, node_count
from questions.engine.limits import MAX_FORMULA_SIZE
from questions.engine.spec.model.model import Model

Formulas = Mapping[str, Expression]  # by weight. A line that is one number goes under ""
Matrix = Sequence[Sequence[Expression]]
# As `CarryForward`, but called with the number of an update, the name of a line, one weight and its formula.
CarryInLetters = Callable[[int, str, str, Expression], Expression]


class TooLargeError(Exception):
    """The formula has grown past any that a student could write."""


@dataclass(frozen=True)
class Row:
    """Where a run stands, with the lines of the update that led here."""

    weights: Formulas
    lines: Mapping[str, Formulas]  # each as the run went on with it
    working: Mapping[str, Formulas]  # each with the lines before it put in, and nothing tidied


def bounded(formula: Expression) -> Expression:
    if node_count(formula) > MAX_FORMULA_SIZE:
        raise TooLargeError
    return formula


def on_rows(formula: Expression, model: Model, rows: Sequence[int] | None) -> Expression:
    """With its sums taken over one batch of the data."""
    if rows is None:
        return formula
    return write_out(formula, {name: [cells[row] for row in rows] for name, cells in model.data.items()})


def run_in_letters(descent: Descent, model: Model, steps: int, carry: CarryInLetters) -> list[Row]:
    method, weights = descent.method, tuple(descent.starts)
    state = {
        name: {
            each: method.start(name, each) for each in (("",) if descent.rule.is_number(name) else weights)
        }
        for name in method.optimizer.state
    }
    rows = [Row(descent.starts, {"w": descent.starts, **state}, {})]
    for number in range(max(steps + descent.extra_steps, 0)):
        row = rows[-1]
        for moving in descent.one_by_one or (method.moving(number),):
            row = _Update(descent, model, number, carry, dict(row.lines), {}).made(moving)
        rows.append(row)
    return rows


def written_down(descent: Descent, rows: Sequence[Row]) -> Formulas:
    """What is given as the last weights."""
    if descent.written is None or len(rows) < 2:
        return rows[-1].weights
    lines = {**rows[-1].lines, "before": rows[-2].weights}
    return {weight: substitute(descent.written, _for_weight(lines, weight)) for weight in descent.starts}


def _for_weight(lines: Mapping[str, Formulas], weight: str) -> Formulas:
    return {name: found for name, line in lines.items() if (found := line.get(weight) or line.get(""))}


@dataclass(frozen=True)
class _Update:
    descent: Descent
    model: Model
    made_so_far: int
    carry: CarryInLetters
    lines: dict[str, Formulas]
    working: dict[str, Formulas]

    def made(self, moving: str) -> Row:
        descent, rule, before = self.descent, self.descent.rule, self.lines["w"]
        t, k = (Number(Fraction(self.made_so_far + more)) for more in (0, 1))
        for name, setting in {**descent.method.settings, "t": t, "k": k}.items():
            self.lines[name] = {"": substitute(setting, {**before, UPDATES_MADE: t})}
        point = self._entrywise(rule.gradient_at)
        self._keep("g", {weight: self._at(slope, point) for weight, slope in descent.gradients.items()})
        if rule.uses("H"):
            entries = [self._at(entry, point) for row in hessian(descent.gradients) for entry in row]
            self.lines["H"] = dict(zip(entry_names("H", rule.shapes.get("H", ())), entries, strict=True))
            self.lines["H"] = self.lines["H"] if entries[1:] else {"": entries[0]}
        for line in rule.lines:
            for name, at in line.losses:
                self.lines[name] = {"": self._at(descent.loss or ZERO, self._term(at, spread=True))}
            self.lines.update({name: self._term(term) for name, term in line.terms.items()})
            found = self._entrywise(line.formula, rule.is_number(line.name))
            if line.name == "w" and moving:
                found = {**before, moving: found[moving]}
            self._keep(line.name, found)
        return Row(self.lines["w"], self.lines, self.working)

    def _keep(self, line: str, found: Formulas) -> None:
        self.working[line] = found
        self.lines[line] = {
            weight: self.carry(self.made_so_far + 1, line, weight, bounded(formula))
            for weight, formula in found.items()
        }

    def _at(self, formula: Expression, point: Formulas) -> Expression:
        return substitute(on_rows(formula, self.model, self.descent.method.rows(self.made_so_far)), point)

    def _entrywise(self, formula: Expression, is_number: bool = False) -> Formulas:
        weights = ("",) if is_number else self.descent.starts
        return {weight: substitute(formula, _for_weight(self.lines, weight)) for weight in weights}

    def _term(self, term: Shaped, spread: bool = False) -> Formulas:
        entries: dict[str, Expression] = {}
        for name in term.names:
            shape = self.descent.rule.shapes.get(name, ())
            entries |= zip(entry_names(name, shape), self.lines[name].values(), strict=True)
        found = [substitute(entry, entries) for entry in term.lowered()]
        if not term.shape:
            return dict.fromkeys(self.descent.starts if spread else ("",), found[0])
        return dict(zip(self.descent.starts, found, strict=True))


def determinant(matrix: Matrix) -> Expression:
    terms = (
        Multiply((entry, determinant([[*row[:place], *row[place + 1 :]] for row in matrix[1:]])))
        for place, entry in enumerate(matrix[0] if matrix else ())
    )
    return (
        simplify(sum_of(Negate(term) if odd % 2 else term for odd, term in enumerate(terms)))
        if matrix
        else ONE
    )


def upward(gradients: Formulas) -> list[Expression]:
    """What has to be above 0 for the loss to curve upwards in every direction."""
    matrix = hessian(gradients)
    return [determinant([row[:size] for row in matrix[:size]]) for size in range(1, len(matrix) + 1)]


def steepest(gradients: Formulas) -> Expression | None:
    """The Hessian's largest eigenvalue, if it is diagonal or 2 by 2."""
    matrix = hessian(gradients)
    diagonal = tuple(dict.fromkeys(row[place] for place, row in enumerate(matrix)))
    if all(entry == ZERO for place, row in enumerate(matrix) for entry in row[:place]):
        return Call("max", diagonal) if diagonal[1:] else diagonal[0]
    if len(matrix) > 2:
        return None
    (a, b), (_, d) = matrix
    if a == d:
        return Add((a, Call("abs", (b,))))
    gap = Divide(minus(a, d), TWO)
    return Add((Divide(Add((a, d)), TWO), Call("sqrt", (Add((Power(gap, TWO), Power(b, TWO))),))))


def level_points(gradients: Formulas) -> list[Formulas]:
    """Points at which the gradient is 0: that of a quadratic loss or, for one weight, any that can be solved for."""
    if not is_quadratic(gradients):
        [(weight, gradient), *others] = gradients.items()
        return [] if others else [{weight: simplify(each)} for each in _roots(gradient, weight)]
    matrix, origin = hessian(gradients), dict.fromkeys(gradients, 0)
    right_sides = [simplify(Negate(substitute(gradient, origin))) for gradient in gradients.values()]

    def by_cramers_rule(place: int) -> Expression:
        rows = [
            [*row[:place], side, *row[place + 1 :]] for row, side in zip(matrix, right_sides, strict=True)
        ]
        return simplify(Divide(determinant(rows), determinant(matrix)))

    return [{weight: by_cramers_rule(place) for place, weight in enumerate(gradients)}]


def factors_of(formula: Expression) -> list[Expression]:
    """It is 0 only where one of these is."""
    atoms: dict[Expression, str] = {}
    plain = with_atoms(simplify(formula), atoms)
    try:
        above, _ = quotient(plain, ring_of(plain))
    except ValueError:
        return [formula]
    found = [written(factor) for factor, _ in above.factor()[1]] if above != 0 else [ZERO]
    factors = [substitute(factor, {name: atom for atom, name in atoms.items()}) for factor in found]
    return [factor for factor in factors if not _is_exponential(factor)]


def _is_exponential(formula: Expression) -> bool:
    match formula:
        case Call("exp") | Power(Number(), _):
            return True
    return isinstance(formula, Power) and formula.base == E


def _roots(formula: Expression, weight: str) -> Iterator[Expression]:
    for factor in factors_of(formula):
        if sum(node == Name(weight) for node in walk(factor)) == 1:
            yield from _isolated(factor, ZERO, weight)


def _isolated(left: Expression, right: Expression, weight: str) -> Iterator[Expression]:
    """Undo each operation in turn, until the weight stands alone."""
    if isinstance(left, Name):
        yield right
        return
    inner = next(child for child in children(left) if weight in names(child))
    others = [child for child in children(left) if child is not inner]
    values: list[Expression] = []
    match left:
        case Add():
            values = [Add((right, *map(Negate, others)))]
        case Negate():
            values = [Negate(right)]
        case Multiply():
            values = [Divide(right, product_of(others))]
        case Divide(above, below):
            values = [Multiply((right, below)) if inner is above else Divide(above, right)]
        case Power(base, _) if inner is not base:
            values = [Divide(Call("ln", (right,)), Call("ln", (base,)))]
        case Power(_, Number(2)):
            values = [Call("sqrt", (right,)), Negate(Call("sqrt", (right,)))]
        case Power(_, power):
            values = [root(right, power)]
        case Call("exp" | "ln" as function):
            values = [Call("ln" if function == "exp" else "exp", (right,))]
        case Call("sqrt"):
            values = [Power(right, TWO)]
        case Call("sigmoid"):
            values = [Call("ln", (Divide(right, minus(ONE, right)),))]
    for value in values:
        yield from _isolated(inner, value, weight)
