"""Check plain data against the schema, and word what is wrong for a teacher."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from questions.engine.errors import QuestionError, UnreadableError

T = TypeVar("T")

CAUSES = {
    "missing": "is missing",
    "string_type": "must be text; put quotes around it if it starts with a bracket or holds a colon",
    "list_type": "must be a list, such as [a, b]",
    "tuple_type": "must be a list, such as [a, b]",
    "dict_type": "must be a set of `key: value` entries",
    "model_type": "must be a set of `key: value` entries",
    "bool_type": "must be true or false",
    "bool_parsing": "must be true or false",
    "int_type": "must be a whole number",
    "int_parsing": "must be a whole number",
    "int_from_float": "must be a whole number",
    "literal_error": "must be {expected}",
    "enum": "must be {expected}",
    "greater_than_equal": "must be at least {ge}",
    "too_short": "needs at least {min_length} entries",
    "too_long": "is longer than the limit of {max_length}",
    "string_too_long": "is longer than {max_length} characters",
    "value_error": "{error}",
}
# Other tools' words for our keys, which are too unlike them for a spelling match.
OTHER_WORDS = {
    "learning_rate": "lr", "rate": "lr", "alpha": "lr", "eta": "lr", "momentum": "beta", "epsilon": "eps",
    "sgd": "gd", "params": "parameters", "tags": "topics", "marks": "points", "type": "ask",
    "question": "prompt", "choices": "options", "tolerance": "absolute", "min": "from", "max": "to",
}  # fmt: skip


def unknown(word: str, known: Iterable[str], noun: str) -> str:
    """Say that `word` is not one of `known`, with the likeliest meaning or else the whole list."""
    known = list(known)
    meant = OTHER_WORDS.get(word.lower())
    close = [meant] if meant in known else get_close_matches(word.lower(), known, n=1, cutoff=0.65)
    advice = f"Did you mean `{close[0]}`?" if close else f"Choose from: {', '.join(known)}"
    return f"`{word}` is not {noun}. {advice}"


def key_meant(error: QuestionError) -> str:
    """The key that `unknown` has suggested in place of a misspelt one, or ""."""
    word = re.escape(error.key.rpartition(".")[2])
    found = re.fullmatch(rf"`{word}` is not [^.]*\. Did you mean `(.*)`\?", error.cause)
    return found[1] if found else ""


def validate(kind: type[T] | TypeAdapter[T], data: Any, key: str = "") -> T:
    if isinstance(data, dict):
        # A key with nothing after it is a key left out.
        data = {name: value for name, value in data.items() if value is not None}
    try:
        return (kind if isinstance(kind, TypeAdapter) else TypeAdapter(kind)).validate_python(data)
    except ValidationError as failure:
        # A misspelt key also shows up as a missing one, and the misspelling is the more useful news.
        error = min(failure.errors(), key=lambda found: found["type"] != "extra_forbidden")
        place = ".".join(str(step) for step in (key, *error["loc"]) if step != "")
        raise UnreadableError(place, _cause(kind, error)) from None


def _cause(kind: Any, error: ErrorDetails) -> str:
    if error["type"] == "extra_forbidden":
        *path, word = error["loc"]
        return unknown(str(word), _keys_at(kind, path), "a key that belongs here")
    if error["type"] == "too_short" and error["ctx"]["min_length"] == 1:
        return "can't be empty"
    cause = CAUSES.get(error["type"])
    return cause.format(**error.get("ctx", {})) if cause else error["msg"]


def _keys_at(model: type[BaseModel], path: list[int | str]) -> list[str]:
    for step in path:
        if isinstance(step, str) and step in model.model_fields:  # not an index, or the author's name
            model = _models_in(model.model_fields[step].annotation)[0]
    return [field.alias or name for name, field in model.model_fields.items()]


def _models_in(annotation: Any) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for argument in get_args(annotation) for model in _models_in(argument)]
