from importlib import import_module

from django.apps import AppConfig


class LtiConfig(AppConfig):
    name = "gradeserver.lti"
    verbose_name = "LMS"

    def ready(self) -> None:
        import_module(f"{self.name}.access")  # it follows accounts that are taken back, in every process
