"""Which questions the assignment builder offers a single try."""

from functools import lru_cache

from django import template

from questions import engine

register = template.Library()


@register.filter
@lru_cache(1000)
def is_guessable(source: str) -> bool:
    """Whether a question is all single choices, so that a few tries would give anyone full marks."""
    try:
        return set(engine.load_question(source).kinds.values()) == {"choice"}
    except engine.QuestionError:
        return False
