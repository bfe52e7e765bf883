"""The database, which is the record, and Redis, which carries Celery's messages."""

from django.core.exceptions import ImproperlyConfigured

from gradeserver.core.workers.queues import QUEUES

from .environment import env, home_folder, require_writable

GRADESERVER_HOME = home_folder()
REDIS_URL: str = env.str("REDIS_URL", "")

if not env.str("DATABASE_URL", ""):
    require_writable(GRADESERVER_HOME)
    _database = {
        "ENGINE": "gradeserver.sqlite",
        "NAME": str(GRADESERVER_HOME / "gradeserver.sqlite3"),
        "OPTIONS": {
            # A transaction that reads and then writes would fail at once when busy; this makes it queue.
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA cache_size=-16000",
        },
    }
elif env.str("DATABASE_URL").startswith(("postgres://", "postgresql://")):
    _database = env.db_url("DATABASE_URL")
    _database["OPTIONS"] = {"connect_timeout": 5, **_database.get("OPTIONS", {})}
    _database["DISABLE_SERVER_SIDE_CURSORS"] = True  # they break behind a transaction pooler
else:
    raise ImproperlyConfigured("DATABASE_URL must start with postgresql://. Leave it unset for SQLite.")

DATABASES = {"default": {**_database, "CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = REDIS_URL or "memory://"  # left empty, Celery would look for RabbitMQ
CELERY_TASK_QUEUES: dict[str, dict[str, str]] = {queue: {} for queue in QUEUES}
CELERY_TASK_DEFAULT_QUEUE = "bulk"
CELERY_TASK_ROUTES = ["gradeserver.background.broker.route"]
CELERY_BEAT_SCHEDULER = "gradeserver.background.broker:SweepScheduler"
# A lost message loses nothing, since the sweep finds what is waiting, so no call waits long on the broker.
CELERY_BROKER_TRANSPORT_OPTIONS = {"max_retries": 0, "socket_timeout": 2, "socket_connect_timeout": 2}
CELERY_TASK_PUBLISH_RETRY = False
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_WORKER_DISABLE_PREFETCH = True  # a busy worker leaves the next slice to an idle one
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_DB_REUSE_MAX = 10_000
