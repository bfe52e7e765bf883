from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator, validate_email
from django.db import models
from django.db.models.functions import Lower

from gradeserver.core.workers.leases import Leasable


def as_address(text: str) -> str:
    """The text in lower case if it is an email address, and otherwise nothing."""
    try:
        validate_email(text)
    except ValidationError:
        return ""
    return text.lower()


@dataclass(frozen=True, slots=True)
class Candidates:
    """The accounts that a name fits, surest first: by username, by their own email, then by a class list's."""

    name: str
    ranks: Sequence[Sequence[User]]

    @property
    def everyone(self) -> list[User]:
        return list(dict.fromkeys(user for rank in self.ranks for user in rank))

    def one(self) -> User | None:
        """Its error is for a field named `username`."""
        surest = next((rank for rank in self.ranks if rank), ())
        if len(surest) > 1:
            problem = f"Several accounts have the address “{self.name}”. Use the username instead."
            raise ValidationError({"username": problem})
        return surest[0] if surest else None


class FoldedUsername(models.CharField[str, str]):
    """Filled in by `save` and `bulk_create` alike. SQLite's own `lower` knows only ASCII."""

    def pre_save(self, model_instance: Any, add: bool) -> str:
        model_instance.folded_username = folded = User.fold(model_instance.username)
        return folded


class Accounts(UserManager["User"]):
    INVITED = models.Q(is_active=True) & (models.Q(is_staff=True) | models.Q(is_superuser=True))

    def named(self, usernames: Iterable[str]) -> models.QuerySet[User]:
        """The accounts with these names, in any letter case."""
        return self.filter(folded_username__in={User.fold(name) for name in usernames if "\0" not in name})

    def meant_by(
        self, name: str, among: models.Q | None = None, lists: models.QuerySet[Any] | None = None
    ) -> Candidates:
        """What a typed username or address may mean, wherever one is typed.

        Any teacher can put any address on a class list, so only the memberships in `lists` are consulted.
        """
        return self.meant_by_each([name], among, lists)[name]

    def meant_by_each(
        self, names: Collection[str], among: models.Q | None = None, lists: models.QuerySet[Any] | None = None
    ) -> dict[str, Candidates]:
        addresses = {as_address(User.fold(name)) for name in names} - {""}
        ranks: list[dict[str, list[User]]] = [defaultdict(list) for _ in range(3)]
        for user in self.named(names).filter(among or models.Q()):
            ranks[0][user.folded_username].append(user)
        accounts = self.filter(among or models.Q()).order_by("pk")
        found = [accounts.annotate(address=Lower("email"))]
        if lists is not None:
            listed = accounts.filter(memberships__in=lists)
            found.append(listed.annotate(address=Lower("memberships__email")).distinct())
        for rank, rows in zip(ranks[1:], found, strict=False):
            for row in rows.filter(address__in=addresses):
                rank[row.address].append(row)
        return {name: Candidates(name, [rank[User.fold(name)] for rank in ranks]) for name in names}

    def invited_teacher(self, name: str) -> User:
        if teacher := self.meant_by(name, self.INVITED).one():
            return teacher
        problem = f"No invited teacher has the username or email address “{name.strip()}”."
        raise ValidationError({"username": problem})

    def trusted_by(self, teachers: Collection[int]) -> models.QuerySet[User]:
        """The accounts that a course with these teachers can let in without a link of its own."""
        sponsored = User.sponsors.through.objects.filter(to_user__in=teachers).values("from_user")
        return self.filter(models.Q(origin=User.Origin.OWN) | models.Q(pk__in=sponsored))

    def get_by_natural_key(self, username: str | None) -> User:
        return self.named([username or ""]).get()


class User(AbstractUser):
    class Origin(models.TextChoices):
        """How the account's holder got it."""

        OWN = "own", "from an administrator, or not yet"
        JOINED = "joined", "chose its name at a join link"
        COURSE = "course", "from a course's staff"

    username = models.CharField(
        max_length=150,
        unique=True,
        validators=[
            RegexValidator(r"^[\w.@+'-]+\Z", "Use only letters, digits and @ . + - _ ' with no spaces.")
        ],
    )
    folded_username = FoldedUsername(max_length=450, unique=True, editable=False)
    email = models.EmailField(blank=True, help_text="A password reset sent here opens the whole account.")
    is_staff = models.BooleanField(
        "invited teacher", default=False, help_text="May create courses and question banks."
    )
    origin = models.CharField(max_length=10, choices=Origin, default=Origin.OWN, editable=False)
    sponsors = models.ManyToManyField(
        "self",
        symmetrical=False,
        editable=False,
        related_name="+",
        help_text="The teachers who have let in whoever knows the present password.",
    )

    # Never stored. In a session that a program launched, the only courses that the request may reach.
    only_courses: Collection[int] | None = None

    objects: ClassVar[Accounts] = Accounts()

    class Meta:
        verbose_name = "account"

    @classmethod
    def fold(cls, username: str) -> str:
        return cls.normalize_username(username.strip()).casefold()

    @property
    def can_create_courses(self) -> bool:
        return (self.is_staff or self.is_superuser) and self.only_courses is None

    @property
    def own_address(self) -> str:
        """Where an administrator, and no course, says that its mail goes."""
        return self.email.lower() or (as_address(self.username) if self.can_create_courses else "")


class SignInLink(Leasable):
    """Lets its holder choose the account's password, as far as `ownership` allows on the day it is used.

    Either its `issuer` hands it over, or it is emailed to `address`.
    """

    class Mail(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        FAILED = "failed"
        REFUSED = "refused"

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="sign_in_links")
    issuer = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="+")
    address = models.EmailField(blank=True)
    course = models.ForeignKey(
        "grading.Course", null=True, on_delete=models.CASCADE, related_name="+", help_text="That emailed it."
    )
    mail = models.CharField(max_length=10, choices=Mail, blank=True)
    site = models.CharField(max_length=300, blank=True, help_text="The site's address, for the email.")
    code_hash = models.CharField(max_length=64, db_index=True)
    password_mark = models.CharField(max_length=64, help_text="Any new password ends every earlier link.")
    created_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["id"], condition=models.Q(mail="waiting"), name="links_to_email")]

    def __str__(self) -> str:
        return f"Sign-in link for {self.user}"


class WrongPassword(models.Model):
    """That a password failed at an account, so that one password can't be tried at them all."""

    digest = models.CharField(max_length=6, help_text="Too short to tell what the password was.")
    account = models.CharField(max_length=16, help_text="A digest of the username that was typed.")
    tried_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["digest", "account"], name="one_wrong_try_per_account")
        ]

    def __str__(self) -> str:
        return "a wrong password"
