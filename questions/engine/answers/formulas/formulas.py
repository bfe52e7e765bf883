"""Read a typed formula, and mark it against a reference."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from questions.engine.answers.equivalence.comparison import Comparison, Difference
from questions.engine.answers.equivalence.domains import ANYWHERE, Domains
from questions.engine.answers.equivalence.reference import EXACT_BITS, Reference
from questions.engine.answers.formulas.array_formulas import ArrayKey
from questions.engine.answers.formulas.counterexample import counterexample
from questions.engine.answers.formulas.forms import Form, form_problem
from questions.engine.answers.numbers.numbers import Setting, exact_setting
from questions.engine.answers.numbers.pasted_arrays import read_array
from questions.engine.answers.results import BLANK, CORRECT, FOR_STAFF, Reading, Result, Status
from questions.engine.answers.work import WORK_LIMIT, WorkBudget, WorkLimitError
from questions.engine.arithmetic.number_types.fractions import Data, with_cells
from questions.engine.arithmetic.program import Program, cell_name
from questions.engine.arrays import Shape, Shaped, check_shapes, entry_names, parse_shaped
from questions.engine.arrays.tree import OPEN, SIZE_NOT_SHOWN, put_in
from questions.engine.errors import InputError, QuestionError, at_key
from questions.engine.expressions import Expression, Scope, name_to_latex, names, parse, substitute, to_latex
from questions.engine.expressions.syntax.spelling.characters import is_blank
from questions.engine.expressions.tree import ROW_COUNT, node_count

# Symbolic data is tried at these lengths. Kinks are searched for only in the short ones, where regions are
# few.
_LENGTHS = (2, 1, 3, 7)
_LONGEST_SEARCHED = 2
_FORM_NAMES = {"expanded": "expanded", "completed_square": "a completed square"}


class FormulaKey:
    """A right formula, prepared once and then compared with any number of answers. It is cheap until first used.

    `values` are the parameters that the page shows, which an answer may give as letters or as numbers. Any
    other name of the scope is a free letter, and columns without `data` are symbolic. Points where `domain`
    is undefined don't count: give the loss, so that a gradient is judged only where there is one.
    `definitions` are names of the scope that stand for formulas. Where the scope has arrays, any of these formulas
    may be `Shaped`, and `values` gives an array's entries under names such as `X[1,2]`.
    `domains` limit the free letters and the symbolic columns.
    """

    def __init__(
        self,
        reference: Expression | Shaped,
        scope: Scope,
        values: Mapping[str, Fraction] | None = None,
        data: Data | None = None,
        domain: Expression | Shaped | None = None,
        definitions: Mapping[str, Expression | Shaped] | None = None,
        domains: Domains = ANYWHERE,
    ) -> None:
        self.scope = scope
        self.domains = domains
        self.definitions: dict[str, Expression] = {}
        for name, definition in (definitions or {}).items():
            self.definitions[name] = self.spelt_out(definition)
        self.reference = self.spelt_out(reference)
        self.values = dict(values or {})
        self.data = dict(data or {})
        self.domain = None if domain is None else self.spelt_out(domain)
        self._columns = tuple(name for name in scope.columns if name not in self.definitions)
        fixed = {
            *self.values,
            *self.definitions,
            *scope.sizes,
            *scope.columns,
            *([ROW_COUNT] if scope.columns else []),
        }
        self.letters = tuple(name for name in scope.declared if name not in fixed)
        self._references: dict[int | None, list[Reference]] = {}
        self._work: WorkBudget | None = None

    def spelt_out(self, formula: Expression | Shaped) -> Expression:
        """The formula with each defined name replaced."""
        expression = formula.tree if isinstance(formula, Shaped) else formula
        if not self.definitions:
            return expression
        return (put_in if self.scope.arrays else substitute)(expression, self.definitions)

    @cached_property
    def _arrays(self) -> ArrayKey:
        return ArrayKey(
            self.reference,
            self.domain,
            self.scope,
            self.letters,
            self._columns,
            self.values,
            self.data,
            self.domains,
        )

    def check(self, text: str, form: Form | None = None) -> Result:
        if is_blank(text):
            return BLANK
        try:
            answer = (parse_shaped if self.scope.arrays else parse)(text, self.scope)
        except InputError as error:
            return Result(Status.INVALID, str(error))
        return self.judge(answer, form)

    def judge(
        self, answer: Expression | Shaped, form: Form | None = None, work: WorkBudget | None = None
    ) -> Result:
        if self.scope.arrays or isinstance(answer, Shaped):
            try:
                return self._arrays.judge(self.spelt_out(answer))
            except (WorkLimitError, InputError):
                return FOR_STAFF
        try:
            failure = self._failure(answer, work or WorkBudget())
        except WorkLimitError:
            if not self._holds_for_any_data(answer):
                return FOR_STAFF
            failure = None
        if failure is not None:
            message, reveal = counterexample(*failure)
            return Result(Status.INCORRECT, message, reveal=reveal)
        if form is not None and (problem := form_problem(answer, form, self._square_letters())):
            return Result(
                Status.INCORRECT, f"This has the right value, but it is not {_FORM_NAMES[form]}: {problem}."
            )
        return CORRECT

    def _holds_for_any_data(self, answer: Expression) -> bool:
        """Many rows are too much work to compare, but a formula that is right for any data is right for these."""
        try:
            return bool(self.data) and self._symbolic.equals(answer, WorkBudget())
        except WorkLimitError:
            return False

    @cached_property
    def _symbolic(self) -> FormulaKey:
        return FormulaKey(
            self.reference, self.scope, self.values, None, self.domain, self.definitions, self.domains
        )

    def equals(self, answer: Expression, work: WorkBudget) -> bool:
        """Raises WorkLimitError if that can't be settled."""
        if self.scope.arrays:
            return self._arrays.judge(self.spelt_out(answer)) is CORRECT
        return self._failure(answer, work) is None

    def for_line(self, line: Expression, work: WorkBudget) -> FormulaKey:
        """A key to a student's own line, whose preparation counts as work on that student's answer."""
        key = FormulaKey(
            line,
            self.scope,
            self.values,
            self.data,
            self.domain or self.reference,
            self.definitions,
            self.domains,
        )
        key._work = work
        return key

    def _square_letters(self) -> list[str]:
        free = [name for name in self.letters if name in names(self.reference)]
        return [name for name in free if name in self.scope.weights] or free

    def _failure(self, answer: Expression, work: WorkBudget) -> tuple[Comparison, Difference] | None:
        lengths: Sequence[int | None] = (None,)
        if self._columns:
            lengths = [len(next(iter(self.data.values())))] if self.data else _LENGTHS
        answer = self.spelt_out(answer)
        # Without rows or definitions, the limit on length already bounds the cost of flattening an answer.
        size = node_count(answer, WORK_LIMIT - 1) if self._columns or self.definitions else 0
        for rows in lengths:
            work.spend(1.5 * size * (rows or 1))
            cases, left = self._cases(rows), work.left
            for reference in cases:
                # A list of values is the question's doing, so each case has the same allowance.
                work.left = left
                comparison = Comparison(reference, answer, work)
                difference = comparison.difference(
                    regions=bool(self.data) or (rows or 0) <= _LONGEST_SEARCHED
                )
                if difference is not None:
                    return comparison, difference
        return None

    def _cases(self, rows: int | None) -> list[Reference]:
        if rows not in self._references:
            columns = self._columns
            cells = [
                cell_name(name, row) for name in columns if name not in self.data for row in range(rows or 0)
            ]
            known, inputs = with_cells(self.values, self.data), (*self.letters, *cells)
            self._references[rows] = [
                Reference(
                    Program({**known, **case}, columns, rows, EXACT_BITS),
                    self.reference,
                    self.domain,
                    inputs,
                    self._work,
                    domains=self.domains,
                    case=case,
                )
                for case in self.domains.cases(inputs, every=len(cells) <= len(columns))
            ]
        return self._references[rows]


def as_read(expression: Expression, scope: Scope) -> str:
    """LaTeX that keeps `exp` apart from the question's own e, if it has one."""
    symbols = {"e": "e"} if "e" in scope.names else {}
    return to_latex(expression, scope.columns, symbols | {ROW_COUNT: name_to_latex(scope.row_count)})


@lru_cache(maxsize=512)
def typed_formula(text: str, scope: Scope) -> Expression:
    """Where the scope has arrays, a shaped formula's tree. Marking an answer comes back to it several times."""
    return parse_shaped(text, scope).tree if scope.arrays else parse(text, scope)


@lru_cache(maxsize=512)
def formula_reading(text: str, scope: Scope) -> Reading:
    if is_blank(text):
        return Reading(blank=True)
    try:
        typed = typed_formula(text, scope)
        return Reading(Shaped(typed).latex(columns=scope.columns) if scope.arrays else as_read(typed, scope))
    except InputError as error:
        return Reading(problem=str(error))


def check_formula(
    text: str,
    reference: str,
    variables: Iterable[str] | Mapping[str, Sequence[int | str]] = (),
    *,
    columns: Iterable[str] | Mapping[str, Sequence[Setting]] = (),
    parameters: Mapping[str, Setting | list[Any]] | None = None,
    form: Form | None = None,
) -> Result:
    """Mark a typed formula.

    `variables` are names, or names with their shapes. `columns` are names, or names with their values.
    `parameters` are the values shown, which may be arrays.
    """
    if form is not None and form not in _FORM_NAMES:
        raise QuestionError("form", "It must be `expanded` or `completed_square`.")
    data = (
        tuple((name, tuple(cells)) for name, cells in columns.items()) if isinstance(columns, Mapping) else ()
    )
    shown = (
        tuple((name, str(value) if isinstance(value, list) else value) for name, value in parameters.items())
        if parameters
        else ()
    )
    shapes = (
        tuple((name, tuple(shape)) for name, shape in variables.items())
        if isinstance(variables, Mapping)
        else ()
    )
    return _key(reference, tuple(variables), shapes, tuple(columns), data, shown).check(text, form)


@lru_cache(maxsize=512)
def _key(
    reference: str,
    variables: tuple[str, ...],
    declared_shapes: tuple[tuple[str, Shape], ...],
    columns: tuple[str, ...],
    data: tuple[tuple[str, tuple[Setting, ...]], ...],
    parameters: tuple[tuple[str, Setting], ...],
) -> FormulaKey:
    shapes, values = dict(declared_shapes), dict[str, Fraction]()
    for name, value in parameters:
        shape, entries = _parameter(name, value)
        shapes |= {name: shape} if shape else {}
        values |= zip(entry_names(name, shape), entries, strict=True)
    cells = {name: [exact_setting(f"columns.{name}", cell) for cell in column] for name, column in data}
    if len({len(column) for column in cells.values()} - {0}) != bool(cells) or not all(cells.values()):
        raise QuestionError("columns", "Every column needs the same number of rows, and at least one.")
    declared = (*variables, *dict(parameters))
    if not all(name.isidentifier() for name in (*declared, *columns)):
        raise QuestionError("variables", "A name is a letter or a word, such as `w`, `w1` or `eta`.")
    with at_key("variables"):
        check_shapes(shapes)
    scope = Scope(declared, columns, shapes=tuple(shapes.items()))
    with at_key("reference"):
        expression, scope = _reference(reference, scope)
    return FormulaKey(expression, scope, values, cells)


def _parameter(name: str, value: Setting) -> tuple[Shape, list[Fraction]]:
    key = f"parameters.{name}"
    if not (isinstance(value, str) and value.startswith("[") and "," in value):
        return (), [exact_setting(key, value)]
    with at_key(key):
        rows = read_array(value.replace("'", ""))
    shape = (len(rows), len(rows[0])) if value.count("[") > 1 else (len(rows[0]),)
    return shape, [exact_setting(key, cell) for row in rows for cell in row]


def _reference(text: str, scope: Scope) -> tuple[Expression | Shaped, Scope]:
    """With the student's scope, which has arrays if the question or its answer has."""
    authors = replace(scope, author=True)
    if not scope.arrays:
        try:
            return parse(text, authors), scope
        except InputError:
            if "[" not in text:
                raise
    formula = parse_shaped(text, authors)
    if OPEN in formula.shape:
        raise InputError(SIZE_NOT_SHOWN)
    return formula, replace(scope, arrays=True)
