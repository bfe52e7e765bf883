from importlib import import_module

from django.apps import AppConfig


class ApiConfig(AppConfig):
    name = "gradeserver.api"

    def ready(self) -> None:
        import_module(f"{self.name}.webhooks.managing")  # it listens for courses being handed over
