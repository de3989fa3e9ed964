from typing import Any

from django.core.management.commands import migrate
from django.db import connections

from advisor.server import backup


class Command(migrate.Command):
    """Django's own, except that it backs SQLite up first and won't touch a newer release's database."""

    def handle(self, *args: Any, **options: Any) -> None:
        database = connections[options["database"]]
        if not (options["plan"] or options["check_unapplied"] or options["prune"]):
            backup.refuse_newer(database, "The database")
            will_change = options["app_label"] or backup.is_behind(database)
            if database.vendor == "sqlite" and will_change and backup.is_set_up(database):
                saved = backup.save(backup.dated_path("before-upgrade"))
                self.stdout.write(f"Backed up to {saved} before upgrading the database.")
        super().handle(*args, **options)
