"""The entry point for a WSGI server other than `advisor serve`. It does not migrate the database."""

import os

from django.core.wsgi import get_wsgi_application

from advisor.server.data_folder import prepare_data_folder

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "advisor.settings")
prepare_data_folder()
application = get_wsgi_application()
