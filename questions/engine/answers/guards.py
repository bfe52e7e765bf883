"""Find the values whose signs divide space into regions, on each of which a formula is analytic.

Two analytic functions that agree at a generic point of a region agree on all of it. So a formula without
guards is settled by one sharp comparison, and any other by one in each region.
"""

from dataclasses import dataclass

from flint import fmpq

from questions.engine.expressions.functions import FUNCTIONS
from questions.engine.expressions.program import LEAVES, Program

_BREAKS = {name: function.breaks for name, function in FUNCTIONS.items() if function.breaks} | {"power": (0,)}
_ALWAYS_POSITIVE = frozenset({"exp", "sigmoid", "cosh", "sech", "constant"})
_NEVER_NEGATIVE = frozenset({"abs", "relu", "sqrt", "power"})
_KEEPS_ZEROS = frozenset(
    {"abs", "sqrt", "cbrt", "sign", "relu", "negate", "*", "/", "tanh", "sinh", "arctan"}
)
_STEEP_POWER = 16


@dataclass(frozen=True, slots=True)
class Guards:
    slots: tuple[int, ...] = ()
    # Those that can be 0 away from the axes, so that their zeros have to be searched for.
    hidden: tuple[int, ...] = ()


def find_guards(program: Program, start: int = 0) -> Guards:
    """The guards of the steps from `start` on. Adds a step for each guard that is a difference."""
    found: list[int] = []
    for operation, first, second in program.steps[start:]:
        if operation in _BREAKS:
            found += [_less(program, first, level) for level in _BREAKS[operation]]
        elif operation in ("max", "min"):
            found.append(program.apply("-", first, second))
    if not found:
        return Guards()
    varying, positive, on_axes = _classify(program)
    slots = tuple(slot for slot in dict.fromkeys(found) if slot in varying and slot not in positive)
    return Guards(slots, tuple(slot for slot in slots if slot not in on_axes))


def steep_places(program: Program) -> tuple[int, ...]:
    """Slots that are near 0 where no exponential or high power dwarfs the terms beside it."""
    found: list[int] = []
    for operation, first, second in program.steps.copy():
        if operation == "exp" or (operation in FUNCTIONS and FUNCTIONS[operation].saturates):
            found.append(first)
        elif (
            operation in ("power", "whole power") and abs(program.numbers.get(second, fmpq(0))) > _STEEP_POWER
        ):
            found.append(_less(program, program.apply("abs", first), 1))
    varying = _classify(program)[0]
    return tuple(slot for slot in dict.fromkeys(found) if slot in varying)


def inputs_of(program: Program, slots: tuple[int, ...]) -> list[str]:
    """The inputs that any of the slots depends on."""
    return [program.steps[slot][1] for slot in program.needed_for(slots) if program.steps[slot][0] == "input"]


def _less(program: Program, slot: int, level: int) -> int:
    return program.apply("-", slot, program.number(fmpq(level))) if level else slot


def _classify(program: Program) -> tuple[set[int], set[int], set[int]]:
    """The slots that depend on an input, that are always positive, and that are 0 only where an input is."""
    varying: set[int] = set()
    positive = {slot for slot, value in program.numbers.items() if value > 0}
    not_negative = set(positive)
    on_axes: set[int] = set()
    for slot, (operation, first, second) in enumerate(program.steps):
        operands = set() if operation in LEAVES else {first} if second is None else {first, second}
        if operation == "input" or operands & varying:
            varying.add(slot)
        if operation in ("power", "whole power"):
            operands = {first}
        scales = operation in ("*", "/", "sqrt", "abs", "power", "whole power")
        adds = operation == "+" and operands <= not_negative
        if (
            operation in _ALWAYS_POSITIVE
            or (scales and operands <= positive)
            or (adds and operands & positive)
        ):
            positive.add(slot)
        even = operation == "whole power" and program.numbers[second].p % 2 == 0
        if (
            slot in positive
            or operation in _NEVER_NEGATIVE
            or even
            or adds
            or (scales and operands <= not_negative)
        ):
            not_negative.add(slot)
        keeps_zeros = (scales or operation in _KEEPS_ZEROS) and operands <= on_axes
        if slot not in varying or slot in positive or operation == "input" or keeps_zeros:
            on_axes.add(slot)
    return varying, positive, on_axes
