"""The storage of 50 revisions of a decision with a log, against that of one. Each revision has another volume."""

from typing import Any

import numpy as np

from benchmarks.common import report, set_up_django

REVISIONS, TURNS = 50, 10
WARM_UP = 10  # calls. The first rows of a table take whole pages, which would flatter the ratio


def log_of(calls: int) -> dict[str, Any]:
    luck = np.random.default_rng(0)
    return {
        "turns": [TURNS] * (calls // TURNS),
        "input_tokens": luck.integers(1000, 30_000, calls).tolist(),
        "output_tokens": luck.integers(20, 900, calls).tolist(),
    }


def database_bytes() -> int:
    """Pages in use, with their indexes."""
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("VACUUM FULL")
            cursor.execute("SELECT sum(pg_total_relation_size(relid)) FROM pg_stat_user_tables")
        else:
            cursor.execute(
                "SELECT (page_count - freelist_count) * page_size "
                "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            )
        return int(cursor.fetchone()[0])


if __name__ == "__main__":
    set_up_django()
    from django.db import connection

    from advisor.core.assess import assess
    from advisor.examples import example
    from advisor.services.decisions import begin_decision
    from advisor.services.records import save_record

    for calls in (WARM_UP, 1000, 10_000, 100_000):
        given, empty, sizes = example("alerts"), database_bytes(), []
        agent = next(step for option in given["options"] for step in option["steps"] if step["shape"] == "agent")
        agent.pop("turns", None)
        agent["runs"] = log_of(calls)
        decision = begin_decision(given)
        for seen in range(1 if calls == WARM_UP else REVISIONS):
            decision.draft["task"]["per_month"] = 300 + 17 * seen
            decision.save()
            assessment = assess(decision.parsed())
            details = {"chosen": assessment.result["best"]}
            save_record(decision, assessment, details, "", seen_revision=seen, supersedes=None)
            if seen in (0, REVISIONS - 1):
                sizes.append(database_bytes() - empty)
        if calls == WARM_UP:
            continue
        print(f"A log of {calls:,} calls: {sizes[0] / 1000:,.0f} kB for one, {sizes[1] / 1000:,.0f} kB for {REVISIONS}")
        report(f"{REVISIONS} revisions against one", sizes[1] / sizes[0], 2, "×")
