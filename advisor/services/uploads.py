"""Files that wait between their upload and the team's yes, so that they can be read again in another way.

They hold customers' text. So they stay in the previews folder, which no backup takes, under a name that only their
uploader's session gives, and they go when they are used or cancelled, or after an hour.
"""

import pickle
import re
import secrets
import shutil
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.files import File
from django.utils.crypto import salted_hmac

KEPT_FOR = 3600  # seconds, from when they were last read
MOST_UPLOADS = 4  # of one person, on one page
MOST_PREVIEWS = 3  # of one upload
_HALF = 16  # of a token. The first half names the upload, and the second one of its previews
_sweeper: threading.Timer | None = None


class Expired(Exception):
    pass


class Upload:
    def __init__(self, owner: str, token: str) -> None:
        """`owner` names a session and a page."""
        if not re.fullmatch(rf"[0-9a-f]{{{_HALF}}}", token[:_HALF]):
            raise Expired
        self.id = token[:_HALF]
        self._prefix = salted_hmac("advisor.uploads", owner, algorithm="sha256").hexdigest()[:32]
        self._folder = _root() / f"{self._prefix}-{self.id}"

    @classmethod
    def keep(cls, owner: str, files: Sequence[IO[bytes]]) -> "Upload":
        upload = cls(owner, secrets.token_hex(_HALF // 2))
        _root().mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in _oldest_first(_root(), f"{upload._prefix}-*")[: 1 - MOST_UPLOADS]:
            shutil.rmtree(folder, ignore_errors=True)
        upload._folder.mkdir(mode=0o700)
        sweep()
        for position, file in enumerate(files):
            file.seek(0)
            with (upload._folder / f"file-{position}").open("wb") as kept:
                shutil.copyfileobj(file, kept)
        (upload._folder / "names").write_bytes(pickle.dumps([str(file.name) for file in files]))
        return upload

    @contextmanager
    def files(self) -> Iterator[list[Any]]:
        """Under the names that they came with. Raises Expired."""
        with ExitStack() as stack:
            try:
                names = enumerate(self._load("names"))
                files = [
                    File(stack.enter_context((self._folder / f"file-{at}").open("rb")), name) for at, name in names
                ]
            except FileNotFoundError:
                raise Expired from None
            yield files

    def store(self, preview: object) -> str:
        """Gives the token that names this preview and no other. Raises Expired."""
        token = self.id + secrets.token_hex(_HALF // 2)
        for path in _oldest_first(self._folder, "preview-*")[: 1 - MOST_PREVIEWS]:
            path.unlink(missing_ok=True)
        try:
            with (self._folder / f"preview-{token}").open("wb") as file:
                pickle.dump(preview, file)
        except FileNotFoundError:
            raise Expired from None
        return token

    def preview(self, token: str) -> Any:
        """Raises Expired."""
        if not (token.isascii() and token.isalnum() and len(token) == 2 * _HALF):
            raise Expired
        return self._load(f"preview-{token}")

    def delete(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _load(self, name: str) -> Any:
        try:
            if _is_stale(self._folder):
                raise Expired
            with (self._folder / name).open("rb") as file:
                return pickle.load(file)
        except FileNotFoundError:
            raise Expired from None


def sweep(everything: bool = False) -> None:
    """It comes back by itself while any upload is left, since no further request may come."""
    global _sweeper
    for folder in _root().glob("*"):
        with suppress(FileNotFoundError):
            if everything or _is_stale(folder):
                shutil.rmtree(folder, ignore_errors=True)
    is_awaited = _sweeper is not None and _sweeper.is_alive() and _sweeper is not threading.current_thread()
    if any(_root().glob("*")) and not is_awaited:
        _sweeper = threading.Timer(KEPT_FOR / 12, sweep)
        _sweeper.daemon = True
        _sweeper.start()


def _root() -> Path:
    return Path(settings.UPLOADS_DIR)


def _is_stale(folder: Path) -> bool:
    return time.time() - folder.stat().st_mtime > KEPT_FOR


def _oldest_first(folder: Path, pattern: str) -> list[Path]:
    try:
        return sorted(folder.glob(pattern), key=lambda path: path.stat().st_mtime_ns)
    except FileNotFoundError:  # another request is clearing them
        return []
