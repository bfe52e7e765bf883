"""Find the one answer in a text of words and maths, or say why there isn't just one.

`spans` outlines the text. Every span of maths is then taken for an answer, unless `mentions` shows that it is not.
Any word may stand around the answer, except those in `hedges`. Nothing here knows the key or compares values, so the
preview can confirm no guess.
"""

import re

from questions.engine.errors import InputError
from questions.engine.expressions.scope import Scope
from questions.engine.expressions.syntax.prose.hedges import NUMBER_IN_WORDS, check_words
from questions.engine.expressions.syntax.prose.mentions import (
    ADVERBS,
    CHAIN,
    LINK,
    VERB,
    asides_in,
    without_mentions,
)
from questions.engine.expressions.syntax.prose.spans import Outline, outline_of
from questions.engine.expressions.syntax.prose.surroundings import without_markup
from questions.engine.expressions.syntax.spelling.characters import check_length
from questions.engine.expressions.syntax.spelling.vocabulary import spellings_of
from questions.engine.expressions.syntax.wording import quote

_MOST_SPANS = 60
_ANNOUNCES = re.compile(
    r"\b(?:answer|(?:so|need|means) (?:\w+ ){0,2}rate) (?:is )?(?:[:=] )?(?:\n )?(?:N = )?$"
)
_BOXED = re.compile(r"\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}")
# In a formula's box: a number that leads to a formula, and a formula that leads to its derivative.
_LEADS_ON = re.compile(
    r"[DZ] [^A-Z]*?(?:\b(?:so|then|hence|thus|giv\w+|get)\b|:)[^DZV]*V"
    r"|[NV] (?:[,.\n] )?(?:so|then|hence|thus|therefore)\b[a-z ,]*(?<!second) (?:derivative|gradient) (?:is|=) V"
)
_NEGATED_LABEL = re.compile(r"- ?(?:[^\W\d](?:_?[0-9]|_\w+|_\{[^{}]+\}|\*)?|[d∂]\w ?/ ?[d∂]\w+|∇ ?\w*)")


def sides(text: str, scope: Scope | None = None) -> list[str]:
    """The answer in plain text, after any earlier sides of its chain. With no `scope`, it is to be a number."""
    text = without_markup(text)
    outline = outline_of(text, scope or Scope(), cases=scope is not None)
    spans = outline.spans
    if outline.marks.endswith("="):
        return [""]
    if len(outline.marks) == 1 or not 0 < len(spans) <= _MOST_SPANS:
        return [text]
    marks = without_mentions(outline.marks)
    links = filter(None, (CHAIN.match(outline.marks, place) for place in spans))
    earlier = {link.end() + 1: link.start() for link in links if marks[link.end() + 1] != "#"}
    settings = _settings(outline, scope) if scope else {}
    places = [place for place in spans if _may_answer(marks, place, scope) and place not in earlier.values()]
    if not places and not re.search("[a-z]", outline.marks):
        return [spans[max(spans)]]
    answers = _likeliest(places, marks, outline, set(settings), is_formula=scope is not None)
    if not answers or (scope and _mentions_a_later_formula(marks, outline, answers[-1])):
        raise InputError(f"It isn't clear what the answer in {quote(text)} is. Give it without the words.")
    last = answers[-1]
    for place, end in zip(answers, (*answers[1:], len(marks)), strict=True):
        if spans[place].replace(" ", "") != spans[last].replace(" ", ""):
            raise InputError(
                f"This gives more than one answer: {quote(spans[place])} and {quote(spans[last])}. "
                f"Give one {'formula' if scope else 'number'}."
            )
        check_words(marks[:place], spans[place], marks[place:end], is_formula=scope is not None)
    values = {name: spans[place] for place, name in settings.items() if place != last}
    chain = [_written_out(spans[last], values, scope) if scope else spans[last]]
    while last in earlier:
        last = earlier[last]
        chain.insert(0, spans[last])
    if chain[1:] and _NEGATED_LABEL.fullmatch(chain[0]):
        raise InputError(f"{quote(text)} has two readings, with opposite signs. Give just the answer.")
    return chain


def _may_answer(marks: str, place: int, scope: Scope | None) -> bool:
    """A name by itself is an answer only in a formula's box, and only where an answer would stand."""
    if marks[place] != "N":
        return marks[place].isupper()
    is_led_to = re.search(rf"(?:^|(?:{LINK.pattern}|\bor|ly|maybe) )$", marks[:place])
    return bool(scope and is_led_to) and not re.match(r" (?:[=:]|(?!by\b|or\b)[a-z])", marks[place + 1 :])


def _likeliest(
    places: list[int], marks: str, outline: Outline, settings: set[int], *, is_formula: bool
) -> list[int]:
    asides = asides_in(marks) | settings
    answers = [
        place for place in places if place not in asides and not (is_formula and _is_working(marks, place))
    ]
    if not answers:
        return [] if NUMBER_IN_WORDS.search(marks) else places
    # What comes before a boxed or announced answer is working.
    for index, place in enumerate(answers):
        if _ANNOUNCES.search(marks, 0, place) or _BOXED.fullmatch(outline.spans[place]):
            return answers[index:]
    return answers


def _is_working(marks: str, place: int) -> bool:
    """Whether it leads on to a formula, or is a number in a remark after one."""
    before = marks[:place]
    is_loose = marks[place] in "DZ" and not re.search(rf"(?:{LINK.pattern}){ADVERBS} $", before)
    return (is_loose and "V" in before) or bool(_LEADS_ON.match(marks, place))


def _mentions_a_later_formula(marks: str, outline: Outline, answer: int) -> bool:
    """That may be the real answer, in words that the tables lack."""
    later = (
        place for place in outline.spans if place > answer and marks[place] + outline.marks[place] == "#V"
    )
    return any("(" not in marks[answer:place] and re.search(VERB, marks[answer:place]) for place in later)


def _settings(outline: Outline, scope: Scope) -> dict[int, str]:
    """By the place of its value, each name that is given a number (`x = 5`) or defined for use (`u = 2w - 5`)."""
    settings = {}
    for found in re.finditer(r"(?:N|\b(?P<word>[a-z]+)) = (?=[NDZV](?! =))", outline.marks):
        name, value = found["word"] or outline.spans[found.start()], found.end()
        others = " ".join(span for place, span in outline.spans.items() if place != value and span != name)
        if (
            outline.marks[value] in "DZ"
            if _is_declared(name, scope)
            else _uses_of(name, scope).search(others)
        ):
            settings[value] = name
    return settings


def _is_declared(name: str, scope: Scope) -> bool:
    return any(name in spellings_of(each) for each in scope.declared)


def _uses_of(name: str, scope: Scope) -> re.Pattern[str]:
    run = f"[{''.join(letter for letter in scope.declared if len(letter) == 1)}0-9]"  # as in `2xr`
    return re.compile(
        rf"(?<![\w\\.])(?!np\.|exp|abs|max)({run}*?){re.escape(name)}(?![0-9'])(?={run}*+(?!\w))"
    )


def _written_out(answer: str, values: dict[str, str], scope: Scope) -> str:
    """`s(1 - s), where s = σ(z)` with the student's own letters replaced by what they stand for."""
    for name, value in (*reversed(values.items()), *values.items()):
        if not _uses_of(name, scope).search(answer):
            continue
        # In `σ(z), where σ = …` the letter is a function, and not a factor.
        if _is_declared(name, scope) or re.search(rf"{re.escape(name)}\(\w\)", answer):
            raise InputError(
                f"{quote(f'{name} = {value}')} also gives a value to a letter. Give just the answer."
            )
        answer = _uses_of(name, scope).sub(r"\1(" + value.replace("\\", r"\\") + ")", answer)
        check_length(answer)
    return answer
