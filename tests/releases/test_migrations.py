"""Migrations 0006 and 0010 call live code, and must write what they wrote when they were released.

If this fails, keep the old behaviour under the name that the migration imports, and give the new one another name.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from django.db.migrations.loader import MigrationLoader

from advisor.server.database_copy import migrate_to, sqlite_database
from tests.releases.stored import FIRST, unzipped

BEFORE, AFTER = ("advisor", "0001_initial"), ("advisor", "0010_fill_in_the_portfolio")


def first_release_records():
    """Each as its revision and its actuals. Only the first release's records ever meet these migrations."""
    for guessed in unzipped(FIRST / "guessed_records.json.gz"):
        for then in guessed["rechecks"]:
            yield guessed["record"]["revisions"][0] | {"chosen": then["chosen"]}, then["actuals"]
    record = json.loads((FIRST / "record.json").read_bytes())
    revision, [month] = record["revisions"][-1], record["actuals"]
    log = {"turns": [1, 2], "input_tokens": [900, 1000, 2500], "output_tokens": [50, 60, 400]}
    for entry in revision["results"]["options"]:
        for actuals in ([month], [month | {"model_bill": None, "runs": log}]):
            yield revision | {"chosen": entry["name"]}, actuals


def tables_at(migration, database, *names):
    apps = MigrationLoader(None).project_state(migration).apps
    return [apps.get_model("advisor", name).objects.using(database.alias) for name in names]


def migrated_columns(folder):
    with sqlite_database(shutil.copyfile(FIRST / "database.sqlite3", folder / "copy.sqlite3")) as database:
        decisions, records = tables_at(BEFORE, database, "Decision", "Record")
        for revision, actuals in first_release_records():
            record = records.create(decision=decisions.create(working={}))
            record.revisions.create(number=1, saved_at=revision["saved_at"], content=json.dumps(revision))
            for actual in actuals:
                record.actuals.create(month=actual["month"], content=actual)
        migrate_to(database, {AFTER})
        [records] = tables_at(AFTER, database, "Record")
        return json.loads(json.dumps(list(records.order_by("pk").values()), default=str))


def test_they_fill_in_the_columns_as_they_did_when_released(tmp_path, db):
    released = unzipped(FIRST / "migrated_columns.json.gz")
    for now, then in zip(migrated_columns(tmp_path), released, strict=True):
        assert now.pop("origin") == then.pop("origin")
        assert now == pytest.approx(then)


def test_no_other_migration_imports_live_code():
    migrations = (Path(__file__).parents[2] / "advisor").glob("**/migrations/0*.py")
    imports_ours = re.compile(r"^\s*(from|import) advisor\.(?!migrations)", re.MULTILINE)
    found = sorted(path.name[:4] for path in migrations if imports_ours.search(path.read_text(encoding="utf-8")))
    assert found == ["0001", "0006", "0010"]
