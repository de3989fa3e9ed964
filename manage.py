#!/usr/bin/env python
"""Django's own commands, on the same data as `advisor serve`."""

import os
import sys

if __name__ == "__main__":
    from django.core.management import execute_from_command_line

    from advisor.server.data_folder import prepare_data_folder

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "advisor.settings")
    prepare_data_folder()
    execute_from_command_line(sys.argv)
