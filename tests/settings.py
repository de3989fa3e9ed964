"""The real settings on a throwaway data folder. pytest-django loads this before any conftest."""

import atexit
import gc
import os
import shutil
import sys
import tempfile

for name in [name for name in os.environ if name.startswith("ADVISOR_")]:
    del os.environ[name]
os.environ["ADVISOR_DATA"] = tempfile.mkdtemp(prefix="advisor-tests-")
atexit.register(shutil.rmtree, os.environ["ADVISOR_DATA"], ignore_errors=True)
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # the tests already fill the cores, and NumPy's idle threads spin
os.environ["MALLOC_TRIM_THRESHOLD_"] = os.environ["MALLOC_MMAP_THRESHOLD_"] = str(2**25)  # reuse the draws' memory
# Some machines keep no bytecode. Each command that a test starts would then spend most of its time compiling.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
gc.set_threshold(50_000)  # by default, much of a long run goes on searching a large heap for cycles

from advisor.settings import *  # noqa: E402, F403
from advisor.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
DATABASES["default"]["CONN_MAX_AGE"] = 0  # a connection left open by a server thread would block the teardown
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, as in real use: in memory, the live server's threads would share one connection.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
