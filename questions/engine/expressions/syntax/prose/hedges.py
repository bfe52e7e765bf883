"""Refuse an answer whose words may change its value. These tables are matched against an outline (see `spans`)."""

import re

from questions.engine.errors import InputError
from questions.engine.expressions.syntax.prose.mentions import LINK
from questions.engine.expressions.syntax.prose.spans import SPAN, any_of
from questions.engine.expressions.syntax.wording import quote

# Words that may change a value: in what the answer is said to be, anywhere near it, just before it and just after.
_REVERSES = re.compile(
    any_of(r"not no never \w+n't doubt wrong negative minus opposite half twice magnitude or proportional")
    + r"|\b(?:undefined|infinite|nan)\b|^(?:up|from #) $"
)
_CHANGES_A_VALUE = re.compile(
    any_of(
        r"hundred\w* thousand\w* \w*illion\w* mil dozen hal[fv]\w* thirds quarters? (?:four|fif|six|eigh|ten)ths "
        r"a\s(?:third|fifth|tenth) twice thrice doubl\w+ tripl\w+ neg "
        r"plus minus times per\scent percent\w* add(?:ed|ing)? subtract\w* multipl\w+ divid\w+ scal(?:e|ed|ing) "
        r"weighted squared squaring square(?=\s(?:it|that|this|of|#)|$) cubed? raised power roots? reciprocal inver\w+ "
        r"transposed? sum(?:med)? averag\w+ normali\w+ absolute modulus norm logarithm exponential \w*sine tangent "
        r"factor coefficient signs? negative\sof negat(?!ive)\w+ flip\w* revers\w+ opposite clip\w* capped "
        r"recurring repeating front inside outside degrees differentiated integrated (?:and|to)\s(?:a|some)\sconstant "
        r"or but either maybe perhaps possibly alternatively instead except without wrong incorrect "
        r"unless otherwise else\w* provided"
    )
)
NUMBER_IN_WORDS = re.compile(
    r"\b(?:zero|one|two|three|four|five|six|seven|eight|nine|ten)\b(?! (?:step|update))"
)
_JUST_BEFORE = re.compile(
    any_of(r"not no never \w+n't negative over between")
    + "|"
    + any_of(
        r"mean min max less more below above under exceeds? least most beyond two three four five six ten "
        r"point up down left back drops? falls? rises? loses? gains? moves? (?:in|de)creases?"
    )
    + "$"
)
_JUST_AFTER = re.compile(
    r"^(?: [,(])? (?:if|when(?:ever)?|(?:lots |parts )?of|over|only|(?:is )?not|\w+n't|negative$)\b"
    r"|^ and (?:up|above|below)\b"
    r"|\bfor (?:positive|negative|large|small|active)|\bat (?:least|most)"
    r"|(?:\bnot?|n't)(?= (?:right|correct|true|it|this|the answer|wait|[#,.)])|$)"
    r"|^ (?:by |\( )?(?:the )?(?:error|residual|input|prediction|target|point|constant)(?= \)|$)"
)
# An unknown word may be an operator, as in `12 upon 5`, or a factor, as in `2x err`. These words are neither.
_OPENS_A_REMARK = any_of(
    r"after at in with using given for as is and so then via wrt w\.r\.t i\.?e i here too again now overall which "
    r"\w{3,}ly \w{3,}ing \w{3,}ed(?!\sby) steps updates iterations epochs (?:mini-)?batches thanks thx please right ok "
    r"on(?=\s(?:step|iter|epoch|update)) lol haha tho imo ig idk tbh pls done yes yeah though"
)
_JOINS = re.compile(rf"^ (?!{_OPENS_A_REMARK})(?:[a-z'-]+ ){{1,3}}(?=[NDZV#])")
_MAY_BE_A_FACTOR = re.compile(rf"^ (?!{_OPENS_A_REMARK})[a-z]{{2,5}}(?= \.|$)")
_TAKES_A_FORMULA = re.compile(r"\b(?:for|from|step)$|(?<=^N )\w+$")  # `the slope for w^2`, `x tims y`
# As in `0.6 to the left`. A sign, or a number of their own as in `down from 3`, makes these harmless.
_RELATIVE = re.compile(
    any_of(r"off away less more below above magnitude from\s(?:the\s)?(?:min|opt|start)\w*")
    + r"(?! (?:than )?[#DZ])"
)
_DIRECTION = re.compile(
    any_of(r"negative left\w* the\sright down\w* back(?:wards?)? lower smaller decreas\w+ drop\w* reduc\w+")
    + r"(?! (?:by|of|from|than) [#DZ])"
)
_EXPLAINS = re.compile(any_of(r"so which(?!\sis\snegative) meaning") + r"| [.!?\n]")

_TWO_QUANTITIES = re.compile(rf"(?: ,)? (?:at|when|if) N = {SPAN}")
_BREAKS_OFF = re.compile(
    r"\b(?:(?<!think )(?<!hope )so|and(?: then)?|therefore|hence|thus|which gives)[ .,:]*$"
)


def check_words(before: str, answer: str, onward: str, *, is_formula: bool) -> None:
    """`before` and `onward` are the outline up to the answer, and from it on."""
    clause = re.split(r"[,.;!?\n] (?:but )?|\bso\b", before)[-1]
    links = list(LINK.finditer(clause + onward[0]))
    subject, lead = (clause[: links[-1].start()], clause[links[-1].end() :]) if links else ("", clause)
    lead, tail = lead.strip(), re.sub(r" (?:, )?or $", "", onward[1:])
    is_number, claim = onward[0] in "DZ", _EXPLAINS.split(tail)[0]
    if is_number and _TWO_QUANTITIES.match(tail):
        raise InputError(f"After {quote(answer)}, this also gives a value to a letter. Give just the answer.")
    if _BREAKS_OFF.search(tail):
        raise InputError(
            f"The sentence stops short after {quote(answer)}. Finish it, or give just the answer."
        )
    found = (
        _REVERSES.search(subject)
        or _CHANGES_A_VALUE.search(lead)
        or _JUST_BEFORE.search(lead)
        or _CHANGES_A_VALUE.search(tail)
        or _JUST_AFTER.search(claim)
        or _JOINS.search(tail)
        or (is_formula and (_MAY_BE_A_FACTOR.search(tail) or _TAKES_A_FORMULA.search(lead)))
        or (is_number and _RELATIVE.search(re.split(" [,(]", claim)[0]))
        or (is_number and not answer.startswith("-") and _DIRECTION.search(claim))
    )
    if found:
        raise InputError(
            f"{quote(found[0].strip(' (#'))} could change what {quote(answer)} means. Give one answer, in symbols."
        )
