"""A question as the rest of the site uses it: it draws variants, and solves stored ones."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

from questions.engine.arithmetic.batch import BatchVariant
from questions.engine.diagnosis.codes import is_found, label_on, mistake_label
from questions.engine.parts.checked_question import CheckedQuestion
from questions.engine.spec.parameters.parameters import as_given
from questions.engine.variants.survey import Survey, survey_steps
from questions.engine.variants.variant import Variant


class Question(CheckedQuestion):
    def survey(self, count: int, seed: int | str | None = 0) -> Survey:
        """Up to `count` distinct, fair variants, with an account of the candidates that were removed."""
        return next(filter(None, self.survey_steps(count, seed)))

    def survey_steps(self, count: int, seed: int | str | None = 0) -> Iterator[Survey | None]:
        return survey_steps(self, count, seed)

    def variants(self, count: int, seed: int | str | None = 0) -> list[Variant]:
        return list(self.survey(count, seed).variants)

    def variant(self, parameters: Mapping[str, Any] | None = None) -> Variant:
        """The variant with these parameters, fair or not."""
        return self._variants([parameters or {}], afresh=())[0]

    def solve(self, parameters: Sequence[Mapping[str, Any]]) -> list[Variant]:
        """Stored variants. A value that was neither drawn nor shown follows the file, so it can be corrected."""
        hidden = {each.name for each in self.parameters if not each.is_drawn} - self.shown
        return self._variants(parameters, afresh=hidden) if parameters else []

    def mistake_label(self, code: str) -> str:
        """Words for any code in `Result.mistakes`. They are for teachers, and may quote what the sheet hides."""
        found = (label_on(part, code) for part in self.parts if is_found(code))
        return next(filter(None, found), "") or mistake_label(code)

    def _variants(self, parameters: Sequence[Mapping[str, Any]], afresh: Container[str]) -> list[Variant]:
        batch = self.solved(self.context.model.with_data(as_given(self.parameters, parameters, afresh)))
        return [Variant(self, BatchVariant(batch, index)) for index in range(batch.size)]
