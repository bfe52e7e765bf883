"""The only code that deletes work. No cascade reaches it."""

from django.db.models import QuerySet

from .models import Attempt, AttemptItem, Grade, Override, Submission


def delete_work(attempts: QuerySet[Attempt]) -> None:
    """For a preview by staff, or a student who is being erased. Call it inside a transaction."""
    # Locked, or a worker could add a grade between one deletion and the next.
    locked = attempts.select_for_update(no_key=True, of=["self"]).order_by("pk")
    if ids := list(locked.values_list("pk", flat=True)):
        Grade.objects.filter(submission__item__attempt__in=ids).delete()
        Submission.objects.filter(item__attempt__in=ids).delete()
        AttemptItem.objects.filter(attempt__in=ids).delete()
        Override.objects.filter(attempt__in=ids).delete()
        Attempt.objects.filter(pk__in=ids).delete()
