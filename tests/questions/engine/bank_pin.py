"""The shipped bank's keys and verdicts, as they stood when someone last meant to change them.

`bank_pin.jsonl` has a line for each key and for each verdict. After a deliberate change, run
`python -m tests.questions.engine.bank_pin [SLUG...]` and read the diff. It keeps the pinned numbers and answers,
and works out their keys and verdicts afresh; a question that is new, or no longer fits them, gets new ones.
"""

import json
import sys
from collections import defaultdict
from itertools import filterfalse, groupby
from operator import itemgetter
from pathlib import Path

import questions
from questions.engine import QuestionError, load_question
from questions.engine.diagnosis.codes import is_found

PIN = Path(__file__).with_suffix(".jsonl")
FILES = {path.stem: path for path in sorted((Path(questions.__file__).parent / "bank").glob("*/*.yaml"))}
VARIANTS = 3


def pinned():
    cases = defaultdict(list)
    for line in PIN.read_text().splitlines():
        case = json.loads(line)
        cases[case["question"]].append(case)
    return cases


def today(question, cases):
    """The cases, with the keys and verdicts that the engine gives them now."""
    for numbers, alike in groupby(cases, itemgetter("numbers")):
        variant = question.variant(numbers)
        yield from (_worked(variant, case) for case in alike)


def _worked(variant, case):
    if "answers" not in case:
        return case | {"key": variant.key}
    marking = variant.mark(case["answers"])
    verdicts = {name: marking.fields[name] for name in case["answers"]}
    return case | {
        "verdicts": {
            name: " ".join([each.status, *filterfalse(is_found, each.mistakes)])
            for name, each in verdicts.items()
        },
        "score": str(marking.score),
    }


def _wrong(field, key):
    if field.options:
        return next(option.id for option in field.options if option.id != key)
    if field.kind == "number":
        return "11.5" if key != "11.5" else "12.5"
    return "Because." if field.kind == "text" else f"{key} + 11"


def _new_cases(slug, question):
    for index, variant in enumerate(question.variants(VARIANTS)):
        case = {"question": slug, "numbers": variant.parameters}
        fields = [field for part in variant.sheet.parts for field in part.fields]
        yield case
        yield case | {"answers": variant.key}
        yield case | {"answers": {field.name: _wrong(field, variant.key[field.name]) for field in fields}}
        mistaken = defaultdict(dict)
        for name, texts in variant.mistaken().items() if index == 0 else ():
            for code, text in texts.items():
                mistaken[code][name] = text
        yield from (case | {"answers": answers} for answers in mistaken.values())


def _rewritten(slug, cases):
    question = load_question(FILES[slug].read_bytes())
    try:
        if cases and cases[0]["key"].keys() == question.kinds.keys():
            return list(today(question, cases))
    except QuestionError:
        pass  # it draws other numbers now
    return list(today(question, _new_cases(slug, question)))


def rewrite(slugs):
    cases = pinned()
    cases |= {slug: _rewritten(slug, cases[slug]) for slug in slugs}
    PIN.write_text(
        "".join(json.dumps(case, ensure_ascii=False) + "\n" for slug in sorted(FILES) for case in cases[slug])
    )


if __name__ == "__main__":
    rewrite(sys.argv[1:] or FILES)
