"""A formula with a shape, and all that the rest of the engine does with one."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from questions.engine.arrays.algebra import derivatives
from questions.engine.arrays.algebra.tidying import tidy
from questions.engine.arrays.lowering import Keep, Lowering, Sizes
from questions.engine.arrays.printing import shaped_latex, shaped_text
from questions.engine.arrays.reading.shaping import Shaping
from questions.engine.arrays.reading.spellings import AS_TYPED, in_one_spelling
from questions.engine.arrays.reading.syntax import ArrayParser
from questions.engine.arrays.tree import SCALAR, Node, array, is_a, leaves, node, put_in, shape_of, size_of
from questions.engine.errors import InputError
from questions.engine.expressions import Add, Expression, Multiply, Name, Scope, parse
from questions.engine.expressions.inspecting import TARGET, prediction_in
from questions.engine.expressions.scope import Shape
from questions.engine.expressions.tree import ZERO


@dataclass(frozen=True, slots=True)
class Shaped:
    """`tree` is for this package. Everything else takes `lowered()`, which holds only scalar nodes."""

    tree: Expression

    @staticmethod
    def named(name: str, shape: Shape = ()) -> Shaped:
        return Shaped(array(name, shape))

    @staticmethod
    def of_entries(entries: Sequence[Expression], shape: tuple[int, ...]) -> Shaped:
        """An array written out, from its scalar entries row by row."""
        size = size_of(array("", shape))
        return Shaped(entries[0] if size == SCALAR else node("literal", size, *entries))

    @property
    def shape(self) -> Shape:
        """() for a number, (n,) for a vector, and (n, d) for a matrix. A row is (1, n)."""
        return shape_of(size_of(self.tree))

    @property
    def names(self) -> frozenset[str]:
        return frozenset(
            part.name for part in leaves(self.tree) if not isinstance(part, Node) or is_a("array", part)
        )

    @property
    def has_matrix_form(self) -> bool:
        """Whether every derivative in it could be worked out without going entry by entry."""
        return not any(is_a("derivative", part) for part in leaves(self.tree))

    def latex(self, symbols: Mapping[str, str] | None = None, columns: Collection[str] = ()) -> str:
        return shaped_latex(self.tree, columns, symbols or {})

    def text(self) -> str:
        return shaped_text(self.tree)

    def lowered(self, sizes: Sizes | None = None, keep: Keep | None = None) -> list[Expression]:
        """The entries row by row, in names such as `W[1,2]`. Raises InputError if that is too much work.

        `keep` is given each intermediate entry, and may return a name to use for it from then on.
        """
        return Lowering(sizes or {}, keep).entries(self.tree)

    def substituted(self, formulas: Mapping[str, Shaped]) -> Shaped:
        """Replace names, all at once, with formulas of the same shapes."""
        return Shaped(put_in(self.tree, {name: formula.tree for name, formula in formulas.items()}))

    def tidied(self) -> Shaped:
        return Shaped(tidy(self.tree))

    def prediction(self, weights: Collection[str]) -> Expression | None:
        """What ŷ stands for in this loss, for `Scope.prediction`."""
        pieces, target = [self.tree], TARGET
        for part in leaves(self.tree):
            match part:
                case Node(
                    operation="product", operands=(Node(operation="transpose", operands=(left,)), right)
                ):
                    pieces += [Multiply((left, right)), right]
                case Node(operands=operands):
                    pieces += operands
            target = part if part.name == TARGET.name else target
        return prediction_in(Add(tuple(pieces)), weights, target)

    def derivative(self, name: str, shape: Shape = (), sums_to_one: Collection[str] = ()) -> Shaped:
        """The gradient of a number, or the Jacobian of a vector. Twice gives the Hessian.

        `sums_to_one` names vectors such as one-hot labels, without which softmax doesn't give p − y.
        """
        return Shaped(derivatives.derivative(self.tree, _letter(name, shape), sums_to_one))


def _letter(name: str, shape: Shape) -> Name:
    letter = array(name, shape)
    assert isinstance(letter, Name)
    return letter


def parse_shaped(
    text: str, scope: Scope, *, loss: Shaped | None = None, definitions: Mapping[str, Shaped] | None = None
) -> Shaped:
    """Read an author's or a student's formula. Raises only InputError.

    `L` stands for `loss`. The names of `definitions` stay names, but `diff` and `L(...)` look inside them.
    """
    defined = definitions or {}
    if defined or loss or not scope.arrays:
        shapes = dict(scope.shapes) | {name: formula.shape for name, formula in defined.items()}
        scope = replace(scope, arrays=True, shapes=tuple(shapes.items()), loss=ZERO if loss else scope.loss)
    trees = dict(scope.definitions) | {name: formula.tree for name, formula in defined.items()}
    shaping = Shaping(scope, dict(scope.shapes), loss.tree if loss else scope.loss, trees)
    try:
        typed = parse(in_one_spelling(text, scope), scope, ArrayParser)
    except InputError as error:
        raise InputError(str(error).translate(AS_TYPED)) from None
    return Shaped(shaping.whole(typed))


def backward_pass(
    loss: Shaped,
    definitions: Mapping[str, Shaped],
    weights: Mapping[str, Shape],
    sums_to_one: Collection[str] = (),
) -> dict[str, Shaped]:
    """The loss's derivative by each defined name, last first, and then by each weight.

    Each is one step of backpropagation, in which `grad_z` is the derivative by z. Raises NoMatrixFormError.
    """
    shapes = {name: definitions[name].shape for name in reversed(list(definitions))} | dict(weights)
    letters = {_letter(name, shape): _letter(f"grad_{name}", shape) for name, shape in shapes.items()}
    trees = {name: formula.tree for name, formula in definitions.items()}
    found = derivatives.backward_pass(loss.tree, trees, letters, sums_to_one)
    return {name: Shaped(tree) for name, tree in found.items()}
