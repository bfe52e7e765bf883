from django.contrib.auth.models import AbstractUser
from django.db import models


class User(AbstractUser):
    is_staff = models.BooleanField(
        "invited teacher", default=False, help_text="May create courses and question banks."
    )
    sponsor = models.ForeignKey(
        "self",
        null=True,
        blank=True,
        on_delete=models.PROTECT,
        related_name="+",
        help_text="The teacher who could get into this account, having handed over its sign-in link.",
    )

    @property
    def can_create_courses(self) -> bool:
        return self.is_staff or self.is_superuser
