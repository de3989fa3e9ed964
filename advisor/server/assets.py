"""Hashed, compressed copies of the static files, kept in the data folder."""

import hashlib
import shutil
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles.finders import get_finders
from django.core.management import call_command
from whitenoise.storage import CompressedManifestStaticFilesStorage


class AssetStorage(CompressedManifestStaticFilesStorage):
    # Only url() in stylesheets is rewritten: vendored files name source maps that aren't shipped.
    patterns = (("*.css", (r"""(?P<matched>url\(['"]{0,1}\s*(?P<url>.*?)["']{0,1}\))""",)),)


def collect_assets() -> None:
    """Collect afresh when any file has changed since the last start."""
    digest = hashlib.sha256()
    for name, path in sorted((name, store.path(name)) for finder in get_finders() for name, store in finder.list([])):
        digest.update(name.encode() + Path(path).read_bytes())
    stamp = Path(settings.STATIC_ROOT) / f".collected-{digest.hexdigest()[:16]}"
    if not stamp.exists():
        shutil.rmtree(settings.STATIC_ROOT, ignore_errors=True)
        call_command("collectstatic", interactive=False, verbosity=0)
        stamp.touch()
