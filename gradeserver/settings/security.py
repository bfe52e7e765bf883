"""Hosts, cookies, content policy and size limits. The public address decides most of them."""

from urllib.parse import urlsplit

from csp.constants import NONE, SELF

from .environment import env, home_folder, public_address, secret_key

DEBUG = False
SECRET_KEY_FILE = home_folder() / "secret-key"
SECRET_KEY = secret_key(SECRET_KEY_FILE)

GRADESERVER_METRICS_TOKEN: str = env.str("GRADESERVER_METRICS_TOKEN", "")

GRADESERVER_URL = public_address()
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if GRADESERVER_URL:
    ALLOWED_HOSTS.append(urlsplit(GRADESERVER_URL).hostname or "")
    CSRF_TRUSTED_ORIGINS = [GRADESERVER_URL]

if GRADESERVER_URL.startswith("https:"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^healthz$", "^readyz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

DATA_UPLOAD_MAX_MEMORY_SIZE = 2 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 10_000
MAX_UPLOAD_SIZE = 20 * 1024 * 1024
