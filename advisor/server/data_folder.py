"""The one folder that holds all state, which only its owner can read."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from platformdirs import user_data_path

DATABASE_FILE = "advisor.sqlite3"
SECRET_KEY_FILE = "secret-key"
ASSETS_FOLDER = "collected-assets"
BACKUPS_FOLDER = "backups"
PREVIEWS_FOLDER = "previews"
START_LOCK_FILE = "starting.lock"
OWN_FILES = (
    DATABASE_FILE,
    SECRET_KEY_FILE,
    START_LOCK_FILE,
    ASSETS_FOLDER,
    BACKUPS_FOLDER,
    PREVIEWS_FOLDER,
    "lost+found",
    ".DS_Store",
)


def data_folder() -> Path:
    chosen = os.environ.get("ADVISOR_DATA")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("shape-advisor", appauthor=False)


def prepare_data_folder() -> Path:
    folder = data_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if all(path.name.startswith(OWN_FILES) for path in folder.iterdir()):  # never close a folder such as /tmp
        _close_to_others(folder, 0o700)
    if not os.environ.get("DATABASE_URL"):
        # SQLite gives its journal files the database's own mode, so one private file covers them all.
        database = folder / DATABASE_FILE
        if not database.exists():
            database.touch(mode=0o600)
        _close_to_others(database, 0o600)
    return folder


def _close_to_others(path: Path, mode: int) -> None:
    if path.stat().st_mode & 0o077:
        with suppress(PermissionError):  # someone else's volume: a system check warns of it
            path.chmod(mode)


@cache
def secret_key() -> str:
    path = data_folder() / SECRET_KEY_FILE
    if not path.exists() or not path.stat().st_size:
        # Written aside and then renamed, so that a crash never leaves half a key.
        with tempfile.NamedTemporaryFile("w", prefix=SECRET_KEY_FILE, dir=prepare_data_folder(), delete=False) as draft:
            draft.write(secrets.token_urlsafe(50))
        Path(draft.name).replace(path)
    return path.read_text(encoding="utf-8").strip()
