from datetime import timedelta

from django.utils import timezone

from gradeserver.core.workers.queues import background_task

from .models import HeldForm, Receipt

KEPT_FOR = timedelta(days=2)


@background_task("bulk")
def forget_old_forms() -> bool:
    for model in (Receipt, HeldForm):
        old = model.objects.filter(created_at__lt=timezone.now() - KEPT_FOR)
        if old.exists():  # most sweeps find nothing, and a delete would take SQLite's write lock
            old.delete()
    return False
