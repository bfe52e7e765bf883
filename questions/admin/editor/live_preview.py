"""The editor's live preview: a sample to answer, with its key, its solution and the mistakes that it knows."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.http import QueryDict

from questions import engine
from questions.engine.sheets.boxes.pasting import with_arrays_spread
from questions.engine.sheets.notation.matrices import laid_out
from questions.engine.sheets.sheet import ArrayCell
from questions.versions.previewing import Preview, preview
from questions.versions.variants.answer_key import answer_text, key_lines

PREFIX = "trial."


@dataclass(frozen=True, slots=True)
class TrialField:
    field: engine.Field
    typed: list[str]
    result: engine.Result | None

    @property
    def is_wrong(self) -> bool:
        return bool(self.result and self.result.credit < 1 and any(self.typed))


@dataclass(frozen=True, slots=True)
class KnownMistake:
    about: engine.Field | ArrayCell
    label: str
    answer: str  # Markdown with $maths$


def trial_context(source: str, sent: QueryDict) -> dict[str, Any]:
    typed = {name.removeprefix(PREFIX): texts for name, texts in sent.lists() if name.startswith(PREFIX)}
    number = sent.get("sample", "")
    sample = int(number) if number.isdecimal() and len(number) < 9 else 0
    joined = {name: ",".join(texts) for name, texts in typed.items()}
    answers = with_arrays_spread(preview(source, sample).variant.sheet, joined)
    typed |= {name: [text] for name, text in answers.items() if text != joined.get(name)}
    shown = preview(source, sample, answers)
    variant, results = shown.variant, shown.marking.fields if shown.marking else {}
    parts = [
        (
            part,
            [TrialField(field, typed.get(field.name, []), results.get(field.name)) for field in part.fields],
        )
        for part in variant.sheet.parts
    ]
    return {
        "preview": shown,
        "sample": sample % shown.samples,
        "sheet": variant.sheet,
        "parts": parts,
        "key": key_lines(variant, variant.sheet, variant.key),
        "solution": variant.solution(),
        "mistakes": _mistakes(shown),
    }


def _mistakes(shown: Preview) -> list[KnownMistake]:
    variant, wrong = shown.variant, shown.variant.mistaken()

    def answer(fields: list[engine.Field], code: str) -> str:
        texts = [
            answer_text(variant, field, wrong.get(field.name, {}).get(code, variant.key.get(field.name, "")))
            for field in fields
        ]
        array = fields[0].array
        return f"${laid_out([text.strip('$') for text in texts], array.shape)}$" if array else texts[0]

    every = (field for part in variant.sheet.parts for field in part.fields)
    return [
        KnownMistake(fields[0].array or fields[0], engine.mistake_label(code), answer(fields, code))
        for fields in (list(group) for _, group in groupby(every, lambda field: (field.array or field).name))
        for code in dict.fromkeys(code for field in fields for code in wrong.get(field.name, {}))
    ]
