"""The faulty descents behind the mistakes that are made in following an update rule."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from questions.engine.arrays import parse_shaped
from questions.engine.descent.method import BACKTRACKING, EXACT
from questions.engine.descent.optimizers import OPTIMIZERS
from questions.engine.descent.step import Descent
from questions.engine.diagnosis.faults.gradient_faults import Fault, each_gradient
from questions.engine.expressions import Expression, Name, Negate, Scope, parse, substitute
from questions.engine.expressions.tree import ZERO
from questions.engine.limits import MAX_WEIGHTS
from questions.engine.spec.model.graph import graph_of
from questions.engine.spec.model.model import Model

PLAIN_STEP = parse("w - lr*g", Scope(("w", "lr", "g")))


def written_as(*formulas: Expression) -> Fault:
    return lambda descent, _: [replace(descent, written=formula) for formula in formulas]


def rule_with(descent: Descent, letters: Mapping[str, Expression]) -> list[Descent]:
    used = any(map(descent.rule.uses, letters))
    return [replace(descent, rule=descent.rule.replacing(letters))] if used else []


def ascent(descent: Descent, model: Model) -> Iterable[Descent]:
    if descent.rule.climbs:
        return []
    # A gradient's wrong sign would be in the Hessian too, and cancel.
    flipped = () if descent.rule.uses("H") else each_gradient(Negate)(descent, model)
    return [*flipped, *rule_with(descent, {"lr": Negate(Name("lr"))})]


def sequential(descent: Descent, model: Model) -> Iterable[Descent]:
    orders = (model.weights, model.weights[::-1]) if 1 < len(model.weights) <= MAX_WEIGHTS else ()
    if descent.method.optimizer.one_at_a_time or descent.rule.uses("H"):
        return []
    return [replace(descent, one_by_one=order) for order in orders]


def stale_gradient(descent: Descent, _: Model) -> Iterable[Descent]:
    if descent.method.search == EXACT:  # which looks at the loss afresh
        return []
    graph = graph_of(descent.gradients)
    first = graph.altered(
        {name: substitute(node, descent.starts) for name, node in graph.nodes.items()}
    ).gradients
    return [
        replace(descent, gradients=first, method=replace(descent.method, batches=descent.method.batches[:1]))
    ]


def no_memory(descent: Descent, _: Model) -> Iterable[Descent]:
    forgotten = dict.fromkeys(descent.method.optimizer.state, ZERO)
    return [replace(descent, rule=descent.rule.replacing(forgotten, until_set=True))] if forgotten else []


def other_correction(descent: Descent, _: Model) -> Iterable[Descent]:
    if descent.method.optimizer.switch != "bias_correction":
        return []
    if descent.method.choice:
        return [replace(descent, rule=descent.rule.with_line("mhat", Name("m")).with_line("vhat", Name("v")))]
    return [replace(descent, rule=replace(descent.method, choice=True).rule)]


def plain_step(descent: Descent, _: Model) -> Iterator[Descent]:
    method, rule = descent.method, descent.rule
    if (method.is_own or rule.uses("H")) and rule.uses("lr") and rule.lines[-1].formula != PLAIN_STEP:
        yield replace(descent, rule=rule.with_line("w", PLAIN_STEP))


def no_bound(descent: Descent, _: Model) -> Iterator[Descent]:
    freed = descent.rule.without_bounds()
    if any(line.written != same.written for line, same in zip(freed.lines, descent.rule.lines, strict=True)):
        yield replace(descent, rule=freed)


def _with_hessian(descent: Descent, text: str) -> Descent:
    shapes = descent.rule.shapes
    formula = parse_shaped(text, Scope(("H",), author=True, shapes=(("H", shapes.get("H", ())),)))
    return replace(descent, rule=descent.rule.replacing({"H": formula.tree}))


def hessian_not_inverted(descent: Descent, _: Model) -> Iterator[Descent]:
    if descent.method.optimizer is OPTIMIZERS["newton"]:
        yield _with_hessian(descent, "H^-1")


def diagonal_hessian(descent: Descent, model: Model) -> Iterator[Descent]:
    if descent.rule.uses("H") and len(model.weights) > 1:
        yield _with_hessian(descent, "diag(diag(H))")


def all_at_once(descent: Descent, model: Model) -> Iterator[Descent]:
    method = descent.method
    if method.optimizer.one_at_a_time and len(model.weights) > 1:
        yield replace(
            descent, method=replace(method, optimizer=replace(method.optimizer, one_at_a_time=False))
        )


def first_rate(descent: Descent, _: Model) -> Iterator[Descent]:
    if descent.method.search == BACKTRACKING:
        yield descent.at_rate(descent.method.settings["lr.backtrack"])


def any_fall(descent: Descent, _: Model) -> Iterator[Descent]:
    method = descent.method
    if method.search == BACKTRACKING:
        yield replace(descent, method=replace(method, settings={**method.settings, "lr.c": ZERO}))
