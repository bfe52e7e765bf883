"""Run background work: in Celery workers, or with no broker inside `serve`."""
