"""The entry point for a WSGI server other than `advisor serve`. It does not migrate: run `advisor migrate` first.

A failed system check raises an error. Were it to exit, gunicorn would start the worker again for ever.
"""

import atexit
import os
import threading
from contextlib import ExitStack

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from advisor.server.assets import collect_assets
from advisor.server.startup import one_process_at_a_time, set_up_django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "advisor.settings")
if os.environ.get("ADVISOR_DEBUG") != "1":
    os.environ.setdefault("ADVISOR_COLLECTED_ASSETS", "1")
set_up_django()
with one_process_at_a_time():
    str(settings.SECRET_KEY)  # which makes it, on the first start
    if not settings.WHITENOISE_USE_FINDERS:
        collect_assets()
application = get_wsgi_application()

from advisor.server.workers import background_workers  # noqa: E402  (it needs the models)

_until_exit = ExitStack()
_until_exit.enter_context(background_workers())
# Python closes its thread pools before `atexit` runs, and a trial needs them to keep the replies under way. This is the
# hook that they use. The last to be registered runs first, and the import above has registered theirs.
getattr(threading, "_register_atexit", atexit.register)(_until_exit.close)
