"""Install uv from PyPI into a folder, leaving the system's Python alone. Works where there is no pip or ensurepip."""

import hashlib
import os
import re
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urljoin
from urllib.request import urlopen

PIP_WHEEL = "pip-25.2-py3-none-any.whl"
PIP_SHA256 = "6d67a2b4e7f14d8b31b8b52648866fa717f45a1eb70e83002f4331d07e953717"


def download_pip(folder: Path) -> Path:
    """pip runs straight from its wheel, without being installed."""
    index = os.environ.get("PIP_INDEX_URL", "https://pypi.org/simple").rstrip("/") + "/pip/"
    with urlopen(index, timeout=60) as listing:
        link = re.search(rf'href="([^"#]*{re.escape(PIP_WHEEL)})', listing.read().decode())
    if link is None:
        raise OSError(f"{index} does not list {PIP_WHEEL}")
    with urlopen(urljoin(index, link[1]), timeout=60) as download:
        wheel = download.read()
    if hashlib.sha256(wheel).hexdigest() != PIP_SHA256:
        raise OSError(f"{PIP_WHEEL} does not have the expected checksum")
    (folder / PIP_WHEEL).write_bytes(wheel)
    return folder / PIP_WHEEL / "pip"


def main(target: str) -> None:
    print(f"Installing uv into {target}", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            pip = ["-m", "pip"] if find_spec("pip") else [str(download_pip(Path(scratch)))]
            options = ["--quiet", "--disable-pip-version-check", "--no-user", "--upgrade", "--only-binary=:all:"]
            subprocess.run([sys.executable, *pip, "install", *options, "--target", target, "uv"], check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            sys.exit(f"Could not install uv ({error}). Check the network, or install it yourself and try again.")


if __name__ == "__main__":
    main(sys.argv[1])
