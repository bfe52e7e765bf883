from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "gradeserver.operations"

    def ready(self) -> None:
        from gradeserver.celery import app

        app.set_default()  # `shared_task` looks here from every thread
