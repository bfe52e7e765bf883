"""A student who is sitting an exam gets no help from the rest of the site."""

from django.db.models import Q
from django.utils import timezone

from .errors import RefusedError
from .models import Assignment, Attempt, Role


def require_no_exam(user_id: int) -> None:
    """Refuses while the user has an exam running, in any course."""
    running = Attempt.objects.filter(
        Q(ends_at=None) | Q(ends_at__gte=timezone.now()),
        member__user=user_id,
        member__role=Role.STUDENT,
        member__dropped=False,
        assignment__mode=Assignment.Mode.EXAM,
        assignment__published=True,
        started_at__isnull=False,
        finished_at=None,
    )
    for title in running.values_list("assignment__title", flat=True)[:1]:
        raise RefusedError(
            "sitting_exam", f"Practice and the playground are off until you have handed in “{title}”."
        )
