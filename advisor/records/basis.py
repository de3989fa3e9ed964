"""The few inputs that a record's money rests on, in sight, so that finance can check the sums."""

from advisor.core.display import percent
from advisor.core.report.reading import baseline, candidates, stops_of_its_own
from advisor.drafts.inputs import handoff_label
from advisor.drafts.stated_inputs import StatedInput, stated_inputs
from advisor.records.data import RevisionData

_OF_THE_TASK = (
    *("per_month", "minutes_by_hand", "hourly_rate", "value_per_task", "error_cost", "error_share_by_hand"),
    *("builder_rate", "life_months", "tie_margin"),
)
_OF_AN_OPTION = (
    "build_hours",
    "handoff_share",
    "error_share",
    "fee_per_task",
    "fee_minimum",
    "run_cost",
    "upkeep_per_month",
)
_MEASURED = ("handoff_share", "error_share")
MOST_OPTIONS = 4


def basis(data: RevisionData) -> dict[str, list[StatedInput]]:
    """Of the task, and then of the chosen option and its rivals. What a pilot replaced is left out."""
    leading = (data.chosen, baseline(data.results)["name"])
    entries = sorted(candidates(data.results), key=lambda entry: entry["name"] not in leading)[:MOST_OPTIONS]
    stated = list(stated_inputs(data.document))
    found = {"The task": [row for key in _OF_THE_TASK for row in stated if (row.owner, row.key) == ("", key)]}
    for entry in entries:
        is_piloted = "measured" in entry and not entry["measured"]["is_check"]
        keys = [key for key in _OF_AN_OPTION if not (is_piloted and key in _MEASURED)]
        found[entry["name"]] = [row for key in keys for row in stated if (row.option, row.key) == (entry["name"], key)]
        if stops_of_its_own(entry):
            in_all = percent(entry["run"]["handoff_share"] or 0)
            found[entry["name"]].append(
                StatedInput("", "", f"{handoff_label(data.document)}, with what caps and checks stop", in_all, False)
            )
    return {owner: rows for owner, rows in found.items() if rows}
