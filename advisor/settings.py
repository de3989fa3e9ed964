"""Every setting, driven by the environment variables listed in docs/team.md. Importing this writes nothing."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from advisor.server.data_folder import ASSETS_FOLDER, DATABASE_FILE, PREVIEWS_FOLDER, data_folder, secret_key

PACKAGE_DIR = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package. A checkout keeps them beside it.
BASE_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = data_folder()

DEBUG = os.environ.get("ADVISOR_DEBUG") == "1"
SECRET_KEY = os.environ.get("ADVISOR_SECRET_KEY") or lazy(secret_key, str)()

# The address


def _origin(address: str) -> str:
    """The address as a browser writes it in an Origin header: lower case, with no default port."""
    try:
        url = urlsplit(address.strip().lower())
        extras = url.path.strip("/") or url.query or url.fragment or url.username
        if url.scheme in ("http", "https") and url.hostname and url.port != 0 and not extras:
            return f"{url.scheme}://{url.netloc.removesuffix(':443' if url.scheme == 'https' else ':80')}"
    except ValueError:
        pass
    raise ImproperlyConfigured(
        f"ADVISOR_URL must be an address with no path, such as https://advisor.example.com. It is {address!r}."
    )


ADVISOR_URL = _origin(os.environ["ADVISOR_URL"]) if os.environ.get("ADVISOR_URL") else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
if ADVISOR_URL:
    _host = urlsplit(ADVISOR_URL).hostname or ""
    ALLOWED_HOSTS.append(f"[{_host}]" if ":" in _host else _host)
    CSRF_TRUSTED_ORIGINS = [ADVISOR_URL]
if ADVISOR_URL.startswith("https://"):
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_HOST = urlsplit(ADVISOR_URL).netloc
    SECURE_REDIRECT_EXEMPT = [r"^health$"]
    # These two bind hosts that aren't ours, so they are the operator's choice, and Django needn't urge them.
    SECURE_HSTS_INCLUDE_SUBDOMAINS = os.environ.get("ADVISOR_HSTS_SUBDOMAINS") == "1"
    SECURE_HSTS_PRELOAD = os.environ.get("ADVISOR_HSTS_PRELOAD") == "1"
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
    SECURE_HSTS_SECONDS = (365 if SECURE_HSTS_PRELOAD else 180) * 24 * 3600  # the preload list asks for a year

# The database


def _database(url: str) -> dict[str, Any]:
    if not url:
        return {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / DATABASE_FILE,
            "CONN_MAX_AGE": 600,
            "OPTIONS": {
                # Without IMMEDIATE, a transaction that reads and then writes fails at once instead of waiting.
                "transaction_mode": "IMMEDIATE",
                "timeout": 15,
                # Without secure_delete, a trial's deleted cases would linger in the file's free pages.
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON",
            },
        }
    if not url.startswith(("postgres://", "postgresql://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://. Leave it unset to use SQLite.")
    try:
        database: dict[str, Any] = dict(dj_database_url.parse(url, conn_max_age=600, conn_health_checks=True))
    except ValueError as error:
        raise ImproperlyConfigured(f"DATABASE_URL can't be read. {error}") from None
    patience = {"connect_timeout": 10}  # by default it would wait for ever
    return database | {"ENGINE": "advisor.server.postgres", "OPTIONS": patience | database.get("OPTIONS", {})}


DATABASES = {"default": _database(os.environ.get("DATABASE_URL", ""))}
DATABASE_ROUTERS = ["advisor.server.database_copy.MigrationRouter"]
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The app

INSTALLED_APPS = [
    "advisor",
    "advisor.accounts",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "crispy_forms",
    "crispy_bootstrap5",
    "django_tasks",
    "django_tasks_db",
]
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}  # for trials. The server works the queue
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "advisor.server.security.ContentSecurityPolicyMiddleware",
    "django_htmx.middleware.HtmxMiddleware",  # ahead of the guards, which answer htmx in plain text
    "advisor.server.health.HealthMiddleware",
    "advisor.accounts.access.NoAccountMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "advisor.accounts.access.AccessMiddleware",  # ahead of the CSRF check, so that the signed-out are told just that
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "advisor.server.storage_errors.StorageTroubleMiddleware",
    "advisor.server.once.OnceMiddleware",
]
CSRF_FAILURE_VIEW = "advisor.server.security.csrf_failure"
ROOT_URLCONF = "advisor.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [BASE_DIR / "templates"],
        "APP_DIRS": True,  # with no loaders named, Django caches compiled templates
        "OPTIONS": {
            "builtins": ["advisor.templatetags.once"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "advisor.accounts.access.permissions",
            ],
        },
    }
]
CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"
LANGUAGE_CODE = "en-gb"
TIME_ZONE = os.environ.get("ADVISOR_TIME_ZONE") or "UTC"

# Files wait here between their upload and the team's yes. The cache holds how far each has been read.
UPLOADS_DIR = DATA_DIR / PREVIEWS_FOLDER / "uploads"
CACHES = {
    "default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache"},
    "previews": {
        "BACKEND": "django.core.cache.backends.filebased.FileBasedCache",
        "LOCATION": DATA_DIR / PREVIEWS_FOLDER,
        "TIMEOUT": 3600,
        "OPTIONS": {"MAX_ENTRIES": 40},
    },
}

DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
DATA_UPLOAD_MAX_NUMBER_FILES = 1000  # the page refuses past 100, with a reason
MAX_REQUEST_BYTES = 600 * 1024 * 1024  # room for a large log of runs

# Assets. `advisor serve` and `advisor.wsgi` collect them, hashed and compressed. Otherwise they stay where they are.

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / ASSETS_FOLDER
STATICFILES_DIRS = [] if BASE_DIR == PACKAGE_DIR else [BASE_DIR / "static"]
_collected = os.environ.get("ADVISOR_COLLECTED_ASSETS") == "1"
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = not _collected
WHITENOISE_MAX_AGE = 0  # hashed names are cached for good whatever this says
WHITENOISE_ALLOW_ALL_ORIGINS = False
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {
        "BACKEND": "advisor.server.assets.AssetStorage"
        if _collected
        else "django.contrib.staticfiles.storage.StaticFilesStorage"
    },
}

# Accounts

AUTH_USER_MODEL = "accounts.Account"
LOGIN_URL = "sign_in"
SESSION_COOKIE_NAME = "advisor_session"  # cookies ignore the port, so other apps on localhost share the usual name
AUTH_PASSWORD_VALIDATORS: list[dict[str, Any]] = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
OIDC_ISSUER = os.environ.get("ADVISOR_OIDC_ISSUER", "")
OIDC_CLIENT_ID = os.environ.get("ADVISOR_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("ADVISOR_OIDC_CLIENT_SECRET", "")

# With debug off, Django would send errors only to an email address that nobody has set.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},  # a refusal is logged with its path, which may hold a token
        "waitress.queue": {"level": "ERROR"},
    },
}
