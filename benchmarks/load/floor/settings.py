from gradeserver.settings.storage import DATABASES, DEFAULT_AUTO_FIELD  # noqa: F401

SECRET_KEY = "only for this benchmark"
ALLOWED_HOSTS = ["127.0.0.1"]
INSTALLED_APPS = ["benchmarks.load.floor"]
ROOT_URLCONF = "benchmarks.load.floor.views"
MIDDLEWARE: list[str] = []
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "UNAUTHENTICATED_USER": None,
}
