"""The table of named mistakes. Each is made by running the question through one of the faulty descents."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from questions.engine.diagnosis.faults import gradient_faults, rule_faults
from questions.engine.expressions import Divide, Expression, Name, Negate, Number, Power
from questions.engine.expressions.tree import ONE, TWO, ZERO, minus
from questions.engine.parts.part import Skill


@dataclass(frozen=True, slots=True)
class Mistake:
    code: str
    label: str  # for the teacher
    message: str  # for the student
    skills: Skill = Skill.NONE  # a built-in mistake is tried on each part that uses one of these
    fault: gradient_faults.Fault = lambda descent, model: ()  # the faulty descents that give its values
    gradient_message: str = ""  # takes the place of `message` where the answer is itself a gradient
    always_counts: bool = False  # wherever weights are asked for
    never_counts: bool = False  # it shows only with some signs, and the others are worth serving too
    far_fetched: bool = False  # named only if no other mistake explains the answer
    # It is far-fetched unless some part of the loss passes this test.
    needs: Callable[[Expression], bool] | None = None
    of_chain_rule: bool = False  # where the answer is a gradient, it is named before any other that fits


def _is_square(part: Expression) -> bool:
    return isinstance(part, Power) and part.exponent == TWO


def _is_fraction(part: Expression) -> bool:
    return isinstance(part, Divide) or (isinstance(part, Number) and part.value.denominator > 1)


STEP = minus(Name("before"), Name("w"))

_MISTAKES = (
    Mistake(
        "ascent",
        "got a sign the wrong way round",
        "This is what moving with the gradient gives. Descent moves against it, so subtract the step, "
        "and watch the sign when the gradient is negative.",
        Skill.GRADIENT | Skill.RATE,
        rule_faults.ascent,
        gradient_message="The sign is flipped. Check each minus, and remember that the gradient points uphill.",
        always_counts=True,
    ),
    Mistake(
        "no_step",
        "left the weight where it was",
        "This is what you get if the weights never move. Make the update first.",
        Skill.UPDATES,
        lambda descent, _: rule_faults.rule_with(descent, {"lr": ZERO}),
        always_counts=True,
    ),
    Mistake(
        "no_rate",
        "left out the learning rate",
        "It looks as if the learning rate was left out. It scales every step.",
        Skill.UPDATES | Skill.RATE,
        lambda descent, _: rule_faults.rule_with(descent, {"lr": ONE}),
    ),
    Mistake(
        "one_over_curvature",
        "took 1/h for the bound",
        "This is 1 over the curvature, where overshooting begins. A run that overshoots can still converge: "
        "ask when the error stops shrinking.",
        Skill.BOUND,
        gradient_faults.scaled(Fraction(2)),
    ),
    Mistake(
        "half_gradient",
        "lost the 2 from the square",
        "It looks as if the gradient is half its true size. Differentiating a square brings down a 2.",
        Skill.GRADIENT,
        gradient_faults.scaled(Fraction(1, 2)),
        needs=_is_square,
    ),
    Mistake(
        "double_gradient",
        "lost the ½ in front",
        "It looks as if the gradient is twice its true size. Check for a ½ in the loss, or a 2 used twice.",
        Skill.GRADIENT | Skill.CURVATURE,
        gradient_faults.scaled(Fraction(2)),
        needs=_is_fraction,
    ),
    Mistake(
        "sum_for_mean",
        "didn't divide by n",
        "It looks as if the rows were added up but not divided by their number. The loss is a mean.",
        Skill.LOSS | Skill.GRADIENT | Skill.CURVATURE,
        gradient_faults.sum_for_mean,
    ),
    Mistake(
        "no_chain_factor",
        "dropped the inner derivative",
        "It looks as if the inner derivative is missing. By the chain rule, multiply by the derivative "
        "of what is inside the bracket.",
        Skill.GRADIENT,
        gradient_faults.no_chain_factor,
        of_chain_rule=True,
    ),
    Mistake(
        "inner_sign",
        "lost the inner derivative's minus",
        "It looks as if the inner derivative lost its minus. By the chain rule, multiply by the derivative "
        "of what is inside the bracket, with its sign.",
        Skill.GRADIENT,
        gradient_faults.inner_sign,
        never_counts=True,
        of_chain_rule=True,
    ),
    Mistake(
        "wrong_case",
        "used the wrong case of the loss",
        "It looks as if one case of the loss was used where another holds. "
        "Test the condition afresh at each point, and for each row.",
        Skill.GRADIENT | Skill.LOSS,
        gradient_faults.wrong_case,
        never_counts=True,
    ),
    Mistake(
        "wrong_variable",
        "differentiated by another letter",
        "It looks as if the loss was differentiated with respect to another letter. "
        "Hold everything fixed except the weight in question.",
        Skill.GRADIENT,
        gradient_faults.wrong_variable,
        far_fetched=True,
    ),
    Mistake(
        "gave_gradient",
        "gave the gradient",
        "This is the gradient, not the new weight. Go on to the update.",
        Skill.WEIGHTS,
        rule_faults.written_as(Name("g")),
    ),
    Mistake(
        "gave_step",
        "gave the step",
        "This is the step, not the new weight. Apply it to the weight that you had.",
        Skill.WEIGHTS,
        rule_faults.written_as(STEP, Negate(STEP)),
    ),
    Mistake(
        "sequential",
        "updated one weight before the other",
        "It looks as if one weight's new value was used in another's gradient. "
        "Work out every gradient first, then update all the weights together.",
        Skill.UPDATES,
        rule_faults.sequential,
    ),
    Mistake(
        "stale_gradient",
        "kept the first gradient",
        "It looks as if the first gradient was used again. Work it out afresh before every update.",
        Skill.UPDATES,
        rule_faults.stale_gradient,
    ),
    Mistake(
        "off_by_one",
        "made one update too many or too few",
        "This is one update out. The start is step 0, and the first update leads to step 1.",
        Skill.COUNTING,
        lambda descent, _: [replace(descent, extra_steps=extra) for extra in (-1, 1)],
        far_fetched=True,
    ),
    Mistake(
        "rounded_down",
        "rounded the count down",
        "After this many updates the goal is not quite reached. A count that isn't whole must be rounded up.",
        Skill.ROUNDING_UP,
        lambda descent, _: [replace(descent, extra_steps=-1)],
    ),
    Mistake(
        "no_memory",
        "dropped the earlier velocity or moments",
        "It looks as if the optimizer's state went back to 0. CarryForward it from each update into the next.",
        Skill.UPDATES,
        rule_faults.no_memory,
    ),
    Mistake(
        "bias_correction",
        "used the other form of Adam",
        "This is what the other form of Adam gives. Check whether this question corrects the moments for bias.",
        Skill.UPDATES,
        rule_faults.other_correction,
    ),
    Mistake(
        "plain_step",
        "took a plain step of descent",
        "This is what plain descent gives, which subtracts the rate times the gradient. "
        "This question has another rule: follow it line by line.",
        Skill.UPDATES,
        rule_faults.plain_step,
    ),
    Mistake(
        "no_bound",
        "left out the rule's max or min",
        "It looks as if the rule's max or min was left out. Work out both of its sides, and see which one it picks.",
        Skill.UPDATES,
        rule_faults.no_bound,
    ),
    Mistake(
        "hessian_not_inverted",
        "multiplied by the second derivative",
        "It looks as if the gradient was multiplied by $H$. The rule undoes the curvature, so it needs the inverse.",
        Skill.UPDATES,
        rule_faults.hessian_not_inverted,
    ),
    Mistake(
        "diagonal_hessian",
        "left out the mixed second derivatives",
        "It looks as if only the Hessian's diagonal was used. Its other entries tie the weights together.",
        Skill.UPDATES,
        rule_faults.diagonal_hessian,
    ),
    Mistake(
        "all_at_once",
        "changed every weight in one update",
        "It looks as if every weight was changed at once. Here each update changes just one, in turn.",
        Skill.UPDATES,
        rule_faults.all_at_once,
    ),
    Mistake(
        "first_rate",
        "kept the first rate of the search",
        "It looks as if the first rate was kept. Test it against the condition, and shrink it until it passes.",
        Skill.UPDATES,
        rule_faults.first_rate,
    ),
    Mistake(
        "any_fall",
        "stopped the search at any fall in the loss",
        "It looks as if the search stopped as soon as the loss didn't rise. It has to fall by the stated amount.",
        Skill.UPDATES,
        rule_faults.any_fall,
        never_counts=True,
    ),
    Mistake(
        "half_curvature",
        "took half of the curvature",
        "It looks as if the curvature was halved. It is the second derivative: for $a(w - c)^2$, that is $2a$.",
        Skill.CURVATURE,
        gradient_faults.scaled(Fraction(1, 2)),
    ),
    Mistake(
        "bound_for_best",
        "gave the stability bound",
        "This is the stability bound, at which the error stops shrinking. Ask where it shrinks fastest.",
        Skill.BEST_RATE,
        gradient_faults.bound_for_best,
    ),
    # These have no skills, since `matrix_slips` makes them.
    Mistake(
        "transpose",
        "missed a transpose or put in an extra one",
        "It looks as if a transpose is missing, or there is one too many. Going backwards through $Wx$ "
        "multiplies by $W^\\top$, and a gradient has the shape of its weight.",
    ),
    Mistake(
        "swapped_factors",
        "swapped two factors of a matrix product",
        "It looks as if two factors are in the wrong order. For matrices, $AB$ and $BA$ differ.",
    ),
    Mistake(
        "assumed_symmetric",
        "took the matrix to be symmetric",
        "This holds only if the matrix is symmetric. In a quadratic form the vector appears twice: "
        "once on each side of the matrix.",
    ),
    Mistake(
        "no_activation_slope",
        "left out an activation's derivative",
        "It looks as if an activation's derivative was left out. Going backwards through a function, "
        "multiply each entry by the function's slope at its input.",
        of_chain_rule=True,
    ),
    Mistake(
        "branch_not_added",
        "left out one branch's gradient",
        "It looks as if one path to the loss was left out. Where a value is used more than once, "
        "add up the gradients from all of its uses.",
        never_counts=True,
    ),
    Mistake(
        "updated_layer",
        "went backwards through a layer that was already updated",
        "It looks as if a layer's new weights were used in the backward pass. "
        "Work out every gradient with the old weights, and only then update them.",
    ),
    # Their markers find these.
    Mistake("not_exact", "gave a rounded value", "This is close, but it is rounded. Give the exact value."),
    Mistake(
        "not_stationary",
        "gave a point that isn't stationary",
        "Not all of these are stationary points. Put each one back into the gradient.",
    ),
    Mistake(
        "missed_point",
        "missed a stationary point",
        "There are more stationary points. Look for a factor that you cancelled, or a root with the other sign.",
    ),
    Mistake(
        "kinds_swapped",
        "mixed up a minimum and a maximum",
        "A minimum and a maximum are mixed up. The loss curves upwards at a minimum.",
    ),
    Mistake(
        "missed_saddle",
        "misjudged whether a point is a saddle",
        "One kind is wrong. A point is a minimum or a maximum only if the loss goes the same way on every side.",
    ),
)
MISTAKES = {mistake.code: mistake for mistake in _MISTAKES}
