"""Read conditions and piecewise values.

Every spelling of cases is a list of values and conditions with words or marks between them: `1 if z > 0 else 0`,
`z > 0 ? 1 : 0`, `where(z > 0, 1, 0)`, `{z > 0: 1, 0}`. So the list is read first, and then taken in pairs.
"""

from collections.abc import Sequence

from questions.engine.errors import InputError
from questions.engine.expressions.syntax.grammar.operators import OperatorParser
from questions.engine.expressions.tree import (
    ZERO,
    Call,
    Compare,
    Expression,
    Logic,
    Piecewise,
    indicated,
    indicator,
)

_SEPARATORS = frozenset({"if", "then", "else", "and", "or", ","})
_ENDS = frozenset({"close", "end"})


def is_condition(node: Expression) -> bool:
    return isinstance(node, Compare | Logic)


def as_value(node: Expression) -> Expression:
    return indicator(node) if is_condition(node) else node


def as_condition(node: Expression) -> Expression:
    """A bracket has made an indicator of the condition in it, and this undoes that."""
    if (condition := _condition_in(node)) is None:
        raise InputError(
            "A condition needs a comparison, such as `w > 0`, on each side of any `and` or `or`."
        )
    return condition


def _condition_in(node: Expression) -> Expression | None:
    return node if is_condition(node) else indicated(node)


def _joined(alternatives: list[list[Expression]]) -> Expression:
    """An `or` of `and`s."""
    if len(alternatives) == len(alternatives[0]) == 1:
        return alternatives[0][0]
    runs = [tuple(map(as_condition, run)) for run in alternatives]
    joined = [Logic("and", run) if len(run) > 1 else run[0] for run in runs]
    return Logic("or", tuple(joined)) if len(joined) > 1 else joined[0]


class CaseParser(OperatorParser):
    has_cases = False

    def expression(self, *, in_list: bool = False, in_chain: bool = False) -> Expression:
        """A value or a condition. A comma ends it `in_list`, and an `=` outside a condition ends it `in_chain`."""
        start = self.token.start
        opens_with_if = self.token.kind == "if"
        if opens_with_if:
            self.take()
        first = self._comparison(equals=opens_with_if or not in_chain)
        if opens_with_if:
            first = as_condition(first)
        if self.token.kind not in _SEPARATORS:
            return first
        separators = _SEPARATORS - {","} if in_list else _SEPARATORS
        items, second = [[[first]]], self.index
        while self.token.kind in separators:
            kinds = set()
            while self.token.kind in separators:
                kinds.add(self.take().kind)
            if self.token.kind in (*_ENDS, ",", "relation") and (
                kinds & {"else"} or (kinds == {"then"} and items[1:])
            ):
                break
            item = self._comparison(equals=not in_chain or "else" not in kinds)
            logical = self.scope.conditions or (_condition_in(item) and _condition_in(items[-1][-1][-1]))
            if logical and kinds == {"and"}:
                items[-1][-1].append(item)
            elif logical and kinds == {"or"}:
                items[-1].append([item])
            else:
                items.append([[item]])
        found = list(map(_joined, items))
        if len(found) == 1:
            return found[0]
        if not any(is_condition(item) or isinstance(item, Piecewise) for item in found):
            self.go_back(second)
            raise self.out_of_place()
        return self.cases(found, start)

    def cases(self, items: Sequence[Expression], start: int, *, zero_otherwise: bool = False) -> Expression:
        """Pair each condition with the value beside it. A last value by itself is the "otherwise"."""
        self.has_cases = True
        conditions: list[Expression] = []
        values: list[Expression] = []
        waiting = list(reversed(items))
        while waiting:
            item = waiting.pop()
            if isinstance(item, Piecewise) and item.otherwise is None:  # as in `Piecewise((1, z > 0), …)`
                conditions += item.conditions
                values += item.values
            elif not waiting and conditions and not is_condition(item):
                values.append(item)
            else:
                pair = [item, *waiting[-1:]]
                del waiting[-1:]
                held = [part for part in pair if is_condition(part)] or list(filter(indicated, pair))
                if len(pair) != 2 or len(held) != 1:
                    decimal = any(map(self.is_decimal_comma, range(self.index)))
                    raise InputError(
                        f"Each case in {self.show(start, self.token.start)} needs one value and one comparison, "
                        f"as in `1 if z > 0 else 0`.{' For a decimal, write a point.' if decimal else ''}"
                    )
                conditions.append(as_condition(held[0]))
                values.append(pair[1] if held[0] is item else item)
        if zero_otherwise and len(values) == len(conditions):
            values.append(ZERO)
        return Piecewise(tuple(conditions), tuple(values))

    def bracket(self) -> Expression:
        self.descend()
        # The `=` of `{g = 2w}` is not a comparison.
        in_chain = self.index == 0 and not self.scope.author and not self.scope.conditions
        opener = self.take()
        outer, self.within_bars = self.within_bars, opener.value == "|"
        inside = as_value(self.expression(in_chain=in_chain))
        self.close(opener)
        self.within_bars = outer
        self.nesting -= 1
        return Call("abs", (inside,)) if opener.value in "|⟦" else inside

    def _comparison(self, *, equals: bool) -> Expression:
        if self.token.kind == "not":
            self.take()
            self.descend()
            negated = Logic("not", (as_condition(self._comparison(equals=equals)),))
            self.nesting -= 1
            return negated
        left = self.terms()
        links: list[Expression] = []
        while self.token.kind == "relation" and (equals or self.token.value != "="):
            operator = self.take().value
            right = self.terms()
            links.append(Compare("==" if operator == "=" else operator, left, right))
            left = right
        return _joined([links]) if links else left
