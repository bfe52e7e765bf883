"""Put question files into banks, as new questions or new versions."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import ProtectedError

from gradeserver.core.workers.queues import wake_after_commit
from questions import engine
from questions.images.storing import keep_images
from questions.models import Bank, Question, QuestionVersion
from questions.versions.rewriting import rewrite

if TYPE_CHECKING:
    from gradeserver.accounts.models import User

LONGEST_STEM = 90  # leaves room in a slug for a number


def add_question(bank: Bank, source: str, author: User | None) -> Question:
    """Add a new question, or raise `QuestionError`. A slug that the bank already has gets a number."""
    return _add_question(bank, _checked(source), source, author)


def _add_question(bank: Bank, loaded: engine.Question, source: str, author: User | None) -> Question:
    with transaction.atomic():
        Bank.objects.select_for_update(no_key=True).get(pk=bank.pk)
        stem = loaded.slug[:LONGEST_STEM]
        taken = set(bank.questions.filter(slug__startswith=stem).values_list("slug", flat=True))
        slug = loaded.slug
        if slug in taken:
            slug = next(free for n in count(2) if (free := f"{stem}-{n}") not in taken)
            source = _with_slug(source, slug)
        question = Question.objects.create(bank=bank, slug=slug)
        _append(question, loaded, source, author, number=1)
    return question


def add_version(question: Question, source: str, author: User | None) -> QuestionVersion:
    """Make `source` the question's newest version, or raise `QuestionError`. An unchanged file adds nothing."""
    return _add_version(question, _checked(source), source, author)


def _add_version(
    question: Question, loaded: engine.Question, source: str, author: User | None
) -> QuestionVersion:
    with transaction.atomic():
        Bank.objects.select_for_update(no_key=True).get(pk=question.bank_id)
        question.refresh_from_db()
        if source == question.version.source and question.version.state != QuestionVersion.State.FAILED:
            return question.version
        if question.bank.questions.filter(slug=loaded.slug).exclude(pk=question.pk).exists():
            # The file keeps this question's own slug, or exporting the bank would write two to one name.
            source = _with_slug(source, question.slug)
        else:
            question.slug = loaded.slug
        return _append(question, loaded, source, author, number=question.version.number + 1)


def import_question(bank: Bank, source: str, author: User | None) -> QuestionVersion:
    """Add the question, or a version of the one in the bank that has its slug."""
    loaded = _checked(source)
    if question := bank.questions.filter(slug=loaded.slug).first():
        return _add_version(question, loaded, source, author)
    return _add_question(bank, loaded, source, author).version


def copy_version(version: QuestionVersion, bank: Bank, author: User | None) -> Question:
    """It may be copied with its problems, since a copy is where a teacher corrects them."""
    return _add_question(bank, engine.load_stored(version.source), version.source, author)


@transaction.atomic
def delete_question(question: Question) -> None:
    try:
        question.delete()
    except ProtectedError:
        raise ValidationError("An assignment uses this question, so it can't be deleted.") from None


def redraw(version: QuestionVersion) -> QuestionVersion:
    """The same version with a pool of its own."""
    wake_after_commit("questions.tasks.prepare_versions")
    return QuestionVersion.objects.create(
        question_id=version.question_id,
        number=version.number,
        source=version.source,
        author_id=version.author_id,
        redraw=True,
    )


@transaction.atomic
def with_fresh_keys(version: QuestionVersion) -> QuestionVersion:
    """The same file with today's keys. In place of the newest version, it is the one that new assignments get."""
    Bank.objects.select_for_update(no_key=True).get(pk=version.question.bank_id)
    question = Question.objects.get(pk=version.question_id)
    if question.newest_id != version.pk:
        return redraw(version)
    return _append(question, engine.load_stored(version.source), version.source, None, version.number + 1)


def _checked(source: str) -> engine.Question:
    loaded = engine.load_question(source)
    keep_images(source)
    return loaded


def _with_slug(source: str, slug: str) -> str:
    return rewrite(source, {**engine.read_spec(source), "slug": slug})


def _append(
    question: Question, loaded: engine.Question, source: str, author: User | None, number: int
) -> QuestionVersion:
    question.newest = question.versions.create(number=number, source=source, author=author)
    question.title, question.difficulty = loaded.title, loaded.difficulty
    question.topics = ",".join(loaded.topics)
    question.save()
    wake_after_commit("questions.tasks.prepare_versions")
    return question.newest
