"""Read lines of working, in which a student may name inner functions and state their derivatives."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from questions.engine.answers.derivations.array_derivations import (
    matrices_in_one_line,
    plain_array_line,
    shaped_readings,
)
from questions.engine.answers.derivations.derivation_notation import (
    NAME,
    declared_as,
    leading_slope,
    with_named_slopes,
    with_operators,
    without_notes,
)
from questions.engine.arrays import Shaped
from questions.engine.arrays.reading.shaping import AT
from questions.engine.arrays.reading.spellings import AS_TYPED, in_one_spelling
from questions.engine.arrays.reading.syntax import ArrayParser
from questions.engine.errors import InputError
from questions.engine.expressions import (
    Call,
    Derivative,
    Divide,
    Expression,
    Name,
    Scope,
    map_children,
    names,
    substitute,
    walk,
    work_out,
)
from questions.engine.expressions.syntax.parsing import parse_chain
from questions.engine.expressions.syntax.prose.surroundings import label_end
from questions.engine.expressions.syntax.spelling.characters import check_length, plain_text
from questions.engine.expressions.syntax.spelling.dialects import translated
from questions.engine.expressions.tree import node_count

MAX_LINES = 30
LOSS = Name("L")
# Of a line with the student's own names written out, which can be far larger than what was typed.
MOST_PARTS, MOST_LEVELS, LONGEST_DIFFERENTIATED = 5000, 100, 100

_LINE_BREAK = re.compile(r"\\\\[ \t]*(?:\r\n|\n)?|\r\n|[\n\r\u2028\u2029]")
_LAYOUT = re.compile(r"\\(?:begin|end)\{[a-z]+\*?\}|&")
_CASES = re.compile(r"\\begin\{(d?cases)\}.*?\\end\{\1\}", re.DOTALL)
_NUMBERING = re.compile(r"^\s*(?:[Ss]tep |[Ll]ine )?([0-9]{1,2})[.):]\s")
_NAMING_WORDS = ("let", "set", "put", "define", "where", "with", "substitute")
# Since "and" and ";" also join cases.
_BEFORE_EQUATION = r"(?![^\[=]{0,40}\])(?=[^,()=<>!]{1,40}=|\s*\w'?\(\w\)\s*=)"
_BETWEEN_CLAUSES = re.compile(
    rf"""(?:\.\s+|\b)((?:{"|".join(_NAMING_WORDS)}|and)\b{_BEFORE_EQUATION}|(?:so|then|thus|hence|therefore|now)\b,?)
    | => | [⇒⟹→∴] | \\(?:implies|Rightarrow|therefore) | (?:;|,\s){_BEFORE_EQUATION}""",
    re.VERBOSE | re.IGNORECASE,
)
_NAMED = re.compile(rf"({NAME})\s*(?:\([\w, ]{{1,12}}\))?\s*:?=")
_NAMES_THE_LOSS = re.compile(r"[A-Zfl](?:oss)?")
_NAMES_A_MATRIX = re.compile(r"[A-DG-IKM-Z]")
_WORD = re.compile(r"\\?[A-Za-z]{4,}|\\[a-z]+|sum|exp|log|abs|max|min|sin|cos|tan")


@dataclass(frozen=True, slots=True)
class Line:
    """One formula of the working. Several share a number when `=` joins them on one line."""

    number: int
    typed: Expression
    expression: Expression  # with the student's own names, and the derivatives that they state, put in
    names_the_loss: bool = False  # it begins `L =`, so it may only restate the question
    # For a line that is about something else: the `u` or `du/dw` before its `=`.
    subject: Expression | None = None
    claim: Expression | None = None  # what such a line has to equal, where that can be checked
    # Each way to read `expression` with its shapes, where there are arrays.
    shaped: tuple[Expression, ...] = ()

    @property
    def formula(self) -> Expression:
        """What a key can judge."""
        return self.shaped[0] if self.shaped else self.expression


@dataclass(frozen=True, slots=True)
class _Clause:
    number: int
    text: str
    is_naming: bool  # it follows a word such as "let"

    @property
    def name(self) -> str:
        """The `u` of `u = …`, or ""."""
        found = _NAMED.match(self.text)
        return declared_as(found[1]) if found else ""

    @property
    def after_name(self) -> str:
        return self.text.partition("=")[2] if self.name else self.text


def read_derivation(text: str, scope: Scope, by: str = "") -> tuple[Line, ...]:
    """`by` is the letter that a prime differentiates by. Raises InputError, which names the line and the cause."""
    check_length(text)
    by = by or next(iter((*scope.weights, *scope.names)), "")
    clauses = list(_clauses(text, scope, by))
    reader = _Reader(clauses, scope, by)
    lines: list[Line] = []
    try:
        for clause in clauses:
            number = clause.number
            lines += reader.lines(clause)
        if len(lines) <= MAX_LINES and (
            reader.own or any(line.subject for line in lines) or reader.uses_loss or scope.arrays
        ):
            resolver = _Resolver(lines, reader.own, reader.scope, by)
            for place, line in enumerate(lines):
                number = line.number
                lines[place] = resolver.resolved(line)
        for place, line in enumerate(lines if scope.arrays and len(lines) <= MAX_LINES else ()):
            number, within = line.number, replace(scope, per_row=line.subject is not None)
            lines[place] = replace(line, shaped=shaped_readings(line.expression, within, by))
    except InputError as error:
        raise InputError(f"Line {number}: {error}".translate(AS_TYPED)) from None
    _check(lines)
    return tuple(lines)


def main_lines(lines: Sequence[Line]) -> tuple[Line, ...]:
    """Those that are about the derivative that was asked for. The last is the answer."""
    return tuple(line for line in lines if line.subject is None)


def derivatives_in(expression: Expression) -> list[Derivative]:
    return [node for node in walk(expression) if isinstance(node, Derivative)]


def _check(lines: Sequence[Line]) -> None:
    if len(lines) > MAX_LINES:
        raise InputError(f"This working is too long: the limit is {MAX_LINES} steps.")
    if not lines:
        raise InputError("There is no formula here.")
    if not (main := main_lines(lines)):
        raise InputError("No line here gives the derivative that is asked for. Add it as a last line.")
    if derivatives_in(main[-1].expression) or not all(
        Shaped(each).has_matrix_form for each in main[-1].shaped
    ):
        raise InputError(f"Line {main[-1].number} still holds a derivative. Work it out in a last line.")
    for line in lines:
        if any(derivatives_in(derivative.body) for derivative in derivatives_in(line.expression)):
            raise InputError(f"Line {line.number} has one derivative inside another. Work out the inner one.")


def _clauses(text: str, scope: Scope, by: str) -> Iterator[_Clause]:
    # The & and the line breaks inside cases are no part of the working's layout.
    text = _CASES.sub(lambda found: re.sub(r"&\s*(?:if\b)?", " if ", translated(found[0], scope)), text)
    text = matrices_in_one_line(text, scope) if scope.arrays else text
    numbered = (first := _NUMBERING.match(text)) is not None and first[1] == "1"
    for number, typed in enumerate(_LINE_BREAK.split(text), start=1):
        typed = _LAYOUT.sub(" ", _NUMBERING.sub("", typed) if numbered else typed)
        typed = plain_array_line(typed, by) if scope.arrays else plain_text(typed)
        pieces = ["", *_BETWEEN_CLAUSES.split(without_notes(typed, scope.declared))]
        for word, piece in zip(pieces[::2], pieces[1::2], strict=True):
            if not _holds_no_formula(piece := piece.strip(" ,")):
                yield _Clause(number, piece, (word or "").lower() in _NAMING_WORDS)


def _holds_no_formula(plain: str) -> bool:
    """Whether a line is empty, or only a heading such as `dL/dw =`."""
    return bool(re.fullmatch(r"[d∂][A-Z]\s*/\s*[d∂]\w+", plain)) or label_end(plain) == len(plain)


class _Reader:
    """Tells the student's own names from mere labels, and parses each clause with them declared."""

    def __init__(self, clauses: Sequence[_Clause], scope: Scope, by: str) -> None:
        self.by, self.uses_loss, self.has_arrays = by, False, scope.arrays
        # A prime on an array transposes it, unless the working says what that derivative is.
        self.primed = {
            LOSS.name,
            *(clause.text[0] for clause in clauses if re.match(r"\w'\s*=", clause.text)),
        }
        # A working that ends on `dy/dw = …` calls the loss y.
        opened = [clause for clause in clauses if not clause.is_naming and not clause.text.startswith("=")]
        slope = leading_slope(opened[-1].text, by) if opened else None
        self.concluded = slope[0] if slope else ""
        uses = _WORD.sub(lambda word: f" {word[0]}# ", " ".join(clause.after_name for clause in clauses))
        self.own: set[str] = set()
        for clause in clauses:
            is_new = clause.name and clause.name not in scope.declared
            if is_new and (clause.is_naming or (not self._is_loss(clause.name) and _is_used(clause, uses))):
                self.own.add(clause.name)
        self.own.discard(LOSS.name)
        # An own name has a value for each row if it is written so, as in `e_i`.
        per_row = [
            clause.name
            for clause in clauses
            if clause.name in self.own and scope.columns and not re.search("Σ|sum|mean", clause.text)
            if re.match(r"[^=]*_\{?[ijk]", clause.text)
            or set(_WORD.sub("", clause.text)) & set(scope.columns)
        ]
        self.last = clauses[-1] if clauses else None
        self.scope = replace(
            scope,
            names=(*scope.names, *sorted(self.own - set(per_row))),
            columns=(*scope.columns, *per_row),
            derivatives=True,
        )

    def _is_loss(self, name: str) -> bool:
        is_usual = _NAMES_THE_LOSS.fullmatch(name) and not (
            self.has_arrays and _NAMES_A_MATRIX.fullmatch(name)
        )
        return name not in self.own and (name == self.concluded or bool(is_usual))

    def _name_of(self, name: str) -> str | None:
        if name in self.scope.declared:
            return name
        self.uses_loss |= self._is_loss(name)
        return LOSS.name if self._is_loss(name) else None

    def lines(self, clause: _Clause) -> list[Line]:
        subject, text = self._subject(clause)
        label = 0 if subject else label_end(text)
        if self.has_arrays:
            text = in_one_spelling(
                with_named_slopes(text[label:], self.by, self._name_of, self.primed), self.scope
            )
        else:
            text = text[:label] + with_operators(text[label:], self.by, self._name_of)
        scope = replace(self.scope, per_row=subject is not None)
        if f"d({LOSS.name})" in text:
            scope = replace(scope, names=(*scope.names, LOSS.name))
        restates = subject is None and self._is_loss(clause.name) and bool(clause.name)
        chain = parse_chain(text, scope, ArrayParser if self.has_arrays else None)
        return [Line(clause.number, part, part, restates, subject) for part in chain]

    def _subject(self, clause: _Clause) -> tuple[Expression | None, str]:
        recalled = clause.name in self.scope.declared and (clause.is_naming or clause is not self.last)
        if clause.name in self.own or (recalled and clause.name != self.by):
            return Name(clause.name), clause.after_name
        if slope := leading_slope(clause.text, self.by):
            top, bottom, rest = slope
            name = self._name_of(top) if bottom in self.scope.declared else None
            if name and (name != LOSS.name or bottom not in (self.by, *self.scope.weights)):
                return Derivative(Name(name), bottom), rest
        return None, clause.text


def _is_used(clause: _Clause, uses: str) -> bool:
    """`uses` is the working without its labels, and with a # after each function's name."""
    spelt = re.split(r"[_(:=\s]", clause.text)[0]
    return spelt in (re.sub(r"\S+#", "", uses) if len(spelt) == 1 else uses)


class _Resolver:
    """Puts in what the student's own names stand for."""

    def __init__(self, lines: Sequence[Line], own: set[str], scope: Scope, by: str) -> None:
        self.own, self.scope, self.by = own, scope, by
        self.restated = [line.typed for line in lines if line.names_the_loss]
        self.meanings: Mapping[Expression, Expression] = {
            line.subject: line.typed
            for line in lines
            if isinstance(line.subject, Derivative) or (line.subject and names(line.subject) <= own)
        }

    def resolved(self, line: Line) -> Line:
        self.parts = count()
        return replace(line, expression=self._value(line.typed, 0), claim=self._claim(line.subject))

    def _claim(self, subject: Expression | None) -> Expression | None:
        if isinstance(subject, Name):
            return None if subject.name in self.own else subject
        if not isinstance(subject, Derivative):
            return None
        if subject.name == self.by:
            return Derivative(self._value(subject.body, 0), self.by)
        by_rules = self._by_rules(subject)
        return by_rules and self._value(by_rules, 0)

    def _value(self, node: Expression, level: int) -> Expression:
        if level > MOST_LEVELS or next(self.parts) > MOST_PARTS:
            raise InputError(
                "This is too large once your own names are put in, or a name is defined by itself."
            )
        if isinstance(node, Name | Derivative) and node in self.meanings:
            return self._value(self.meanings[node], level + 1)
        if node == Derivative(LOSS, self.by):
            return node
        if isinstance(node, Derivative) and self._is_by_inner_function(node):
            return self._value(self._by_rules(node) or self._by_chain_rule(node), level + 1)
        if node == LOSS and LOSS.name not in self.scope.declared:
            raise InputError("Write the loss out, in place of `L`.")
        return map_children(node, lambda part: self._value(part, level + 1))

    def _is_by_inner_function(self, slope: Derivative) -> bool:
        if self.scope.arrays:
            return slope.name not in (self.by, *self.scope.weights)
        return slope.name in self.own or slope.body == LOSS

    def _by_rules(self, slope: Derivative) -> Expression | None:
        """The derivative by an inner function, if the working gives a formula in terms of that function."""
        if slope.body == LOSS and slope.name in self.scope.columns:
            return None
        for body in self.restated if slope.body == LOSS else [self.meanings.get(slope.body, slope.body)]:
            if slope.name in names(body):
                if node_count(body) > LONGEST_DIFFERENTIATED:
                    raise InputError(f"This is too long to differentiate by `{slope.name}`.")
                if self.scope.arrays:  # it can be worked out only once it has its shapes
                    return Call("derivative at", (substitute(body, {slope.name: AT}), Name(slope.name)))
                return work_out(Derivative(body, slope.name))
        return None

    def _by_chain_rule(self, slope: Derivative) -> Expression:
        if slope.name in self.scope.columns or self.scope.arrays:
            raise InputError(f"Say what the derivative by `{slope.name}` is, on a line of its own.")
        return Divide(Derivative(slope.body, self.by), Derivative(Name(slope.name), self.by))
