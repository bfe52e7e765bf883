"""A question's answer boxes as the server holds them, which several tabs and devices may be changing."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from gradeserver.core.database.storing import upsert
from grading.attempts import queries
from grading.models import AttemptItem, Draft, Submission

from .answers import as_stored, same_answers


@dataclass(frozen=True, slots=True)
class Edit:
    """What a page says of the text that it sends."""

    tab: str = ""  # names one loaded page
    number: int = 0  # rises as that page is typed in
    shown: Mapping[str, str] = field(default_factory=dict)  # the server's text, as that page last knew it
    delayed: bool = False  # it waited in the browser, so other tabs may have typed since


ANY_EDIT = Edit()


@dataclass(slots=True)
class Boxes:
    item: AttemptItem
    draft: Draft
    last: Submission | None

    @property
    def answers(self) -> Mapping[str, str]:
        return self.draft.answers or self.submitted

    @property
    def submitted(self) -> Mapping[str, str]:
        return self.last.answers if self.last else {}

    @property
    def readable(self) -> Mapping[str, str]:
        if self.draft.answers:
            return dict(self.draft.readable)
        return {**self.submitted, **(self.last.last_readable if self.last else {})}

    def accept(self, typed: Mapping[str, str], edit: Edit) -> dict[str, str]:
        """The fields of `typed` that are news, and not a stale tab's or a slow request's old text. Notes their tab."""
        shown = as_stored(self.item, edit.shown)

        def is_news(name: str) -> bool:
            tab, number = self.draft.edits.get(name, ("", 0))
            if edit.tab and edit.tab == tab:
                return bool(edit.number >= number)
            if edit.delayed:
                return self.answers.get(name, "") == shown.get(name, "")
            return typed[name] != shown.get(name)

        news = {name: text for name, text in typed.items() if is_news(name)}
        self.draft.edits |= {name: [edit.tab, edit.number] for name in news}
        return news

    def store(self, answers: Mapping[str, str], readable: Mapping[str, str], now: datetime) -> None:
        """The draft holds every field while the boxes differ from the last submission, and otherwise none."""
        draft, names = self.draft, self.item.fields_to_answer
        if same_answers(answers, self.submitted):
            draft.answers, draft.readable, draft.on_time = {}, {}, {}
        else:
            draft.answers = {name: answers.get(name, "") for name in names}
            draft.readable = {name: readable.get(name, "") for name in names}
        draft.saved_at = max(draft.saved_at or now, now)  # so a slow save can't make late text timely
        upsert([draft], ["answers", "readable", "saved_at", "on_time", "on_time_saved_at", "edits"])


def lock_boxes(item: AttemptItem) -> tuple[Boxes, bool]:
    """The boxes, which nothing else changes until the transaction ends, and whether the attempt has ended."""
    attempt, draft, last = queries.locked_work(item)
    return Boxes(item, draft or Draft(item_id=item.pk), last), attempt.finished_at is not None
