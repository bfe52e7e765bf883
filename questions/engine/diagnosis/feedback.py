"""What a wrong answer is told, and what it earns, once its cause has been looked for."""

from collections.abc import Callable, Sequence

from questions.engine.answers.results import Result
from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.diagnosis.slips.slip import FoundSlip
from questions.engine.diagnosis.wrong_methods import WrongMethod, diagnosis
from questions.engine.parts.part import Part

MOST_SLIPS_TOLD = 3
MOST_RARER = 2  # than the commonest slip that fits, for another to be worth mentioning


def diagnosed(
    part: Part,
    variant: BatchVariant,
    name: str,
    wrong: Result,
    matches: Sequence[WrongMethod],
    find: Callable[[], Sequence[FoundSlip]],
) -> Result:
    """`wrong`, with its cause put first: the author's, or else a named one, or else a found slip.

    Other causes that give the same answer are mentioned, since only the student knows which it was.
    """
    of_gradient = bool(part.by_name[name].gradient_of)
    named = diagnosis(matches, of_gradient) if matches else []
    found = () if any(each.by_author for each in matches) else find()[: MOST_SLIPS_TOLD - bool(named)]
    if not (named or found):
        return wrong
    told = [slip.told(variant) for slip in found if slip.rarity <= found[0].rarity + MOST_RARER]
    first, *others = dict.fromkeys([*(each.label for each in named), *(now for now, _ in told)])
    reveal, credit = "", wrong.part_credit
    if named:
        codes = tuple(each.code for each in named)
        message = (of_gradient and named[0].gradient_message) or named[0].message
    else:
        codes, message = (found[0].code,), f"You would get this answer if you {first}."
        reveal = told[0][1] and f"It looks as if you {told[0][1]}."
    if others:
        message += f" You would also get this answer if you {', or '.join(others)}."
    if entries := [each for each in part.wrong if each.code in codes]:
        message = next(filter(None, (each.say.fill(variant) for each in entries)), message)
        credit = max(credit, *(each.credit for each in entries))
    # A formula keeps its own message too, which gives a point at which it fails.
    message = f"{message} {wrong.message}".strip() if part.right_formulas else message or wrong.message
    return Result(wrong.status, message, codes, f"{reveal} {wrong.reveal}".strip(), credit)
