"""Banks hold questions; a question is a line of immutable versions; a version has a pool of variants."""

from __future__ import annotations

import secrets
from typing import TYPE_CHECKING, Self

from django.conf import settings
from django.db import models
from django.db.models import Q, Value
from django.db.models.functions import Concat

from gradeserver.core.workers.leases import Leasable

from .markdown import plain_text
from .usual_tries import usual_tries

if TYPE_CHECKING:
    from gradeserver.accounts.models import User


def new_seed() -> int:
    return secrets.randbits(63)


def teaches(user: User) -> bool:
    """An invited teacher or a course's co-teacher. Either sees the shipped bank, and can have banks."""
    return user.can_create_courses or user.memberships.teaching().exists()


class BankQuerySet(models.QuerySet["Bank"]):
    def current(self) -> Self:
        return self.filter(archived=False)

    def editable_by(self, user: User) -> Self:
        own = self.filter(shipped=False)
        return own if user.is_superuser else own.filter(editors=user)

    def visible_to(self, user: User) -> Self:
        """The shipped bank's files are public, but its keys are one click away, so only teachers see it."""
        if user.is_superuser:
            return self
        own = Q(pk__in=Bank.objects.editable_by(user))
        return self.filter(own | Q(shipped=True) if teaches(user) else own)


class Bank(models.Model):
    name = models.CharField(max_length=200)
    editors = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="banks", blank=True)
    shipped = models.BooleanField(default=False, editable=False)
    archived = models.BooleanField(
        default=False, help_text="An archived bank is left out of lists. Assignments keep its questions."
    )

    objects = BankQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shipped"], condition=Q(shipped=True), name="one_shipped_bank")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def owner(self) -> User | None:
        """Its earliest editor: whoever made it, until they leave it to the others."""
        first = Bank.editors.through.objects.filter(bank=self).select_related("user").order_by("pk").first()
        return first.user if first else None


class QuestionQuerySet(models.QuerySet["Question"]):
    def editable_by(self, user: User) -> Self:
        return self.filter(bank__in=Bank.objects.editable_by(user))

    def visible_to(self, user: User) -> Self:
        return self.filter(bank__in=Bank.objects.visible_to(user))

    def on_topic(self, topic: str) -> Self:
        listed = Concat(Value(","), "topics", Value(","), output_field=models.TextField())
        return self.alias(listed=listed).filter(listed__contains=f",{topic},")


class Question(models.Model):
    """A stable identity. Its title, topics and difficulty repeat the newest version's, for searching."""

    bank = models.ForeignKey(Bank, on_delete=models.PROTECT, related_name="questions")
    slug = models.CharField(max_length=200)
    title = models.TextField()
    topics = models.TextField(blank=True, help_text="Joined by commas.")
    difficulty = models.CharField(max_length=10)
    newest = models.ForeignKey(
        "QuestionVersion", null=True, on_delete=models.SET_NULL, related_name="+", editable=False
    )

    objects = QuestionQuerySet.as_manager()

    class Meta:
        # The slug names the question's file, and is how an import finds it again.
        constraints = [models.UniqueConstraint(fields=["bank", "slug"], name="one_slug_per_bank")]

    def __str__(self) -> str:
        return plain_text(self.title)

    @property
    def topic_list(self) -> list[str]:
        return self.topics.split(",") if self.topics else []

    @property
    def version(self) -> QuestionVersion:
        """The newest version. The column is empty only inside the transaction that adds the question."""
        assert self.newest is not None
        return self.newest


class QuestionVersion(Leasable):
    """Its source never changes, so neither an edit nor an upgrade moves a question that an assignment pins."""

    class State(models.TextChoices):
        PREPARING = "preparing"
        READY = "ready"
        FAILED = "failed"

    question = models.ForeignKey(Question, on_delete=models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    # A redraw repeats a version with another seed, which gives next term's class other numbers.
    redraw = models.BooleanField(default=False)
    # The file as written. PostgreSQL's JSON would reorder the parameters, and their order matters.
    source = models.TextField()
    seed = models.BigIntegerField(default=new_seed)
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, null=True, on_delete=models.SET_NULL, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)

    state = models.CharField(max_length=10, choices=State, default=State.PREPARING)
    error = models.TextField(blank=True)
    warnings = models.JSONField(default=list)
    single_key = models.BooleanField(
        default=False, help_text="Practising it would give a graded answer away."
    )

    checked_with = models.CharField(max_length=40, blank=True, help_text="The engine that last checked it.")
    problems = models.JSONField(default=list, help_text="What that engine found wrong. It still marks.")
    keys_differ = models.BooleanField(
        default=False, help_text="That engine has other keys than the stored ones."
    )
    drawn_with = models.CharField(
        max_length=40, blank=True, db_default="", help_text="The engine whose figures are all stored."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["question", "number"], condition=Q(redraw=False), name="one_version_per_number"
            )
        ]
        indexes = [
            models.Index(fields=["id"], condition=Q(state="preparing"), name="versions_preparing"),
            models.Index(fields=["state", "checked_with"], name="versions_checked"),
            models.Index(fields=["state", "drawn_with"], name="versions_drawn"),
        ]

    def __str__(self) -> str:
        return f"{self.question} (version {self.number})"

    @property
    def usual_tries(self) -> int:
        return usual_tries(self.source)


class Variant(models.Model):
    version = models.ForeignKey(QuestionVersion, on_delete=models.CASCADE, related_name="variants")
    parameters = models.JSONField()
    key = models.JSONField()
    fingerprint = models.BigIntegerField(help_text="The same for the same numbers, in any version or copy.")
    practice = models.BooleanField(help_text="Kept out of marked work.")

    def __str__(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.parameters.items())


class StoredFigure(models.Model):
    """A variant's figure under its own version, kept only to save drawing it again."""

    variant = models.OneToOneField(Variant, primary_key=True, on_delete=models.CASCADE, related_name="figure")
    drawn_with = models.CharField(max_length=40, help_text="The engine that drew it.")
    content = models.BinaryField(help_text="Compressed JSON.")

    def __str__(self) -> str:
        return f"Figure of {self.variant}"


class RegradedKey(models.Model):
    """A variant's key under a version other than its own. Students keep their numbers through a regrade."""

    version = models.ForeignKey(
        QuestionVersion, on_delete=models.CASCADE, related_name="regraded_keys", db_index=False
    )
    variant = models.ForeignKey(Variant, on_delete=models.CASCADE, related_name="+")
    key = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["version", "variant"], name="one_regraded_key_each")]

    def __str__(self) -> str:
        return f"Key of {self.variant} under {self.version}"


class Image(models.Model):
    """A teacher's image. Versions name it by its digest, so it never changes, and they all share one row."""

    digest = models.CharField(max_length=64, unique=True, help_text="The start of its content's SHA-256.")
    extension = models.CharField(max_length=10)
    uploaded_at = models.DateTimeField()
    used = models.BooleanField(default=False, help_text="A saved question has shown it, so it is kept.")
    content = models.BinaryField()

    def __str__(self) -> str:
        return f"{self.digest}.{self.extension}"
