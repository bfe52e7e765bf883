"""Find every fault in a file, though reading stops at the first.

The faulty value is replaced by a harmless stand-in, and the file is read again. A fault that a stand-in may have
caused is dealt with in the same way, but isn't reported.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from copy import deepcopy
from time import thread_time
from typing import Any

from questions.engine.errors import QuestionError, UnreadableError
from questions.engine.spec.checking.validation import key_meant
from questions.engine.spec.model.shaped_model import LITERAL

MOST_FAULTS = 30
MOST_SECONDS = 2  # of the processor. A classroom's question is read in a few hundredths

DECLARING = ("parameters", "weights", "symbols", "data", "define")
MODEL = (*DECLARING, "loss", "gradient", "optimizer", "figure", "notation")
# The keys whose values have to suit the rest of the model.
SUITING_MODEL = re.compile(
    r"(figure|domains|gradient|optimizer\.(rule|state|batches))\b.*"
    r"|parts\.\d+(\.(ask|columns|weights|optimizer|run|form|range|wrong\.\d+\.(code|answer\.\w+))\b.*)?"
)
KEPT_IN_PART = ("name", "prompt", "hints", "why", "points", "decimals")

Data = dict[str, Any]


def independent_faults(
    given: Data, read: Callable[[Data], Iterable[QuestionError]], known: Sequence[QuestionError]
) -> list[QuestionError]:
    """`read` raises a fault that stops it, and returns those that don't. `known` were found in the file's text."""
    file, found, deadline = _MendedFile(given), list(known[:MOST_FAULTS]), thread_time() + MOST_SECONDS
    for fault in found:
        file.mend(fault)
    while len(found) < MOST_FAULTS:
        try:
            found += [fault for fault in read(file.data) if not file.may_have_caused(fault)]
            break
        except QuestionError as fault:
            if not file.may_have_caused(fault):
                found.append(fault)
            if not file.mend(fault) or thread_time() > deadline:
                break
    return found[:MOST_FAULTS]


class _MendedFile:
    def __init__(self, given: Data) -> None:
        self.given, self.data = deepcopy(given), deepcopy(given)
        self.tried: set[tuple[str, str]] = set()  # each key, with what was put there
        self.changed: set[str] = set()
        self.doubtful: set[str] = set()  # the names that no longer mean what the author meant
        declared = str([given.get(group) for group in ("weights", "symbols", "parameters")])
        self.has_arrays = (
            bool(re.search(r"shape|\[\[|'\[|;", declared))
            or any(
                isinstance(value, list)
                for group in ("weights", "symbols")
                for value in _entries(given.get(group)).values()
            )
            or bool(LITERAL.search(str(given.get("loss"))))
        )

    def mend(self, fault: QuestionError) -> bool:
        """Put in a stand-in, or else leave the key out, or else do so for the key that holds it."""
        steps = fault.key.split(".")
        holder, meant = _at(self.data, steps[:-1]), key_meant(fault)
        if meant and isinstance(holder, dict) and steps[-1] in holder and meant not in holder:
            for each in (holder, _entries(_at(self.given, steps[:-1]))):
                each[meant] = each.pop(steps[-1], None)
            return True
        return any(self._replace(steps[:length]) for length in range(len(steps), 0, -1))

    def _replace(self, steps: list[str]) -> bool:
        key, holder, old = ".".join(steps), _at(self.data, steps[:-1]), _at(self.data, steps)
        stand_in = _stand_in(steps, old, self.data)
        is_new = stand_in not in (None, old) and (key, str(stand_in)) not in self.tried
        if is_new and isinstance(holder, dict):
            holder[steps[-1]] = stand_in
        elif is_new and steps[-1] in map(str, range(len(holder) if isinstance(holder, list) else 0)):
            holder[int(steps[-1])] = stand_in
        elif (
            isinstance(holder, dict)
            and steps[-1] in holder
            and not re.search(r"optimizer\.(name|rule)$", key)
        ):
            del holder[steps[-1]]
        else:
            return False
        self.tried.add((key, str(stand_in)))
        self.changed.add(key)
        self._doubt(steps, old)
        return True

    def _doubt(self, steps: list[str], old: Any) -> None:
        match steps:
            case ["parts", index] | ["parts", index, "name" | "answer" | "columns" | "steps", *_]:
                self.doubtful |= _words(_at(self.given, ["parts", index, "name"]))
            case [group, name, *_] if group in DECLARING:
                self.doubtful |= _words(name)
            case ["loss" | "gradient", *_]:
                self.doubtful |= {"L", "diff"}
            case [_] if not isinstance(old, str) or steps[0] in DECLARING:  # a whole group, perhaps misnamed
                self.doubtful |= _words(list(old) if isinstance(old, dict) else old)
        for group in DECLARING:
            for name, value in _entries(self.given.get(group)).items():
                if self.doubtful & _words(value):
                    self.doubtful.add(name)

    def may_have_caused(self, fault: QuestionError) -> bool:
        steps, is_unreadable = fault.key.split("."), isinstance(fault, UnreadableError)
        value = _at(self.data, steps)
        is_inside = any(f"{fault.key}.".startswith(f"{key}.") for key in self.changed)
        if is_inside and (value is None or value != _at(self.given, steps) or fault.key in self.changed):
            return True
        if self.doubtful & _words(value) and steps[-1] not in ("name", "ask"):
            quoted = re.search("`(.*?)`", fault.cause)
            return self.has_arrays or not is_unreadable or bool(self.doubtful & _words(quoted and quoted[1]))
        model_changed = any(key.partition(".")[0] in MODEL for key in self.changed)
        return model_changed and not is_unreadable and bool(SUITING_MODEL.fullmatch(fault.key))


def _stand_in(steps: list[str], old: Any, data: Data) -> Any:
    """None where the key is best left out."""
    match steps:
        case ["slug" | "title" | "prompt"] | [*_, "options", _, "text"] | [*_, "hints" | "topics", _]:
            return "text"
        case ["require", _] | [*_, "options", _, "correct"] | ["parts", _, "until"]:
            return "1 > 0"
        case ["parts", *_, "answer"]:
            return 1
        case ["parts"]:
            return [{}]
        case ["parts", index, "name"]:
            return f"part{index}"
        case ["parts", index]:
            kept = {key: value for key, value in _entries(old).items() if key in KEPT_IN_PART}
            return {"name": f"part{index}", **kept, "ask": "number", "answer": 1}
        case [*_, "options", _]:
            return {"text": "text", "correct": "1 > 0"}
        case [*_, "wrong", index, "code"]:
            return f"wrong{index}"
    return _stand_in_model(steps, old, data)


def _stand_in_model(steps: list[str], old: Any, data: Data) -> Any:
    weights = data.get("weights")
    weights = [name for name in weights if isinstance(name, str)] if isinstance(weights, dict | list) else []
    match steps:
        case ["parameters", _] if isinstance(old, dict):
            return {"shape": old.get("shape") or [], "from": 1, "to": 2}
        case ["parameters" | "weights" | "define" | "gradient", _] | ["data", _, _]:
            return 1
        case ["parameters" | "weights", _, index, *_] if index.isdecimal():
            return 1
        case ["data", _]:
            columns = [each for each in _entries(data["data"]).values() if isinstance(each, list) and each]
            return [1] * len(columns[0] if columns else [1])
        case ["weights"]:
            return dict.fromkeys(weights or ["w"], 1)
        case ["loss"] if not data.get("gradient"):
            squares = (f"norm({name})^2" if _is_array(data, name) else f"{name}^2" for name in weights)
            return " + ".join(squares) or "1"
        case [*_, "optimizer", "lr"]:
            return 0.1
        case ["optimizer"]:
            return {"lr": _entries(old).get("lr") or 0.1}
    return None


def _is_array(data: Data, weight: str) -> bool:
    start = _at(data, ["weights", weight])
    named = _at(data, ["parameters", str(start)]) or _at(data, ["symbols", str(start)])
    return isinstance(start, list | dict) or bool(re.search(r"shape|\[\[|^\[", f"{start}{named}"))


def _at(value: Any, steps: Sequence[str]) -> Any:
    for step in steps:
        value = (
            dict(zip(map(str, range(len(value))), value, strict=True))
            if isinstance(value, list)
            else _entries(value)
        ).get(step)
    return value


def _entries(value: Any) -> Data:
    return value if isinstance(value, dict) else {}


def _words(value: Any) -> set[str]:
    """In prose, only those between {{ and }}."""
    text = "" if value is None else str(value)
    return set(re.findall(r"\w+", " ".join(re.findall(r"\{\{([^{}]*)\}\}", text)) if "{{" in text else text))
