"""Read a rule's lines. They are formulas like any other, so a rule can compute but never run code."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from questions.engine.arrays import Shape, Shaped, parse_shaped
from questions.engine.arrays.tree import SCALAR, Node, array, is_a, node, product, put_in, rewritten, size_of
from questions.engine.descent.rules.rule import AGAIN, Line, Rule
from questions.engine.descent.rules.running import lowered
from questions.engine.errors import InputError, QuestionError
from questions.engine.expressions import Call, Expression, Multiply, Name, Scope, parse, product_of, simplify
from questions.engine.expressions.syntax.spelling.vocabulary import ARRAY_FUNCTIONS, split_name
from questions.engine.expressions.tree import ONE
from questions.engine.limits import MAX_RULE_LOSSES
from questions.engine.spec.model.model import KEYWORDS, NAME

MEANINGS = {
    **dict.fromkeys(ARRAY_FUNCTIONS, "a function"),
    "w": "the weights", "g": "the gradient", "H": "the Hessian", "I": "the identity matrix", "T": "a transpose",
    "k": "the update's number", "t": "the number of updates made", "lr": "the rate", "L": "the loss",
}  # fmt: skip
COLUMNS = ("loss", "grad", "gradient", "weights", "state")  # of a trace
ASSIGNMENT = re.compile(r"\s*(\S+?)\s*(?::=|<-|←|([-+*/]?)=)(?!=)(.*)", re.DOTALL)


def assignments(lines: Sequence[str]) -> list[tuple[str, str]]:
    """Each line's name and formula. A fault raises QuestionError, whose key is the line's place."""
    found: list[tuple[str, str]] = []
    for index, line in enumerate(lines):
        match = ASSIGNMENT.fullmatch(line)
        if not match or not NAME.fullmatch(name := match[1]):
            raise QuestionError(str(index), "must be a name, `=` and a formula, as in `w = w - lr*g`")
        if name in MEANINGS and name != "w":
            raise QuestionError(str(index), f"`{name}` is {MEANINGS[name]}. Give this line another name")
        if name in (*KEYWORDS, *COLUMNS):
            raise QuestionError(str(index), f"`{name}` can't name a line. Give it another name")
        if same := [other for other, _ in found if other != name and split_name(other) == split_name(name)]:
            raise QuestionError(str(index), f"`{name}` would be shown just as `{same[0]}` is")
        found.append((name, f"{name} {match[2]} ({match[3]})" if match[2] else match[3]))
    return found


@lru_cache(maxsize=512)
def parse_rule(
    lines: tuple[str, ...],
    gradient_at: str,
    letters: tuple[str, ...],
    state: tuple[str, ...],
    vectors: frozenset[str],
    size: int,
) -> Rule:
    """For `size` weights. `letters` are numbers, and so is state, unless it is in `vectors` or its line gives one."""
    assigned = assignments(lines)
    letters = tuple(dict.fromkeys(("w", "g", "H", "k", "t", *letters, *state, *dict(assigned))))
    shapes: dict[str, Shape] = {}
    if size > 1:
        shapes = {**dict.fromkeys(("w", "g", *vectors), (size,)), "H": (size, size)}
    unset = dict(assigned).keys() - {"w", *state}
    latest: dict[str, Expression] = {}
    parsed: list[Line] = []
    for index, (name, text) in enumerate(assigned):
        earlier = sum(other == name for other, _ in assigned[:index])
        kept = name + AGAIN * (earlier + 1) if name in dict(assigned[index + 1 :]) else name
        try:
            line = _line(kept, text, letters, shapes, latest)
            _check(line, unset, shapes)
        except InputError as error:
            raise QuestionError(str(index), str(error)) from None
        if line.written.shape or name in shapes:
            shapes[name] = shapes[kept] = (size,)
        unset.discard(name)
        latest[name] = array(kept, shapes.get(kept, ()))
        parsed.append(line)
    if more := shapes.keys() & set(state) - vectors:
        return parse_rule(lines, gradient_at, letters, state, vectors | more, size)
    return Rule(tuple(parsed), parse(gradient_at, Scope(letters, author=True)), shapes)


def _line(
    name: str,
    text: str,
    letters: tuple[str, ...],
    shapes: Mapping[str, Shape],
    latest: Mapping[str, Expression],
) -> Line:
    if re.search(r"\bdiff\b", text):
        raise InputError("A rule has no `diff`. Use `g` for the gradient, and `H` for the Hessian.")
    known = tuple((letter, shape) for letter, shape in shapes.items() if letter in letters)
    scope = Scope(letters if shapes else (*letters, "I"), author=True, weights=("w",), shapes=known)
    # The loss is not written out. Until it is given a name below, this marks each place where it is taken.
    marker = node("sum", SCALAR, Call("L", (array("w", shapes.get("w", ())),)))
    losses: dict[Shaped, str] = {}

    def tidied(part: Expression) -> Expression:
        match part:
            case Node(operands=(Call("L", (point,)),)):
                return Name(losses.setdefault(Shaped(point), f"#{name} L{len(losses)}"))
            case Node(operands=(Multiply((*numbers, matrix)), vector)) if is_a("product", part):
                # In `lr*H^-1*g`, the rate is then seen to scale a direction.
                if size_of(product_of(numbers)) == SCALAR:
                    return Multiply((*numbers, product(matrix, vector)))
        return part

    tree = rewritten(put_in(parse_shaped(text, scope, loss=Shaped(marker)).tree, latest), tidied)
    if not shapes and Shaped(tree).names & {"H", "I"}:
        tree = simplify(put_in(tree, {"I": ONE}))  # so that H⁻¹g reads as g/H
    return Line(name, Shaped(tree), tuple((letter, point) for point, letter in losses.items()))


def _check(line: Line, unset: set[str], shapes: Mapping[str, Shape]) -> None:
    if early := (line.written.names | line.inside) & unset:
        name = min(early)
        raise InputError(
            f"`{name}` is used before it has a value. Give its start, as in `state: {{{name}: 0}}`."
        )
    if line.written.shape not in ((), shapes.get("w")):
        raise InputError("A line must give one number, or one for each weight, as `H^-1*g` does.")
    if len(line.losses) > MAX_RULE_LOSSES:
        raise InputError(f"A line may take the loss at no more than {MAX_RULE_LOSSES} points.")
    for term in (*line.terms.values(), *dict(line.losses).values()):
        lowered(term)  # refuses one that is too large
