"""The REST API, its schema and webhooks."""

from .environment import env

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["gradeserver.api.access.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["gradeserver.api.access.throttling.CallsPerMinute"],
    "DEFAULT_PARSER_CLASSES": ["gradeserver.api.base.renderers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["gradeserver.api.base.renderers.JSONRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "gradeserver.api.base.renderers.AlwaysJSON",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "gradeserver.api.openapi.schema.AutoSchema",
    "EXCEPTION_HANDLER": "gradeserver.api.base.errors.errors.error_reply",
    "COERCE_DECIMAL_TO_STRING": False,
}

# For one token in one web process. A teacher's may carry a whole class, so it is above what a process can serve.
API_CALLS_PER_MINUTE = {
    "teacher": env.int("GRADESERVER_API_CALLS_PER_MINUTE", 300_000),
    "student": 12_000,
    "heavy": 1_200,
}

WEBHOOKS_ALLOW_PRIVATE = env.bool("GRADESERVER_WEBHOOKS_ALLOW_PRIVATE", False)

SPECTACULAR_SETTINGS = {
    "TITLE": "gradeserver API",
    "VERSION": "1",
    "DESCRIPTION": (
        "Send `Authorization: Bearer TOKEN`. A teacher makes a token under **API tokens** in the admin, and an "
        "operator with `gradeserver token USERNAME`. Ids are opaque strings, and points are numbers. "
        "A list is `results` with the address of the `next` page."
    ),
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1/",
    "CAMELIZE_NAMES": True,  # Swagger UI can't link to an operation with an underscore in its name
    "TAGS": [
        {"name": name}
        for name in (
            "courses",
            "members",
            "questions",
            "assignments",
            "attempts",
            "attempt-items",
            "submissions",
        )
    ],
    "COMPONENT_SPLIT_REQUEST": True,
    # Without the usual hook, so that choices stay beside their fields and need no names.
    "POSTPROCESSING_HOOKS": [
        f"gradeserver.api.openapi.hooks.{name}"
        for name in ("add_question_file", "list_codes", "describe_webhooks", "suit_generators")
    ],
}
