"""Copy every app's tables from one database to another, of either kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from pathlib import Path

from django.core.management.color import no_style
from django.db import connections, models, transaction
from django.db.backends.base.base import BaseDatabaseWrapper as Database
from django.db.backends.sqlite3.base import DatabaseWrapper as SQLiteDatabase
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

Migration = tuple[str, str]
ROWS_AT_ONCE = 200
_being_migrated: ContextVar[str | None] = ContextVar("being_migrated", default=None)


class MigrationRouter:
    """One of the task queue's migrations names no database, and would otherwise touch the live one."""

    def db_for_read(self, model: type[models.Model], **hints: object) -> str | None:
        return _being_migrated.get()

    db_for_write = db_for_read


@contextmanager
def sqlite_database(path: Path) -> Iterator[Database]:
    """A file as a second Django database, for as long as the block runs."""
    alias = f"file:{path}"  # a restore has two open: the backup, and the copy of what it replaces
    described = connections.configure_settings({"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": path}})
    database = connections[alias] = SQLiteDatabase(described["default"], alias)
    try:
        yield database
    finally:
        database.close()
        del connections[alias]


def migrate_to(database: Database, migrations: set[Migration] | None = None) -> None:
    """Apply the given migrations, or all of them."""
    executor = MigrationExecutor(database)
    graph = executor.loader.graph
    wanted = set(graph.nodes) if migrations is None else migrations & set(graph.nodes)
    # Only the last ones: Django takes a target that an earlier one has brought in as a request to go back to it.
    targets = sorted(key for key in wanted if not any(child.key in wanted for child in graph.node_map[key].children))
    before = _being_migrated.set(database.alias)
    try:
        executor.migrate(targets)
    finally:
        _being_migrated.reset(before)


def copy_tables(source: Database, target: Database, migrations: set[Migration]) -> None:
    """Make the target's rows the same as the source's, in one transaction. Both must be at these migrations."""
    tables = _models_at(migrations)
    with transaction.atomic(using=target.alias), target.cursor() as cursor:  # foreign keys are checked at the end
        for statement in target.ops.sql_flush(no_style(), [table._meta.db_table for table in tables]):
            cursor.execute(statement)
        for table in tables:
            rows = table._base_manager.using(source.alias).order_by("pk").iterator(ROWS_AT_ONCE)
            while batch := list(islice(rows, ROWS_AT_ONCE)):
                table._base_manager.using(target.alias).bulk_create(batch)
        for statement in target.ops.sequence_reset_sql(no_style(), tables):
            cursor.execute(statement)


def _models_at(migrations: set[Migration]) -> list[type[models.Model]]:
    """Throwaway models built from the migrations: they fit the tables as they are, and have no save() rules."""
    loader = MigrationLoader(None)
    state = loader.graph.make_state(sorted(migrations & set(loader.graph.nodes)))
    tables = [model for model in state.apps.get_models(include_auto_created=True) if not model._meta.proxy]
    for table in tables:
        for field in table._meta.fields:
            if isinstance(field, models.DateField):
                field.auto_now = field.auto_now_add = False  # keep each row's own dates
    return tables
