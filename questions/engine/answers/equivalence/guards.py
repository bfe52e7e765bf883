"""Find the values whose signs divide space into regions, on each of which a formula is analytic.

Two analytic functions that agree at a generic point of a region agree on all of it. So a formula without
guards is settled by one sharp comparison, and any other by one in each region.
"""

from flint import fmpq

from questions.engine.arithmetic.operations import COMPARISONS
from questions.engine.arithmetic.program import LEAVES, Program
from questions.engine.expressions.functions import FUNCTIONS

_BREAKS = {name: function.breaks for name, function in FUNCTIONS.items() if function.breaks} | {"power": (0,)}
_PIECEWISE = frozenset({*_BREAKS, "max", "min", *COMPARISONS})
_HAS_DOMAIN = frozenset({"power", *(name for name, function in FUNCTIONS.items() if function.outside)})
_ALWAYS_POSITIVE = frozenset({"exp", "sigmoid", "cosh", "sech", "constant"})
_NEVER_NEGATIVE = frozenset({"abs", "relu", "sqrt", "power"})
_POWERS = ("power", "whole power")
# Each changes sign only where its first operand does.
_KEEPS_ZEROS = frozenset(
    {"abs", "sqrt", "cbrt", "sign", "relu", "negate", "tanh", "sinh", "arctan", *_POWERS}
)
_STEEP_POWER = 16


def find_guards(program: Program, start: int = 0) -> tuple[int, ...]:
    """The guards of the steps from `start` on, each split into its factors. Adds a step for each difference."""
    waiting: list[int] = []
    for operation, first, second in program.steps[start:]:
        if operation in _BREAKS:
            waiting += [_less(program, first, level) for level in _BREAKS[operation]]
        elif operation in _PIECEWISE:
            waiting.append(first if program.numbers.get(second) == 0 else program.apply("-", first, second))
    if not waiting:
        return ()
    varying, positive = _classify(program)
    guards, seen = [], set()
    while waiting:
        slot = waiting.pop()
        operation, first, second = program.steps[slot]
        if slot in seen or slot in positive or slot not in varying:
            continue
        seen.add(slot)
        if operation in ("*", "/"):
            waiting += [first, second]
        elif operation in _KEEPS_ZEROS:
            waiting.append(first)
        else:
            guards.append(slot)
    return without_repeats(program, tuple(sorted(guards)))


def without_repeats(program: Program, guards: tuple[int, ...]) -> tuple[int, ...]:
    """The guards in order, less any that is an earlier one or its negative, as y − wx is of wx − y."""
    kept: dict[object, int] = {}
    for slot in guards:
        operation, first, second = program.steps[slot]
        kept.setdefault(frozenset((first, second)) if operation == "-" else slot, slot)
    return tuple(kept.values())


def domain_limits(program: Program) -> tuple[int, ...]:
    """The steps that are undefined for some arguments."""
    return tuple(slot for slot, step in enumerate(program.steps) if step[0] in _HAS_DOMAIN)


def steep_places(program: Program) -> tuple[int, ...]:
    """Slots that are near 0 where no exponential or high power dwarfs the terms beside it."""
    found: list[int] = []
    for operation, first, second in program.steps.copy():
        if operation == "exp" or (operation in FUNCTIONS and FUNCTIONS[operation].saturates):
            found.append(first)
        elif operation in _POWERS and abs(program.numbers.get(second, fmpq(0))) > _STEEP_POWER:
            found.append(_less(program, program.apply("abs", first), 1))
    varying, _ = _classify(program)
    return tuple(slot for slot in dict.fromkeys(found) if slot in varying)


def inputs_of(program: Program, slots: tuple[int, ...]) -> list[str]:
    """The inputs that any of the slots depends on."""
    return [program.steps[slot][1] for slot in program.needed_for(slots) if program.steps[slot][0] == "input"]


def _less(program: Program, slot: int, level: int) -> int:
    return program.apply("-", slot, program.number(level)) if level else slot


def _classify(program: Program) -> tuple[set[int], set[int]]:
    """The slots that depend on an input, and those that are positive wherever they are defined."""
    varying: set[int] = set()
    positive = {slot for slot, value in program.numbers.items() if value > 0}
    not_negative = set(positive)
    for slot, (operation, first, second) in enumerate(program.steps):
        operands = set() if operation in LEAVES else {first} if second is None else {first, second}
        if operation == "input" or operands & varying:
            varying.add(slot)
        if operation in _POWERS:
            operands = {first}
        scales = operation in ("*", "/", "sqrt", "abs", *_POWERS)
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
    return varying, positive
