"""What the site is made of."""

import django_stubs_ext

django_stubs_ext.monkeypatch()

INSTALLED_APPS = [
    "gradeserver.operations",
    "gradeserver.accounts",
    "gradeserver.forms",
    "gradeserver.web",
    "gradeserver.api",
    "gradeserver.lti",
    "gradeserver.admin",
    "grading",
    "questions",
    "gradeserver.core",
    "gradeserver.admin.apps.DjangoAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "gradeserver.operations.serving.middleware.GuardMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "gradeserver.frames.framing.frame_middleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "axes.middleware.AxesMiddleware",
    "gradeserver.frames.course_sessions.CourseSessionMiddleware",
    "gradeserver.forms.middleware.FormsMiddleware",
]
CSRF_FAILURE_VIEW = "gradeserver.forms.resending.holding.csrf_failure"

ROOT_URLCONF = "gradeserver.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "APP_DIRS": True,
        "OPTIONS": {
            "environment": "gradeserver.web.rendering.environment.environment",
            "context_processors": ["gradeserver.web.rendering.environment.page_context"],
        },
    },
]

# Static files are served from the packages themselves, so there is no collecting step to forget.
STATIC_URL = "/static/"
STORAGES = {"staticfiles": {"BACKEND": "gradeserver.operations.serving.static.CachedUrls"}}
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

TIME_ZONE = "UTC"
USE_I18N = False
FORMAT_MODULE_PATH = "gradeserver.settings.formats"

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "filters": {"secrets": {"()": "gradeserver.operations.monitoring.logs.HideSecrets"}},
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": ["secrets"]}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
