"""Which spans of an outline (see `spans`) are only mentioned, and which lead on to another."""

import re

from questions.engine.expressions.syntax.prose.spans import SPAN, any_of


def _table(*rows: str) -> re.Pattern[str]:
    return re.compile("|".join(rows))


VERB = any_of(
    r"is are was be it'?s that'?s equals? becomes? giv(?:es?|ing) gave yield\w* gets? getting got ha(?:ve|s) "
    r"obtain\w* finds? found leav(?:es|ing) says? returns? prints? needs? takes?"
)
# The prepositions that lead to an answer, as in `we are left with`, `it comes to` and `a slope of`.
_ARRIVES = _table(
    any_of(r"left up us out arriv\w+ land\w* stop\w* settl\w+ is occurs minimum min written replac\w+\sN")
    + r" (?:with|at|as|on)\b|\bgiven by\b",
    r"(?<!respect )(?<!close )(?<!closer )(?<!due )(?<!compared )(?<!applied )(?<!~ )\bto(?= [NDZV])",
    any_of("slope gradient value loss rate weight total error answer result bound") + " of(?= [DZ](?! is))",
    rf"(?:{VERB}|'s) an? (?!step|change|\w+crease|drop|factor)\w+ of(?= [DZV](?: \.)?$)",
)
LINK = _table(_ARRIVES.pattern, VERB, r"[=>:]|\bi\.?e\b\.?")
ADVERBS = r"(?: (?:just|about|approx|around|then|now|also|\w+ly)\b\.?)*"

_NEW_CLAUSE = any_of("so then thus hence therefore we i it you which this")
_CLAUSE = rf"(?:(?!{_NEW_CLAUSE})[^,.;:?!\n()>])*"
_SETTING = rf"{SPAN}(?: > [DZ])?(?: = {SPAN})*(?: , N = [DZ](?= ,| and))*(?:(?: ,)? and N(?: = {SPAN})*)?"
_BECAUSE = any_of(r"since because where assuming note recall remember once(?=\s(?:you|we|it|i)\b)")

# Neither the maths nor the words of these bear on the answer.
_REASONS = _table(
    # Why, how and what for
    r"\bas N > [NDZV]",
    rf"(?:{_BECAUSE}|(?:^|(?<=[,.(NDZV] ))as\b(?! {SPAN}(?: \.)?$))(?: (?:it|we|i|you|this)\b)?{_CLAUSE}",
    rf"\b(?:after|by|from|on|when) \w+ing\b(?:(?!{LINK.pattern}|{_NEW_CLAUSE})[^,.;:\n()])*",
    rf"\bthe [a-z NDV]{{1,40}} (?:cancel\w*|drops? out|comes? from|vanish\w*|disappear\w*){_CLAUSE}",
    rf"(?:(?<=steps )|(?<=updates )|(?<=iterations )|(?<=needed ))(?:to|until|before|for)\b{_CLAUSE}(?=\.|$)",
    # A description of the answer
    r"\b(?:which|that|this) is (?:just )?the (?![^,.]*(?:negative|opposite|half|twice|magnitude|wrong|[NDZV]))[^,.]*",
    r"(?<=[(,] )(?:\w+ ){0,3}(?:(?:\w+er|less|more) than|(?:is|are) \w+er)\b",
    r"(?:\b(?:round\w*|correct) )?(?:\bto )?D (?:d\.?p|s\.?f|decimals?|places|sig\w*|digits)\b",
    r"\bfor (?:all|any|every|each)\b(?: N)?|\bfor N = [DZ](?: , D)+(?: , [NV])?",
    r"\botherwise (?:it|we|you|the)\b[^.A-Z]*(?=\.|$)",
    # Politeness, and doubt that offers no other answer
    r"\b(?:(?:but )?(?:i'?m )?not (?:\w+ )?(?:sure|certain)|let me know)[^.,:\nA-Z]*",
    r"\b(?:if|unless) (?:you|i|i'm|that|this|it|my|needed)\b[^.,:\nA-Z]*|\bor (?:so|thereabouts)\b",
    # Set phrases with a word that would otherwise matter
    r"\b(?:mean |sum of )?(?:squared?|absolute) (?:error|loss|residual)s?|\b\w+ (?:rule|definite)\b",
    r"\bstep size\b|\bnot (?:defined|differentiable)\b",
    r"\bround\w* (?:up|down)\b(?! to)|\bover (?:all|the (?:\w+ )?(?:data\w*|rows|points|samples))\b",
    r"\bof them\b|\bgive or take(?! [DV])|\bper (?!cent)\w+",
    r"(?<=D )times(?= \.|$)",
    r"(?:(?<=[NV] )|(?<=[NV] , ))or(?= (?:equivalently|simply|about|approx|roughly|in other words))",
)
# The maths in these is never the answer.
_MENTIONS = _table(
    any_of(r"of by from than within on the all per factor\sout part question page line row")
    + rf" {SPAN}(?! =)(?: and {SPAN}(?! =| is))?",
    r"(?<!\bon )(?<!\bat )\b(?:step|iteration|epoch|update) [DZ](?! =)",
    rf"(?:\b(?:respect|closer?|due|compared|applied) to|~ to|\bw\.?r\.?t\.?) {SPAN}(?! =)",
    rf"(?!{VERB}|using|being)\b(?:\w{{3,}}ing|differentiate|expand|substitute|let|plug)(?: in)? {_SETTING}"
    rf"(?: (?:to|into) {SPAN})?",
    rf"D (?:step|update|iteration)s? (?={VERB} {SPAN})",
    r"V = Z(?=(?: [,.>]| so| gives| when| at)+ N =)",  # an equation on the way to its solution
)
# The maths in these is the answer only if there is no other.
_ASIDES = _table(
    any_of(r"with using given(?!\sby) at for when if from")
    + rf"(?: (?!{_NEW_CLAUSE}|{VERB}|and\b)[a-z'~-]+){{0,4}}(?: =)? {_SETTING}",
    rf"\b(?:after|in|on \w+) {SPAN}(?! =)",
    r"\([^()]*\)|C",
)
_RESTATES = (
    any_of(r"i\.?e equivalently simplified expanded factor\w+ rounded other\swords")
    + r"\.?|(?:simplifies|reduces|expands|evaluates|comes|equal|equivalent|rounds)(?: up| down| further)? to\b"
    + r"|(?:(?:re)?writ\w+|same|expressed)(?: as)?\b"
)
# From one side of a chain to the next. A decimal is a result already, so only a few links lead on from it.
CHAIN = _table(
    rf"{SPAN}(?: ,| \n)? =(?: \n)?{ADVERBS}(?= {SPAN})",
    r"V (?:steps|updates|epochs|batches|rows) =(?= [DV])",
    rf"{SPAN} >(?= {SPAN}(?! =))",
    r"(?:[DV](?: ,)?(?: which| so)?|V(?: ,)? or) (?:round\w*(?: up| down)? to|about|approx\w*\.?|roughly)(?= [DV])",
    rf"[NV](?: [,.])?(?: (?:which|that|this|or|and|in|can|also|we))*(?: (?:{VERB}|{_RESTATES}|>))+(?: [,:])?"
    rf"{ADVERBS}(?= {SPAN})",
)


def without_mentions(outline: str) -> str:
    """Each mark keeps its place: a reason becomes a row of `~`, and a mentioned span `#`."""
    marks = _REASONS.sub(lambda found: re.sub(r"\S", "~", found[0]), outline)
    # A reason that lacks its comma has run on to the answer.
    if re.fullmatch("[~ .]+", marks) and (
        ending := re.search(rf"(?:{LINK.pattern}) [DZV](?: \.)?$", outline)
    ):
        marks = marks[: ending.start()] + ending[0]
    arrivals = {found.end() for found in _ARRIVES.finditer(marks)}

    def hidden(found: re.Match[str]) -> str:
        return found[0] if _first_word_end(found) in arrivals else re.sub(SPAN, "#", found[0])

    return _MENTIONS.sub(hidden, marks)


def asides_in(marks: str) -> set[int]:
    arrivals = {found.end() for found in _ARRIVES.finditer(marks)}
    asides = (found for found in _ASIDES.finditer(marks) if _first_word_end(found) not in arrivals)
    return {place for found in asides for place in range(*found.span())}


def _first_word_end(found: re.Match[str]) -> int:
    return found.start() + len(found[0].split()[0])
